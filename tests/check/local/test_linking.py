import sqlite3
from contextlib import closing

import pytest

from carl_kiosk.check import Progress
from carl_kiosk.check.local.checker import LocalChecker
from carl_kiosk.check.local.linking import Linker
from carl_kiosk.core.facts import Fact, Outcome, Source, Verdict
from carl_kiosk.core.talk import Utterance
from carl_kiosk.knowledge.passage import Article
from carl_kiosk.knowledge.sources import Sources
from carl_kiosk.knowledge.store import Store, write_articles
from tests.rigs.talk import engines

TITLES = (
    *("Kilimanjaro", "Reykjavik", "Timbuktu", "Kowalski", "Australia", "Closing", "Praia"),
    *("Marakanda", "Marikenda", "Tarnovia"),
)


@pytest.fixture(scope="module")
def linker(tmp_path_factory):
    path = tmp_path_factory.mktemp("names") / "store.sqlite"
    articles = [
        Article(title, f"{title} is far from Tarnavia.", Source("Test")) for title in TITLES
    ]
    with closing(sqlite3.connect(path)) as db:
        write_articles(db, articles)
        db.commit()
    return Linker(Sources([Store(path)]), engines().is_unknown)


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("How high is Kill a Manjaro?", "How high is Kilimanjaro?"),
        ("Is Rik Chavik in Iceland?", "Is Reykjavik in Iceland?"),
        ("what country is timbuck two in", "what country is Timbuktu in"),
        ("Where is the Kilamanjaro's summit?", "Where is the Kilimanjaro's summit?"),
    ],
)
def test_respells_a_name_that_no_source_knows(linker, heard, meant):
    (respelling,) = linker.respellings(heard)
    assert respelling.applied(heard) == meant


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("Where is Austria?", id="a common name"),
        pytest.param("What is classing?", id="a rare word"),
        pytest.param("Who is Priya?", id="a short name"),
        pytest.param("Who is Jenny Kowalsky?", id="part of a longer name"),
        pytest.param("Where is Tarnavia?", id="a name that a source mentions"),
        pytest.param("Where is Marikanda?", id="a name like two others"),
        pytest.param("", id="nothing"),
    ],
)
def test_leaves_alone(linker, text):
    assert linker.respellings(text) == []


class KnowsIceland:
    def settle(self, fact):
        question, answer = fact.question, fact.answer
        if "Reykjavik" not in f"{question} {answer}":
            return None
        outcome = {None: Outcome.ANSWER, "Reykjavik": Outcome.CORRECT}.get(answer)
        return Verdict(outcome or Outcome.CORRECTION, "Reykjavik is the capital of Iceland.")


@pytest.mark.parametrize(
    ("question", "answer", "outcome"),
    [
        ("Where is Rik Chavik?", None, Outcome.ANSWER),
        ("What is the capital of Iceland?", "Rik Chavik", Outcome.UNVERIFIABLE),
        ("What is the capital of Norway?", "It is Rik Chavik.", Outcome.UNVERIFIABLE),
    ],
)
def test_a_respelt_name_is_answered_but_never_ruled_on(linker, question, answer, outcome):
    fact = Fact(1, question, answer, Utterance(question))
    verdict = LocalChecker([KnowsIceland()], linker=linker).check(fact, Progress())
    assert verdict.outcome is outcome
    assert "“Rik Chavik”, which sounds like “Reykjavik”" in verdict.reasons[0]
