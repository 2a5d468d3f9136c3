import pytest
from libzim.writer import Creator, Hint, Item, StringProvider

from carl_kiosk.app.settings import load
from carl_kiosk.appliance.doctor.finding import Health
from carl_kiosk.appliance.doctor.library import examine_library
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.library.changes import add, remove
from carl_kiosk.knowledge.library.search import Library
from tests.rigs.documents import VENUS, jsonl


class MarsPage(Item):
    def get_path(self):
        return "Mars"

    get_title = get_path

    def get_mimetype(self):
        return "text/html"

    def get_contentprovider(self):
        return StringProvider("<html><body><p>Mars is the fourth planet from the Sun.</p></body>")

    def get_hints(self):
        return {Hint.FRONT_ARTICLE: True}


@pytest.fixture
def zim(tmp_path):
    with Creator(tmp_path / "space.zim").config_indexing(True, "eng") as creator:
        creator.add_item(MarsPage())
        creator.add_metadata("Title", "Space")
    return tmp_path / "space.zim"


def test_a_zim_whose_disk_is_away_costs_only_its_own_evidence(zim, tmp_path, monkeypatch):
    monkeypatch.setenv("CARL_STATE_DIR", str(state := tmp_path / "state"))
    add(state, [zim, jsonl(tmp_path / "a.jsonl", VENUS)])
    library, query = Library(state), Query(("Mars", "Venus"), ())
    away = zim.rename(tmp_path / "away")
    assert {passage.title for passage in library.search(query)} == {"Venus"}
    assert next(examine_library(load(), thorough=False)).health is Health.FAILED
    away.rename(zim)
    assert {passage.title for passage in library.search(query)} == {"Mars", "Venus"}


def test_removing_deletes_only_a_zim_in_the_state_folder(zim, tmp_path):
    state = tmp_path / "state"
    add(state, [zim])
    remove(state, ["Space"])
    (state / "zim").mkdir()
    downloaded = zim.rename(state / "zim/space.zim")
    add(state, [downloaded])
    remove(state, ["Space"])
    assert not downloaded.exists()


def test_a_file_that_is_no_zim_is_refused(tmp_path):
    (tmp_path / "a.zim").write_text("Hello")
    (sentence,) = add(tmp_path / "state", [tmp_path / "a.zim"]).refused
    assert "a.zim" in sentence
