import json
import resource
import subprocess
import sys
import threading
import time

import pytest

from carl_kiosk.app.settings import load
from carl_kiosk.appliance.doctor.finding import Health
from carl_kiosk.appliance.doctor.library import examine_library
from carl_kiosk.cli.main import main
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.library import revision, search
from carl_kiosk.knowledge.library.catalogue import Catalogue
from carl_kiosk.knowledge.library.changes import add, mend, remove
from carl_kiosk.knowledge.library.search import Library
from tests.rigs.documents import MARS, VENUS, jsonl


@pytest.fixture
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("CARL_STATE_DIR", str(tmp_path / "state"))
    return tmp_path / "state"


@pytest.fixture
def mars(tmp_path):
    return jsonl(tmp_path / "files/mars.jsonl", MARS)


@pytest.fixture
def venus(tmp_path):
    return jsonl(tmp_path / "files/venus.jsonl", VENUS)


@pytest.fixture
def unmerged(monkeypatch):
    monkeypatch.setattr(revision, "_SMALL_BYTES", 0)


def planets(library):
    return sorted(passage.title for passage in library.search(Query((), ("planet",))))


def volumes(state):
    return list(state.glob("knowledge/volume-*"))


def test_a_running_library_follows_each_change(state, mars, venus):
    library = Library(state)
    assert planets(library) == []
    add(state, [mars])
    assert planets(library) == ["Mars"]
    add(state, [venus])
    assert planets(library) == ["Mars", "Venus"]
    assert len(volumes(state)) == 1
    remove(state, ["mars.jsonl"])
    assert planets(library) == ["Venus"]


def test_only_what_changed_is_read_again(state, mars, venus):
    add(state, [mars.parent])
    jsonl(venus, VENUS | {"title": "Hesperus"})
    report = add(state, [mars.parent])
    assert [entry.title for entry in report.unchanged] == ["mars.jsonl"]
    assert [entry.title for entry in report.replaced] == ["venus.jsonl"]
    assert planets(Library(state)) == ["Hesperus", "Mars"]


def test_a_bad_file_keeps_its_old_text_and_costs_no_other(state, mars, venus):
    add(state, [mars])
    jsonl(mars, MARS | {"title": "Ares"}, {"title": "No text"})
    report = add(state, [mars, venus])
    assert len(report.refused) == 1
    assert planets(Library(state)) == ["Mars", "Venus"]


def test_removing_leaves_no_trace(state, mars, venus):
    add(state, [mars, venus])
    remove(state, [str(mars)])
    assert mars.exists()
    assert not any(b"fourth" in path.read_bytes() for path in state.glob("knowledge/*"))
    remove(state, [str(mars.parent)])
    assert volumes(state) == []


def test_a_name_to_remove_must_fit_one_file(state, mars, tmp_path):
    add(state, [mars, jsonl(tmp_path / "mars.jsonl", MARS)])
    for name, cause in {"MARS.jsonl": "whole path", "pluto": "nothing called", "": "Give"}.items():
        with pytest.raises(Mistake, match=cause):
            remove(state, [str(mars), name])
    assert len(Catalogue(state).entries()) == 2


def test_an_import_blocks_no_search_but_a_second_import(state, mars, venus):
    add(state, [mars])
    library, shares = Library(state), []

    def progress(path, done, total):
        shares.append(done / total)
        assert planets(library) == ["Mars"]
        with pytest.raises(Fault, match="being changed already"):
            add(state, [mars])

    add(state, [venus], progress=progress)
    assert (shares[0], shares[-1]) == (0, 1)


def test_an_import_that_is_cut_off_changes_nothing(state, mars, venus):
    add(state, [mars])
    cut_off = (
        "import os, pathlib, sys; from carl_kiosk.knowledge.library import catalogue, changes;"
        "catalogue.Catalogue.save = lambda *_: os._exit(9);"
        "changes.add(pathlib.Path(sys.argv[1]), [pathlib.Path(sys.argv[2])])"
    )
    subprocess.run([sys.executable, "-c", cut_off, state, venus], check=False)
    assert len(volumes(state)) == 2
    assert planets(Library(state)) == ["Mars"]
    add(state, [mars])
    assert len(volumes(state)) == 1


def test_a_full_card_changes_nothing(state, mars, venus):
    add(state, [mars])
    done = subprocess.run(
        [sys.executable, "-m", "carl_kiosk", "knowledge", "add", venus],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9_000, 9_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 1
    assert done.stderr.startswith("carl: Nothing was changed")
    assert planets(Library(state)) == ["Mars"]
    assert len(list(state.glob("knowledge/*"))) == 3


def test_a_running_library_heals_a_changed_word(state, mars):
    add(state, [mars])
    (volume,) = volumes(state)
    volume.write_bytes(volume.read_bytes().replace(b"two moons", b"ten moons"))
    library, deadline = Library(state), time.monotonic() + 60
    while [p.text for p in library.search(Query(("Mars",), ()))] != [MARS["text"]]:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def until(is_so):
    deadline = time.monotonic() + 30
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_volume_added_during_an_inspection_is_inspected_too(
    state, mars, venus, unmerged, monkeypatch
):
    is_whole, may_end = Catalogue.is_whole, threading.Event()

    def slowly(catalogue, volume):
        if threading.current_thread().name == "knowledge":
            may_end.wait(30)
        return is_whole(catalogue, volume)

    monkeypatch.setattr(Catalogue, "is_whole", slowly)
    monkeypatch.setattr(search, "_mend_apart", lambda _: None)
    add(state, [venus])
    library, (first,) = Library(state), volumes(state)
    assert planets(library) == ["Venus"]
    add(state, [mars])
    (second,) = set(volumes(state)) - {first}
    second.write_bytes(second.read_bytes().replace(b"two moons", b"ten moons"))
    library.readable()
    may_end.set()
    until(lambda: planets(library) == ["Venus"])


def test_a_damaged_volume_stays_out_when_another_is_added(
    state, mars, venus, unmerged, monkeypatch
):
    monkeypatch.setattr(search, "_mend_apart", lambda _: None)
    add(state, [mars])
    (volume,) = volumes(state)
    volume.write_bytes(volume.read_bytes().replace(b"two moons", b"ten moons"))
    library = Library(state)
    until(lambda: not planets(library))
    add(state, [venus])
    assert [entry.title for entry in library.readable()] == ["venus.jsonl"]


def test_damage_without_an_original_costs_only_its_own_volume(state, mars, venus, unmerged):
    add(state, [mars])
    (volume,) = volumes(state)
    add(state, [venus])
    volume.write_bytes(b"worn")
    mars.unlink()
    assert "mars.jsonl" in mend(state).refused[0]
    assert planets(Library(state)) == ["Venus"]
    lost, whole = examine_library(load(), thorough=True)
    assert (lost.health, whole.health) == (Health.FAILED, Health.OK)
    assert "the original is gone" in lost.text


def test_the_catalogue_has_a_spare_and_a_version(state, mars):
    add(state, [mars])
    (state / "knowledge/catalogue.json").write_text("{")
    assert planets(Library(state)) == ["Mars"]
    (state / "knowledge/catalogue.json").write_text('{"version": 3}')
    with pytest.raises(Fault, match="later Carl"):
        add(state, [mars])
    assert len(volumes(state)) == 1


def test_namesakes_come_by_prominence_across_volumes(state, tmp_path, unmerged):
    band = {"title": "Mars (band)", "text": "Mars was a band."}
    singer = {"title": "Bruno Mars", "text": "Bruno Mars (born 1985) is a singer. He dances."}
    for number, record in enumerate([singer, band, MARS | {"as_of": 2015}, MARS]):
        add(state, [jsonl(tmp_path / f"{number}.jsonl", record)])
    names = [passage.source.name for passage in Library(state).search(Query(("mars",), ()))]
    assert names == ["3: Mars", "2: Mars", "0: Bruno Mars", "1: Mars (band)"]


def test_the_best_passage_is_found_behind_many_poor_ones(state, tmp_path):
    text = "A gull flew past the mill, and a boy with a stick saw a heron by the road."
    poor = [{"title": f"Walk {number}", "text": text} for number in range(1_100)]
    best = {"title": "Heron", "text": "A heron is larger than a gull."}
    add(state, [jsonl(tmp_path / "birds.jsonl", *poor, best)])
    assert Library(state).search(Query((), ("heron", "gull")))[0].title == "Heron"


def test_a_misheard_name_is_found(state, tmp_path):
    titles = ["Reykjavík", "Canberra", "Camera", "Pyotr Tchaikovsky"]
    add(state, [jsonl(tmp_path / "a.jsonl", *({"title": t, "text": "Is."} for t in titles))])
    like = Library(state).names_like
    assert like("Rik Chavik") == ["Reykjavík"]
    assert like("camberra")[0] == "Canberra"
    assert like("Piotr Chaikovski") == ["Pyotr Tchaikovsky"]
    assert like("Wellington") == like("?") == []


def test_a_file_that_fails_late_leaves_nothing_in_the_index(state, mars, venus):
    jsonl(venus, *[VENUS] * 500, {})
    last = jsonl(mars.with_name("z.jsonl"), MARS | {"title": "Ares"})
    add(state, [mars, venus, last])
    assert planets(Library(state)) == ["Ares", "Mars"]
    assert b"second" not in volumes(state)[0].read_bytes()


def test_the_command_adds_lists_and_removes(state, mars, capsys):
    assert main(["knowledge", "add", str(mars), "absent.pdf", "--persona", "Guide"]) == 2
    out, err = capsys.readouterr()
    assert out == "Added mars.jsonl (1 article, 2022-11, for Guide).\n"
    assert "absent.pdf" in err
    assert Library(state, "guide").search(Query(("Mars",), ()))[0].persona == "Guide"
    assert main(["knowledge", "list", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["persona"] == "Guide"
    assert main(["knowledge", "remove", "mars.jsonl", "--persona", "Cook"]) == 2
    assert main(["knowledge", "remove", "mars.jsonl"]) == 0
    assert Catalogue(state).entries() == []
