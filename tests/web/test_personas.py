import pytest

from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.library import changes
from carl_kiosk.knowledge.library.search import Library
from tests.rigs.served import Served, until

PATH = "/page/personas"


@pytest.fixture
def carl(tmp_path):
    with Served(tmp_path) as served:
        yield served


@pytest.fixture
def owner(carl):
    with carl.client() as client:
        yield client


def ended(owner, response):
    assert response.status_code == 202, response.text

    def job():
        jobs = owner.get("/page/knowledge").json()["jobs"]
        return next(each for each in jobs if each["id"] == response.json()["id"])

    until(lambda: job()["state"] in ("done", "failed"))
    return job()["text"]


def added(owner, name):
    personas = owner.post(PATH, json={"name": name}).json()["personas"]
    return next(each["id"] for each in personas if each["name"] == name)


def test_a_persona_is_added_edited_and_removed(carl, owner):
    path = f"{PATH}/{added(owner, '../<b>Cook')}"
    assert owner.post(PATH, json={"name": "../<b>cook"}).status_code == 409
    assert owner.post(PATH, json={"name": " "}).status_code == 400
    assert owner.put(path, json={"prompt": ""}).status_code == 400
    assert owner.put(path, json={"prompt": "Food."}).json()["personas"][0]["prompt"] == "Food."
    assert ended(owner, owner.delete(path)) == "Removed ../<b>Cook. It had no documents."
    assert owner.delete(path).status_code == 404
    with carl.client(None) as stranger:
        assert stranger.get(PATH).status_code == 401


def test_uploads_of_one_name_stay_apart_even_when_mended(carl, owner):
    state, ids = carl.state_dir, {name: added(owner, name) for name in ("Cook", "Guide")}
    path = "/page/knowledge/files/notes.txt"
    for name in (None, *ids):
        note = f"The secret is {name}.".encode()
        ended(owner, owner.put(path, params={"persona": ids.get(name)}, data=note))
    assert owner.put(path, params={"persona": "nobody"}, data=b"Lost.").status_code == 404
    for volume in state.glob("knowledge/volume-*"):
        volume.unlink()
    changes.mend(state)
    for name in (None, *ids):
        texts = [passage.text for passage in Library(state, name).search(Query((), ("secret",)))]
        assert texts == [f"The secret is {name}."]
    assert "its document" in ended(owner, owner.delete(f"{PATH}/{ids['Cook']}"))
    assert not any(b"is Cook" in each.read_bytes() for each in state.rglob("*") if each.is_file())
