from types import SimpleNamespace

import pytest

from carl_kiosk.check.retrieval import Retriever, query_for
from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.passage import Article, Passage
from carl_kiosk.knowledge.sources import Sources

pytestmark = pytest.mark.timeout(1800)

BOOK = Source("Encyclopedia")
ARTICLES = [
    Article("Mercury", "Mercury is the smallest planet. It was named by the Romans.", BOOK),
    Article("Mercury (car)", "Mercury was a make of car that Ford named in 1938.", BOOK),
    Article("bean curd", "Bean curd is made from soya milk.", BOOK, ("tofu",)),
    Article("Kiel Canal", "The Kiel Canal joins the North Sea to the Baltic.", BOOK),
    Article("Milk", "Milk is made by mammals.", BOOK),
]


@pytest.fixture(scope="module")
def retriever(engines, sources_of):
    return engines.retriever(sources_of(ARTICLES))


def best(retriever, text, talk=""):
    return retriever.best(text, retriever.search(text), talk)


def test_names_come_before_other_runs_and_a_plural_is_tried_in_the_singular():
    query = query_for("Did Jane Austen's novels sell?")
    assert query.subjects[0] == "Jane Austen"
    assert {"novels", "novel"} <= set(query.subjects)
    assert query.keywords == ("jane", "austen", "novels", "sell")


def test_another_name_for_the_subject_is_shown_to_the_models(retriever):
    assert best(retriever, "What is tofu made from?")[0].heading == "bean curd (tofu)"


def test_words_that_no_passage_has_do_not_hide_the_one_that_answers(retriever):
    hits = best(retriever, "Which blessed waterway links the Baltic with whatsit?")
    assert hits[0].passage.title == "Kiel Canal"


def test_the_talk_before_chooses_between_namesakes(retriever):
    def titles(talk):
        return {hit.passage.title for hit in best(retriever, "Who named Mercury?", talk)}

    assert titles("Pass the salt.") == {"Mercury", "Mercury (car)"}
    assert titles("Grandad's first car was a Ford.") == {"Mercury (car)"}


def test_nothing_is_sought_without_a_keyword(retriever):
    assert retriever.search("What is it?") == []


@pytest.mark.parametrize("text", ["What is a quokka?", "Who painted Guernica?"])
def test_what_is_not_to_be_believed_is_never_given(engines, text):
    fib = Passage("A quokka is a fish.", "Quokka", Source("notes"), is_own=True, section="Fibs")
    sources = Sources([SimpleNamespace(search=lambda _: [fib])])
    retriever = Retriever(sources, engines.reranker(), lambda passage: not passage.section)
    assert best(retriever, text) == []
    assert retriever.openings("quokka") == []
