import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.core.errors import Fault
from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.passage import PASSAGE_CHARS, Article, Passage, cut, sentences
from carl_kiosk.knowledge.store import Store, write_articles

ATLAS = Source("Atlas", "https://example.org/atlas", "2022-11")
DUST = "\n".join(f"Mars had dust storm {number}." for number in range(200))
ARTICLES = [
    Article("Mercury (element)", "Mercury is a metal.", ATLAS, prominence=0.3),
    Article("Mercury (planet)", "Mercury is a planet.", ATLAS, prominence=0.9),
    Article("Mars", f"Mars is a planet.\n{DUST}\nIt has two moons.", ATLAS, ("the Red Planet",)),
    Article("Blank", " \n", ATLAS),
    Article("São Tomé", "It grows cocoa.", ATLAS, page=4, persona="guide"),
]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("odd? #name") / "store.db"
    with closing(sqlite3.connect(path)) as connection, connection:
        write_articles(connection, ARTICLES[:2])
        write_articles(connection, ARTICLES[2:])
    return Store(path)


def test_a_passage_carries_its_origin_and_is_found_without_accents(store):
    on_page = Source("Atlas, p. 4", ATLAS.url, ATLAS.as_of)
    assert store.search(Query(("sao tome",), ())) == [
        Passage("It grows cocoa.", "São Tomé", on_page, page=4, persona="guide")
    ]


def test_the_most_prominent_namesake_comes_first(store):
    titles = [passage.title for passage in store.search(Query(("mercury",), ()))]
    assert titles == ["Mercury (planet)", "Mercury (element)"]


def test_an_alias_finds_the_opening_and_then_the_passage_with_the_keyword(store):
    found = store.search(Query(("red planet",), ("moon",)))
    assert [passage.text for passage in found[:2]] == ["Mars is a planet.", "It has two moons."]


def test_one_keyword_may_be_missing(store):
    (found,) = store.search(Query((), ("cocoa", "grow", "zebra")))
    assert found.title == "São Tomé"


def test_a_common_word_brings_a_bounded_number_of_passages(store):
    assert 0 < len(store.search(Query(("Mars",), ("dust",)))) < 50


@given(st.lists(st.text() | st.sampled_from(['"', "NEAR(", "a OR", "*", "text:", "^x", "\0"])))
def test_any_words_are_only_words(store, words):
    assert isinstance(store.search(Query(tuple(words), tuple(words))), list)


def test_threads_share_a_store(store):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(store.search, [Query(("Mars",), ("moons",))] * 16))
    assert results[0]
    assert all(result == results[0] for result in results)


def test_a_missing_file_is_a_fault_and_is_not_created(tmp_path):
    with pytest.raises(Fault, match="cannot be read"):
        Store(tmp_path / "gone.db").search(Query(("Mars",), ()))
    assert not list(tmp_path.iterdir())


def test_initials_and_titles_end_no_sentence():
    text = "J. R. R. Tolkien met Dr. Lewis c. 1926. They talked.Then they wrote."
    assert sentences(text) == [
        "J. R. R. Tolkien met Dr. Lewis c. 1926.",
        "They talked.",
        "Then they wrote.",
    ]


@given(st.lists(st.sampled_from(["Word", "end.", "\n", "long" * 70, "x" * 500]), max_size=40))
def test_cutting_loses_nothing_and_keeps_to_the_limit(words):
    pieces = list(cut(" ".join(words)))
    assert all(0 < len(piece) <= PASSAGE_CHARS for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join("".join(words).split())
