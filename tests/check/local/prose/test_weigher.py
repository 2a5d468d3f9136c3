"""The real models and scales, on a small encyclopedia."""

import re
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carl_kiosk.check.local.confidence import CAUTIONS
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.facts import Form, Gap, Outcome, Source
from carl_kiosk.knowledge.passage import Article
from carl_kiosk.knowledge.sources import Sources
from tests.rigs.facts import asked, stated

pytestmark = pytest.mark.timeout(1800)

BOOK = Source("Encyclopedia", as_of="2022")
TEXTS = {
    "Mars": "Mars is the fourth planet from the Sun. It has two small moons.",
    "Emma (novel)": "Emma is a novel by Jane Austen, published in 1815.",
    "Jane Austen": "Jane Austen (1775–1817) was an English novelist.",
    "Charles Dickens": "Charles Dickens was an English novelist.",
    "Huckleberry Finn": "Huckleberry Finn is a novel written by Mark Twain.",
    "Rusalka": "Rusalka is an opera composed by Antonín Dvořák.",
    "Ben Nevis": "Ben Nevis is a mountain in Scotland. It is 1,345 metres high.",
    "Quokka": "A quokka (Setonix brachyurus) is a small wallaby.",
    "Loire": "The Loire is the longest river in France.",
    "Saturn": "Saturn is the second largest planet.",
    "France": "France is a republic. The president of France is François Hollande.",
    "Bone": "In the human body at birth, there are about 300 bones.",
    "Great Wall": "A myth holds that Marco Polo built the Great Wall.",
    "NATO": "NATO, the North Atlantic Treaty Organization, is a military alliance.",
    "James Chadwick": "James Chadwick was a physicist. In 1932 Chadwick discovered the neutron.",
    "Middlemarch": "Middlemarch is a novel written by the English author George Eliot.",
    "George Eliot": "George Eliot (1819 – 1880) was an English novelist.",
    "Gouda": "Gouda is a mild Dutch cheese from the Netherlands.",
    "Ukulele": "The ukulele is a small instrument. It has four strings.",
    "Forth Bridge": "The Forth Bridge is a railway bridge. It opened in 1890. "
    "It is 2,467 metres long.",
    "Acme": "Acme is a company. It has 40 shops.",
    "Ada Lovelace": "Ada Lovelace (1815–1852) was an English mathematician. "
    "She won a prize in 1843.",
    "Feta": "Feta is a Greek cheese traditionally made from sheep's milk.",
    "Whippet": "The whippet is a breed of dog.",
    "Fado": "Fado is a style of song that arose in the taverns of Lisbon, Portugal.",
    "Timpani": "The timpani are large copper drums that are played with mallets.",
    "Lake Constance": "Lake Constance is a lake in Germany, Switzerland and Austria.",
    "Perth, Ontario": "Perth is a town on the Tay River in Canada.",
    "Chablis (Burgundy)": "Chablis is a dry white wine.",
    "Mary Anning": "Mary Anning was an English fossil collector. Anning died in 1847.",
    "Korfball": "Korfball is a ball game. A korfball team has eight players. "
    "In beach korfball, a team has four players.",
}


@pytest.fixture(scope="module")
def prose(engines, sources_of):
    articles = [Article(title, text, BOOK) for title, text in TEXTS.items()]
    twain = Article("Mark Twain", "Mark Twain was an American writer.", BOOK, ("Samuel Clemens",))
    return engines.prose(sources_of([*articles, twain]))


def ruling(prose, fact, caution="normal"):
    verdict = prose.weigh(fact, lambda _: None)
    is_sure = verdict and verdict.confidence >= CAUTIONS[caution]
    return (verdict.outcome, verdict.text) if is_sure else (None, "")


@pytest.mark.parametrize(
    ("question", "banner"),
    [
        ("How many moons does Mars have?", r"Mars has two (small )?moons\."),
        ("Who wrote Emma?", r"Jane Austen wrote Emma\."),
        ("who wrote middlemarch?", r"George Eliot wrote Middlemarch\."),
        ("Who composed Rusalka?", r"Antonín Dvořák composed Rusalka\."),
        ("When did Jane Austen die?", r"Jane Austen died in 1817\."),
        ("How high is Ben Nevis?", r"Ben Nevis is 1,345 metres high\."),
        ("What's the longest river in France?", r".*\b[Tt]he Loire\b.*\."),
        ("What's a quokka?", r"A quokka is a small wallaby\."),
        ("Who was Charles Dickens?", r"Charles Dickens was an English novelist\."),
        ("What does NATO stand for?", r"NATO.* North Atlantic Treaty Organization.*\."),
        ("Who discovered the neutron?", r"James Chadwick discovered the neutron\."),
    ],
)
def test_a_question_is_answered_in_one_sentence(prose, question, banner):
    outcome, text = ruling(prose, asked(question))
    assert outcome is Outcome.ANSWER
    assert re.fullmatch(banner, text)


def test_a_verdict_shows_its_source_its_passage_and_its_reasons(prose):
    reasons = []
    verdict = prose.weigh(asked("Who composed Rusalka?"), reasons.append)
    assert (verdict.sources, verdict.passage) == ((BOOK,), TEXTS["Rusalka"])
    assert f"It found “Antonín Dvořák” in “{TEXTS['Rusalka']}”" in reasons


@pytest.mark.parametrize(
    "question",
    [
        pytest.param("Who illustrated Emma?", id="another deed"),
        pytest.param("What is the largest planet?", id="a runner-up"),
        pytest.param("What is the longest river in Spain?", id="a neighbour"),
        pytest.param("How many bones are in the human body?", id="only of a baby"),
        pytest.param("Who built the Great Wall?", id="a myth"),
        pytest.param("Who is the president of France?", id="it changes"),
        pytest.param("Who painted Guernica?", id="no article"),
        pytest.param("Where did Mary Anning die?", id="only the year"),
        pytest.param("Which grape is Chablis made from?", id="only a title's brackets"),
        pytest.param("Where did you put my keys?", id="the household"),
    ],
)
def test_a_sentence_that_does_not_settle_it_gives_no_answer(prose, question):
    assert ruling(prose, asked(question)) == (None, "")


@pytest.mark.parametrize(
    ("claim", "banner"),
    [
        ("Thomas Hardy wrote Middlemarch", "George Eliot wrote Middlemarch."),
        ("Gouda is from Belgium", "Netherlands"),
        ("A ukulele has six strings", "ukulele has four strings."),
        ("The Forth Bridge opened in 1920", "The Forth Bridge opened in 1890."),
        ("Jane Austen was not a novelist", "Jane Austen was an English novelist."),
    ],
)
def test_a_false_claim_gets_the_true_value(prose, claim, banner):
    outcome, text = ruling(prose, stated(claim), "eager")
    assert outcome is Outcome.CORRECTION
    assert banner in text


@pytest.mark.parametrize(
    "claim",
    [
        "George Eliot was British",
        "George Eliot was a translator",
        "George Eliot wrote Silas Marner",
        "George Eliot lived in Belgium",
        "Gouda is not Belgian",
        "Ben Nevis is in Britain",
        "Samuel Clemens wrote Huckleberry Finn",
        "The Forth Bridge is about eight thousand feet long",
        "The Forth Bridge opened in the 1890s",
        "The Forth Bridge was repainted in 2011",
        "Acme now has ninety shops",
        "Ada Lovelace fascinates programmers",
        "Ada Lovelace was born in 1982",
        "Ada Lovelace played the guitar",
        "A whippet is an animal",
        "Fado is sung in Brazil",
        "Mary Anning was a shopkeeper",
        "Perth is in Australia",
        "My ukulele has six strings",
    ],
)
def test_what_the_source_does_not_rule_out_is_never_corrected(prose, claim):
    assert ruling(prose, stated(claim))[0] is not Outcome.CORRECTION


@pytest.mark.parametrize(
    ("question", "reply", "outcome"),
    [
        ("Who wrote Emma?", "Austen", Outcome.CORRECT),
        ("Who composed Rusalka?", "Antonín Dvořák", Outcome.CORRECT),
        ("Who wrote Emma?", "Charles Dickens", Outcome.CORRECTION),
        ("Who wrote Emma?", "Jane Austen's sister", None),
        ("Who wrote Middlemarch?", "George Eliot wrote Middlemarch.", Outcome.CORRECT),
        ("How many moons does Mars have?", "2", Outcome.CORRECT),
        ("How many moons does Mars have?", "Three", Outcome.CORRECTION),
        ("When was Emma published?", "1850", Outcome.CORRECTION),
        ("How high is Ben Nevis?", "3,000 metres", Outcome.CORRECTION),
        ("How high is Ben Nevis?", "1,290 metres", Outcome.UNVERIFIABLE),
        ("Is Gouda a Belgian cheese?", None, Outcome.ANSWER),
        ("Is Gouda a Belgian cheese?", "Yes.", Outcome.CORRECTION),
        ("Is Gouda a Belgian cheese?", "No.", Outcome.CORRECT),
    ],
)
def test_a_reply_is_ruled_on_as_the_claim_that_it_makes(prose, question, reply, outcome):
    assert ruling(prose, asked(question, reply), "eager")[0] is outcome


def test_a_broken_source_is_a_fault(engines):
    class Broken:
        def search(self, query):
            raise Fault("The disk is gone.")

    with pytest.raises(Fault, match="disk"):
        engines.prose(Sources([Broken()])).weigh(asked("Who wrote Emma?"), print)


WORDS = "Gouda George Eliot is was not wrote a the in by 1890 six 0 miles to 's \\ ( , Ⅷ ² ? | ;"


@settings(max_examples=25)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=8), st.booleans())
def test_any_words_give_silence_or_a_short_sentence(prose, words, is_claim):
    verdict = prose.weigh((stated if is_claim else asked)(" ".join(words)), lambda _: None)
    assert verdict is None or (verdict.text.endswith(".") and len(verdict.text) <= 200)


def test_an_adverb_on_the_verb_that_was_asked_about_is_kept(prose):
    _, text = ruling(prose, asked("What is feta made from?"), "eager")
    assert text == TEXTS["Feta"]


def test_for_want_of_an_answer_the_closest_sentence_is_one_about_the_subject(prose):
    closest = prose.instead(asked("Why did the Forth Bridge open?"))
    assert (closest.form, closest.outcome) == (Form.CLOSEST, Outcome.UNVERIFIABLE)
    assert closest.text == "The Forth Bridge opened in 1890."
    assert prose.instead(asked("Why did the Tay Bridge open?")) is None
    assert prose.instead(asked("Who won the Forth Bridge race in 2031?")).gap is Gap.TOO_RECENT


@pytest.mark.parametrize(
    ("claim", "title"),
    [("Fado is an Argentinian style of song", "Fado"), ("Timpani are wooden flutes", "Timpani")],
)
def test_a_sentence_that_rules_a_claim_out_is_shown_as_it_stands(prose, claim, title):
    findings = prose.findings(stated(claim), lambda _: None)
    (rebuttal,) = (each for each in findings if each.scale == "rebuttals")
    assert (rebuttal.outcome, rebuttal.text) == (Outcome.CORRECTION, TEXTS[title])
    assert rebuttal.confidence >= CAUTIONS["eager"]


def test_one_of_a_list_is_not_given_as_the_whole_answer(prose):
    _, text = ruling(prose, asked("Which country is Lake Constance in?"), "eager")
    assert text == TEXTS["Lake Constance"]


def test_a_variants_figure_confirms_nothing(prose):
    assert ruling(prose, stated("A korfball team has four players"))[0] is not Outcome.CORRECT


@pytest.mark.parametrize(("reply", "is_sent"), [("Jane Austen.", True), ("My aunt Sarah.", False)])
def test_a_reply_about_the_household_goes_to_no_online_source(engines, reply, is_sent):
    sent = []
    online = SimpleNamespace(search=lambda query: sent.append(query.text) or [])
    engines.prose(Sources([], [online])).weigh(asked("Who wrote Emma?", reply), lambda _: None)
    assert any(reply[3:-1] in text for text in sent) == is_sent


def test_a_figure_keeps_its_sources_hedge(engines, sources_of):
    text = "Estonia is a country in Europe. Estonia has about 2,000 islands."
    prose = engines.prose(sources_of([Article("Estonia", text, BOOK)]))
    assert "about 2,000" in ruling(prose, asked("How many islands does Estonia have?"))[1]


def test_what_holds_of_some_is_not_stated_of_all(engines, sources_of):
    text = "In most Romance languages, Tuesday is named after the god Mars."
    prose = engines.prose(sources_of([Article("Tuesday", text, BOOK)]))
    findings = prose.findings(asked("Which god is Tuesday named after?"), lambda _: None)
    assert [each.text for each in findings] == [text]


def test_a_surname_that_two_people_share_settles_nothing_that_they_differ_in(engines, sources_of):
    towns = {"Georg Lindner": "Vienna", "Martha Lindner": "Boston"}
    articles = [
        Article(name, f"{name} was a painter. Lindner was born in {town}.", BOOK, ("Lindner",))
        for name, town in towns.items()
    ]
    question = asked("Where was Lindner born?")
    assert "Vienna" in ruling(engines.prose(sources_of(articles[:1])), question)[1]
    assert engines.prose(sources_of(articles)).weigh(question, lambda _: None) is None
