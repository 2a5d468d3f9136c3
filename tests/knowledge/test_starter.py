import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import carl_kiosk
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Broken, Fault
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.almanac import Almanac, Kind
from carl_kiosk.knowledge.starter import integrity, stamp
from carl_kiosk.knowledge.starter.install import starter_knowledge
from carl_kiosk.knowledge.store import Store
from carl_kiosk.providers.local.engines import LocalEngines
from tests.rigs.facts import asked


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Built without WordNet, by two callers at once, over the remains of an interrupted build."""
    folder = tmp_path_factory.mktemp("starter")
    (folder / "starter.partial").write_bytes(b"half a database")
    said = []
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor() as pool:
        patch.setenv("WNSEARCHDIR", str(folder / "absent"))
        stamp.path_in(folder).write_bytes(b"a damaged one")
        (path,) = set(pool.map(starter_knowledge, [folder] * 2, [said.append] * 2))
    return path, said


@pytest.fixture
def copy(built, tmp_path, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path / "wordnet"))
    return shutil.copytree(built[0].parent, tmp_path / "copy") / built[0].name


def test_says_that_wordnet_is_missing_and_leaves_no_remains(built):
    path, said = built
    assert any("wordnet-base" in line for line in said)
    assert not path.with_name("starter.partial").exists()


def test_a_second_call_builds_nothing(copy):
    assert starter_knowledge(copy.parent, pytest.fail) == copy


def test_one_changed_byte_makes_it_stale(copy):
    contents = bytearray(copy.read_bytes())
    contents[len(contents) // 2] ^= 1
    copy.write_bytes(contents)
    assert not stamp.is_whole(copy)


def test_the_arrival_of_wordnet_makes_it_stale(copy, tmp_path):
    (tmp_path / "wordnet").mkdir()
    (tmp_path / "wordnet" / "data.noun").touch()
    assert stamp.path_in(copy.parent) != copy


@pytest.mark.parametrize(
    "damage",
    [os.unlink, lambda path: os.truncate(path, 8192), lambda path: path.write_bytes(b"x" * 9999)],
    ids=["gone", "cut short", "overwritten"],
)
def test_damage_in_mid_use_asks_for_a_restart(copy, damage):
    engines = LocalEngines(Settings(cache_dir=copy.parent), pytest.fail)
    evidence, (_, lookup) = engines.sources(), engines.exact_steps()
    damage(copy)
    with pytest.raises(Broken, match="damaged"):
        evidence.search(Query(("Holland",), ("capital",)))
    with pytest.raises(Broken, match="damaged"):
        lookup.settle(asked("What is the capital of Peru?"))
    assert not copy.with_suffix(".stamp").exists()


def test_a_failure_over_a_whole_file_asks_for_no_restart(copy):
    with pytest.raises(Fault, match="cannot be read"), integrity.watching(copy):
        Store(copy.parent / "other").search(Query(("Mars",), ()))
    assert stamp.is_whole(copy)


def test_other_releases_files_go_unless_in_use_or_the_newest(tmp_path):
    paths = [tmp_path / f"starter-{name}.sqlite" for name in ("used", "old", "last", "current")]
    for age, path in enumerate(paths):
        path.touch()
        os.utime(path, (age, age))
    used, _, last, current = paths
    integrity.hold(used)
    integrity.remove_stale(current)
    assert set(tmp_path.iterdir()) == {used, last, current}


@pytest.mark.parametrize(("syncs", "whole"), [(0, False), (1, False), (2, True)])
def test_a_killed_build_leaves_a_whole_file_or_none(tmp_path, syncs, whole):
    path = tmp_path / "starter-0.sqlite"
    path.write_bytes(b"damaged")
    code = (
        "import os; from pathlib import Path; from carl_kiosk.knowledge.starter import build;"
        f"build._write = lambda path: path.write_bytes(b'knowledge'); left = [0] * {syncs};"
        "os.fsync = lambda _: left.pop() if left else os.kill(os.getpid(), 9);"
        f"build.build(Path({str(path)!r}))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == -9
    assert (stamp.is_whole(path), path.exists()) == (whole, whole)


def test_the_name_depends_on_all_the_code_that_shapes_the_contents():
    root = Path(carl_kiosk.__file__).parents[1]
    hashed = {
        ".".join(path.relative_to(root).with_suffix("").parts) for path in stamp.ingredients()
    }
    code = "".join(path.read_text() for path in stamp.ingredients())
    imported = set(re.findall(r"from (carl_kiosk\S*) import", code))
    # These save files, raise errors or only define types.
    plumbing = r"carl_kiosk\.(config\.\w+|core\.(errors|facts|wording)|knowledge(\.starter)?)"
    assert {name for name in imported - hashed if not re.fullmatch(plumbing, name)} == set()


def test_a_folder_that_cannot_be_made_is_a_fault(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Fault, match="cannot be built"):
        starter_knowledge(tmp_path / "file" / "cache", print)


def test_an_unreadable_almanac_is_a_fault(tmp_path):
    with pytest.raises(Fault, match="cannot be read"):
        Almanac(tmp_path / "absent.sqlite")


def test_the_closed_sets_are_complete(built):
    almanac = Almanac(built[0])
    sizes = {Kind.ELEMENT: 118, Kind.PLANET: 8, Kind.CONTINENT: 7, Kind.STATE: 50 + 13 + 8 + 4}
    assert {kind: len(almanac.every(kind)) for kind in sizes} == sizes


def test_each_state_capital_is_a_city_that_geonames_puts_in_that_state(built):
    almanac = Almanac(built[0])
    for state in almanac.every(Kind.STATE):
        cities = almanac.named(state.one("capital") or "", Kind.CITY)
        assert not cities or state.code in [city.one("state") for city in cities], state.name


def test_articles_are_found_by_alias_and_carry_their_source(built):
    opening, *_ = Store(built[0]).search(Query(("Holland",), ("capital",)))
    assert "The capital of the Netherlands is Amsterdam." in opening.text
    assert (opening.source.name, opening.source.as_of) == ("CIA World Factbook", "2025")
