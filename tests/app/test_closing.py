from unittest import mock

from carl_kiosk.config.settings import Settings
from carl_kiosk.modes.assist import search
from carl_kiosk.providers.builder import EngineBuilder


def test_a_search_that_is_still_loading_at_a_reload_stops_indexing(tmp_path, monkeypatch):
    builder = EngineBuilder(Settings(state_dir=tmp_path, cache_dir=tmp_path), print, print)

    def overtaken():
        builder.close()
        return mock.Mock()

    monkeypatch.setattr(builder.local, "reranker", overtaken)
    monkeypatch.setattr(search, "Index", mock.Mock())
    monkeypatch.setattr(search, "Finder", mock.Mock())
    search.finder(builder, live=True).close.assert_called_once()
