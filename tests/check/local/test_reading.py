import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.check.local.confidence import CAUTIONS, Scale
from carl_kiosk.check.local.reading.answerer import Reading
from carl_kiosk.check.local.reading.banner import quoting
from carl_kiosk.check.local.reading.candidates import Clue
from carl_kiosk.config import paths
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.facts import Outcome, Source
from carl_kiosk.english.questions import parse
from carl_kiosk.knowledge.passage import Article, Passage
from carl_kiosk.knowledge.sources import Sources
from carl_kiosk.knowledge.starter.install import starter_knowledge
from carl_kiosk.knowledge.store import Store, write_articles
from carl_kiosk.models import catalog
from carl_kiosk.models.cache import ModelCache
from carl_kiosk.models.entailer import Entailer, Inference
from carl_kiosk.models.reader import Reader, Span
from carl_kiosk.models.reranker import Reranker

NORMAL = CAUTIONS["normal"]
BOOK = Source("Encyclopedia", as_of="2022")
OLD_BOOK = Source("Dictionary", as_of="2006")
TEXTS = {
    "Mars": "Mars is the fourth planet from the Sun. It has two small moons.",
    "Emma (novel)": "Emma is a novel by Jane Austen, published in 1815.",
    "Jane Austen": "Jane Austen (1775–1817) was an English novelist.",
    "Charles Dickens": "Charles Dickens was an English novelist.",
    "Huckleberry Finn": "Huckleberry Finn is a novel by Mark Twain.",
    "Samuel Clemens": "Samuel Clemens wrote under the name Mark Twain.",
    "Symphonie fantastique": "The Symphonie fantastique was composed by Hector Berlioz.",
    "Rusalka": "Rusalka is an opera by Antonín Dvořák.",
    "Ben Nevis": "Ben Nevis is a mountain in Scotland. It is 1,345 metres high.",
    "quokka": "A quokka (Setonix brachyurus) is a small wallaby.",
    "Loire": "The Loire is the longest river in France.",
    "Saturn": "Saturn is the second largest planet.",
    "France": "France is a republic. The president of France is François Hollande.",
    "Poland": "Poland is a country in Europe.",
    "Frédéric Chopin": "Frédéric Chopin was born in Poland.",
    "bone": "There are five types of bone in the human body.",
    "Great Wall": "A myth holds that Marco Polo built the Great Wall.",
    "Normans": "In 1041 Edward returned. Rollo wrote the letter.",
    "Jupiter": "Jupiter has 67 moons.",
    "May Day": "May Day is a holiday that was first kept in 1890.",
    "Ceres": "Ceres is a dwarf planet. "
    "In 1930 came the discovery of a far larger and much colder world, unlike Ceres.",
    "ode": "Ode is a lyric poem.",
    "pint": "A pint is a unit equal to 20 fluid ounces.",
    "Perth": "Perth is a town in Scotland.",
    "Perth (Australia)": "Perth is a city in Australia.",
    "Crimean War": "The Crimean War was a war against Russia in 1853-1856.",
    "Arden": "Arden is a town that was founded in 1820.\nSettlers founded Arden in 1820.",
    "Belmont": "Belmont is a town that was founded in 1820.\nSettlers founded Belmont in 1790.",
    "NATO": "NATO, the North Atlantic Treaty Organization, is a military alliance.",
    "Karen Blixen": "Karen Blixen was a Danish author.",
    "K2": "K2 is the second highest mountain in the world, after Mount Everest.",
    "neutron": "The neutron is a particle, long sought by James Chadwick. "
    "In 1932 Chadwick discovered the neutron.",
    "Mount Rushmore": "Mount Rushmore is a memorial in the Black Hills of South Dakota.",
    "Vertigo": "Vertigo is a 1958 American psychological thriller film directed by Alfred "
    "Hitchcock and starring James Stewart, Kim Novak, Barbara Bel Geddes and Tom Helmore.",
    "Thirty Years' War": "The Thirty Years' War broke out in 1618.",
    "Kiel Canal": "The Kiel Canal is 98 km long.",
    "cue ball": "The cue ball is the ball of a standard colour that a player strikes.",
    "karaoke": "Karaoke is singing to a recording.",
    "wrong": "Wrong is that which is unjust.",
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "store.db"
    articles = [Article(title, text, BOOK) for title, text in TEXTS.items()]
    articles.append(Article("clavicle", "The clavicle is a bone.", BOOK, ("collarbone",)))
    articles.append(Article("Kiel Canal", "The Kiel Canal is 40 miles long.", OLD_BOOK))
    with closing(sqlite3.connect(path)) as connection, connection:
        write_articles(connection, articles)
    return Store(path)


@pytest.fixture(scope="module")
def reading(store):
    model_cache = ModelCache(paths.cache_dir() / "models")
    reranker, reader = (
        Reranker(model_cache.path(catalog.RERANKER), 1),
        Reader(model_cache.path(catalog.READER), 1),
    )
    entailer = Entailer(model_cache.path(catalog.ENTAILER), 1)
    return Reading(Sources([store]), reranker, reader, entailer, Scale.named("answers"))


def credulous(models, *sources):
    return Reading(Sources(sources), models, models, models, Scale.named("answers"))


class Credulous:
    """Models that find every sentence relevant and are sure of one answer."""

    def __init__(self, answer):
        self.answer, self.calls = answer, 0

    def scores(self, query, passages):
        self.calls += 1
        return [10.0] * len(passages)

    def read(self, question, text):
        self.calls += 1
        start = text.find(self.answer)
        return [Span(self.answer, start, 0.99, 12.0)] if self.answer and start >= 0 else []

    def infer(self, premise, hypothesis):
        return Inference(0.99, 0.0)


class Broken:
    def search(self, query):
        raise Fault("The disk is gone.")


@pytest.mark.parametrize(
    ("question", "banner"),
    [
        ("How many moons does Mars have?", "Mars has two moons."),
        ("Who wrote Emma?", "Jane Austen wrote Emma."),
        ("When did Jane Austen die?", "Jane Austen died in 1817."),
        ("How tall is Ben Nevis?", "Ben Nevis is 1,345 metres tall."),
        ("What's the longest river in France?", "The longest river in France is the Loire."),
        ("What's a quokka?", "A quokka is a small wallaby."),
        ("What's an ode?", "An ode is a lyric poem."),
        ("What does NATO stand for?", "NATO stands for North Atlantic Treaty Organization."),
        ("When did the Crimean War end?", "The Crimean War ended in 1856."),
        ("Where was Karen Blixen from?", "Karen Blixen was a Danish author."),
        ("Who discovered the neutron?", "James Chadwick discovered the neutron."),
        ("Where is Mount Rushmore?", "Mount Rushmore is in the Black Hills of South Dakota."),
        ("who wrote emma", "Jane Austen wrote Emma."),
        ("who was charles dickens", "Charles Dickens was an English novelist."),
        ("When was the Crimean War?", "The Crimean War was from 1853 to 1856."),
        (
            "What's the proper name for the collarbone?",
            "Another name for the collarbone is the clavicle.",
        ),
    ],
)
def test_the_real_models_answer_in_a_full_sentence(reading, question, banner):
    verdict = reading.weigh(question, None, print)
    assert (verdict.outcome, verdict.text, verdict.sources) == (Outcome.ANSWER, banner, (BOOK,))


def test_a_word_is_defined_by_its_chief_sense():
    models = Credulous("")
    starter = Store(starter_knowledge(paths.cache_dir(), print))
    assert "juniper" in credulous(models, starter).weigh("What is gin?", None, print).text


def test_a_verdict_shows_its_passage_and_its_reasons(reading):
    reasons = []
    verdict = reading.weigh("Who composed Rusalka?", None, reasons.append)
    assert (verdict.text, verdict.passage) == ("Antonín Dvořák composed Rusalka.", TEXTS["Rusalka"])
    assert "Linked the question to “Rusalka”." in reasons


@pytest.mark.parametrize(
    "question", ["Who illustrated Emma?", "When was Ceres discovered?", "Where is Perth?"]
)
def test_a_sentence_that_does_not_settle_it_gives_little_confidence(reading, question):
    verdict = reading.weigh(question, None, print)
    assert verdict is None or verdict.confidence < NORMAL


def test_an_old_figure_gives_way_to_a_newer_one(reading):
    candidates = reading.candidates("How long is the Kiel Canal?", print)
    assert [each.text for each in candidates] == ["The Kiel Canal is 98 km long."]


def test_a_quotation_stops_once_it_has_answered():
    clue = Clue(TEXTS["Vertigo"], Passage(TEXTS["Vertigo"], "Vertigo", BOOK))
    quote = quoting(parse("Who directed Vertigo?"), clue, "Alfred Hitchcock")
    assert quote.endswith("thriller film directed by Alfred Hitchcock.")


def test_rival_answers_lower_the_confidence(reading):
    agreed, disputed = (
        reading.weigh(f"When was {name} founded?", None, print) for name in ("Arden", "Belmont")
    )
    assert disputed.confidence < agreed.confidence


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        pytest.param("Who wrote Emma?", "Charles Dickens", id="not in the passage"),
        pytest.param("Who wrote Emma?", "1815", id="wrong type"),
        pytest.param("Who wrote Emma?", "Emma", id="echo"),
        pytest.param("What is the longest river?", "Loire", id="narrower contest"),
        pytest.param("What is the largest planet?", "Saturn", id="runner-up"),
        pytest.param("Which city was Frédéric Chopin born in?", "Poland", id="not a city"),
        pytest.param("How many bones are in the human body?", "five", id="counts something else"),
        pytest.param("Who built the Great Wall?", "Marco Polo", id="myth"),
        pytest.param("Who is the president of France?", "François Hollande", id="changes"),
        pytest.param("When did Edward return?", "1041", id="some other Edward"),
        pytest.param("Who wrote the letter?", "Rollo", id="some other letter"),
        pytest.param("How many moons does Jupiter have?", "67", id="still being counted"),
        pytest.param("When is May Day?", "1890", id="every year"),
        pytest.param("What is the second highest mountain?", "Everest", id="only compared"),
        pytest.param("When did the Thirty Years' War end?", "1618", id="only its start"),
        pytest.param("What colour is the cue ball?", "standard", id="no colour"),
        pytest.param("What does karaoke literally mean?", "singing", id="not literal"),
        pytest.param("What is the literal meaning of karaoke?", "singing", id="nor so"),
        pytest.param("What's wrong?", "unjust", id="idiom"),
        pytest.param("How much is a pint?", "20 fluid ounces", id="a price"),
        pytest.param("What is Emma's name?", "Jane Austen", id="somebody's name"),
    ],
)
def test_rules_stop_a_model_that_is_sure_and_wrong(store, question, answer):
    models = Credulous(answer)
    verdict = credulous(models, store).weigh(question, None, print)
    assert verdict is None or verdict.confidence < NORMAL or answer not in verdict.text


@pytest.mark.parametrize(
    ("question", "read", "reply", "outcome"),
    [
        ("Who wrote Emma?", "Jane Austen", "Austin.", Outcome.CORRECT),
        ("Who wrote Emma?", "Jane Austen", "Charles Dickens.", Outcome.CORRECTION),
        ("Who wrote Emma?", "Jane Austen", "Not Austen.", None),
        ("Who wrote Emma?", "Jane Austen", "Some woman.", None),
        ("Who wrote Huckleberry Finn?", "Mark Twain", "Samuel Clemens.", None),
        ("How many moons does Mars have?", "two", "2", Outcome.CORRECT),
        ("How many moons does Mars have?", "two", "Three.", Outcome.CORRECTION),
        ("How many moons does Mars have?", "two", "Two or three.", None),
        ("When was Emma published?", "1815", "Eighteen fifteen.", Outcome.CORRECT),
        ("When was Emma published?", "1815", "1850.", Outcome.CORRECTION),
        ("When was Emma published?", "1815", "The 1810s.", None),
        ("How high is Ben Nevis?", "1,345 metres", "About 1,300 meters.", Outcome.CORRECT),
        ("How high is Ben Nevis?", "1,345 metres", "3,000 metres.", Outcome.CORRECTION),
        ("How high is Ben Nevis?", "1,345 metres", "4,400 feet.", Outcome.CORRECT),
        ("How high is Ben Nevis?", "1,345 metres", "1,550 metres.", Outcome.UNVERIFIABLE),
        ("How high is Ben Nevis?", "1,345 metres", "1,290 metres.", Outcome.UNVERIFIABLE),
        ("Who wrote Emma?", "Jane Austen", "Jane Austen's sister.", Outcome.UNVERIFIABLE),
        ("Who wrote Emma?", "Jane Austen", "It was Charles Dickens, I think.", Outcome.CORRECTION),
        ("Where is Ben Nevis?", "Scotland", "Britain.", None),
    ],
)
def test_a_reply_is_corrected_only_if_it_cannot_be_right(store, question, read, reply, outcome):
    models = Credulous(read)
    verdict = credulous(models, store).weigh(question, reply, print)
    assert (verdict and verdict.outcome) == outcome


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Is this true: Mars has three moons?", "Mars has three moons."),
        ("Where did you put my keys?", None),
        ("Who painted Guernica?", None),
    ],
)
def test_no_model_runs_without_a_sentence_to_read(store, question, answer):
    models = Credulous("two")
    assert credulous(models, store).weigh(question, answer, print) is None
    assert models.calls == 0


def test_a_broken_source_is_a_fault_only_if_it_is_the_last(store):
    models = Credulous("Jane Austen")
    assert credulous(models, Broken(), store).weigh("Who wrote Emma?", None, print)
    with pytest.raises(Fault, match="disk"):
        credulous(models, Broken()).weigh("Who wrote Emma?", None, print)


@given(
    st.sampled_from(
        ["Who wrote Emma", "How many moons does Mars have", "Where is Ben Nevis", "What is"]
    ),
    st.text(max_size=4),
    st.text(max_size=8) | st.sampled_from(["Jane Austen", "two", "Scotland", "(", "."]),
    st.none() | st.text(max_size=8),
)
def test_any_words_give_silence_or_a_short_sentence(store, question, tail, read, reply):
    models = Credulous(read)
    verdict = credulous(models, store).weigh(f"{question} {tail}", reply, print)
    assert verdict is None or (verdict.text.endswith(".") and len(verdict.text) <= 200)
