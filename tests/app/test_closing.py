from unittest import mock

from carl_kiosk.app.engines import Engines
from carl_kiosk.config.settings import Settings
from carl_kiosk.providers.local.engines import LocalEngines


def test_a_search_that_is_still_loading_at_a_reload_stops_indexing(tmp_path, monkeypatch):
    engines = Engines(Settings(state_dir=tmp_path, cache_dir=tmp_path), print, print)
    finder = mock.Mock()

    def overtaken(*_, **__):
        engines.close()
        return finder

    monkeypatch.setattr(LocalEngines, "finder", overtaken)
    engines.finder(live=True)
    finder.close.assert_called_once()
