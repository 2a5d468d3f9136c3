import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carl_kiosk.check.local.confidence import CAUTIONS
from carl_kiosk.check.local.repair.claim import read_claim
from carl_kiosk.check.local.repair.quantities import find_figures
from carl_kiosk.check.local.repair.verifier import ClaimVerifier
from carl_kiosk.config import paths
from carl_kiosk.core.facts import Outcome, Source
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing, write_things
from carl_kiosk.knowledge.passage import Article
from carl_kiosk.knowledge.sources import Sources
from carl_kiosk.knowledge.starter.synsets import wordnet_folder
from carl_kiosk.knowledge.store import Store, write_articles
from carl_kiosk.knowledge.thesaurus import Thesaurus
from carl_kiosk.models import catalog
from carl_kiosk.models.cache import ModelCache
from carl_kiosk.models.entailer import Entailer

BOOK = Source("A book", as_of="2015")
TEXTS = {
    "Middlemarch": "Middlemarch is a novel by the English author George Eliot.",
    "George Eliot": "George Eliot (1819 – 1880) was an English novelist.",
    "Gouda": "Gouda is a Dutch cheese.",
    "Ukulele": "The ukulele is a small instrument. It has four strings.",
    "Forth Bridge": "The Forth Bridge is a railway bridge. It opened in 1890. "
    "It is 2,467 metres long.",
    "Perry": "Perry is a drink made from pears.",
    "Acme": "Acme is a company. It has 40 shops.",
    "Ada Lovelace": "Ada Lovelace (10 December 1815 – 27 November 1852) was an English "
    "mathematician. She won a prize for her notes.",
    "Lake Grevelingen": "Lake Grevelingen is a lake in the Netherlands.",
    "Texas": "Texas is a state. The Texan Charter of Liberty was signed in 1836.",
    "Chile": "Chile is a country. The Chilean Charter of Liberty was signed in 1810.",
    "Whippet": "The whippet is a breed of dog.",
    "Mycology": "Mycology is the branch of biology that studies fungi.",
}
REGIONS = [
    (Kind.COUNTRY, "the Netherlands", "NL", {"demonym": ["Dutch"]}),
    (Kind.COUNTRY, "Belgium", "BE", {"demonym": ["Belgian"]}),
    (Kind.COUNTRY, "the United Kingdom", "GB", {"demonym": ["British"]}),
    (Kind.STATE, "England", "GB.ENG", {"demonym": ["English"], "country": ["GB"]}),
]


@pytest.fixture(scope="module")
def thesaurus():
    return Thesaurus(wordnet_folder())


@pytest.fixture(scope="module")
def repairing(tmp_path_factory, thesaurus):
    path = tmp_path_factory.mktemp("repair") / "store.db"
    things = [Thing(kind, name, BOOK, (), facts, code=code) for kind, name, code, facts in REGIONS]
    with closing(sqlite3.connect(path)) as connection, connection:
        write_articles(connection, [Article(title, text, BOOK) for title, text in TEXTS.items()])
        write_things(connection, things)
    model = Entailer(ModelCache(paths.cache_dir() / "models").path(catalog.ENTAILER), 1)
    return ClaimVerifier(Sources([Store(path)]), Almanac(path), thesaurus, model)


def said(repairing, question, answer):
    verdict = repairing.weigh(question, answer, lambda _: None)
    is_sure = verdict and verdict.confidence >= CAUTIONS["normal"]
    return (verdict.outcome, verdict.text) if is_sure else (None, "")


def claimed(repairing, claim):
    return said(repairing, f"Is this true: {claim}?", f"{claim}.")


@pytest.mark.parametrize(
    ("claim", "banner"),
    [
        ("Thomas Hardy wrote Middlemarch", "George Eliot wrote Middlemarch."),
        ("Gouda is a Belgian cheese", "Gouda is a Dutch cheese."),
        ("Gouda comes from Belgium", "Gouda comes from the Netherlands."),
        ("A ukulele has six strings", "A ukulele has four strings."),
        ("The Forth Bridge opened in 1920", "The Forth Bridge opened in 1890."),
    ],
)
def test_a_false_claim_is_repaired(repairing, claim, banner):
    assert claimed(repairing, claim) == (Outcome.CORRECTION, banner)


@pytest.mark.parametrize(
    "claim",
    [
        "George Eliot was British",
        "George Eliot was a translator",
        "George Eliot wrote Silas Marner",
        "George Eliot lived in Belgium",
        "George Eliot was born in Belgium",
        "Gouda is not Belgian",
        "The Forth Bridge is about eight thousand feet long",
        "The Forth Bridge opened in the 1890s",
        "The Forth Bridge was repainted in 2011",
        "Acme has ninety shops",
        "Perry is made from quinces",
        "Ada Lovelace fascinates programmers",
        "Ada Lovelace was born in 1982",
        "A whippet is a bargain",
        "My ukulele has six strings",
        "Ada Lovelace appears on a stamp",
        "Ada Lovelace describes a computer program",
        "Ada Lovelace got a statue in 2022",
        "Ada Lovelace played the guitar",
        "Ada Lovelace does not work in a bank",
        "A whippet is an animal",
        "The Charter of Liberty was signed in 1786",
        "Lake Grevelingen is near Belgium",
        "Mycology studies fungi and their spores",
        "Mycology means mushroom talk",
    ],
)
def test_what_the_source_does_not_rule_out_is_never_corrected(repairing, claim):
    assert claimed(repairing, claim)[0] is not Outcome.CORRECTION


@pytest.mark.parametrize(
    ("claim", "fact"),
    [
        ("The Forth Bridge is 2,300 metres long", "The Forth Bridge is 2,467 metres long."),
        ("The Forth Bridge is 2,000 metres long", "The Forth Bridge is 2,467 metres long."),
        ("Gouda is a Dutch cheese, which is made of tofu", "Gouda is a Dutch cheese."),
    ],
)
def test_what_is_only_nearly_or_partly_right_gets_the_fact_and_no_ruling(repairing, claim, fact):
    assert claimed(repairing, claim) == (Outcome.UNVERIFIABLE, fact)


def test_what_has_never_happened_is_corrected_by_a_source_that_tells_of_it(repairing):
    verdict = claimed(repairing, "Ada Lovelace has never won a prize")
    assert verdict == (Outcome.CORRECTION, "Ada Lovelace has won a prize.")


def test_a_true_claim_is_confirmed_with_its_source_and_reasons(repairing):
    reasons = []
    verdict = repairing.weigh("Who wrote it?", "George Eliot wrote Middlemarch.", reasons.append)
    assert (verdict.outcome, verdict.sources) == (Outcome.CORRECT, (BOOK,))
    assert verdict.passage == TEXTS["Middlemarch"]
    assert "Middlemarch" in reasons[0]


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [(None, Outcome.ANSWER), ("Yes.", Outcome.CORRECTION), ("No.", Outcome.CORRECT)],
)
def test_a_question_of_yes_or_no_gets_the_fact(repairing, reply, outcome):
    verdict = said(repairing, "Is Gouda a Belgian cheese?", reply)
    assert verdict == (outcome, "Gouda is a Dutch cheese.")


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Was George Eliot English?", "George Eliot was English"),
        ("Is the Forth Bridge in Wales?", "The Forth Bridge is in Wales"),
        ("Are sea otters mammals?", "Sea otters are mammals"),
        ("Is perry made from pears?", "Perry is made from pears"),
        ("Did Hardy write Middlemarch?", "Hardy wrote Middlemarch"),
        ("Do polar bears have black skin?", "Polar bears have black skin"),
        ("Is Gouda Dutch or Belgian?", None),
        ("Who wrote Middlemarch?", None),
        ("Is it raining?", None),
    ],
)
def test_a_question_becomes_a_statement(question, statement):
    claim = read_claim(question, None)
    assert (claim and claim.text) == statement


@pytest.mark.parametrize(
    ("ours", "theirs", "agree"),
    [
        ("twenty-six miles", "42.195 km", True),
        ("thirty-five miles", "42.195 km", False),
        ("about fifty metres", "60 metres", None),
        ("over a hundred tons", "150 tonnes", True),
        ("seven legs", "eight jointed legs", False),
        ("23 pairs of chromosomes", "46 chromosomes", None),
        ("ten years", "between 8 and 12 years", True),
        ("nineteen sixty-nine", "1969", True),
        ("100 degrees Celsius", "212 °F", None),
    ],
)
def test_figures_allow_for_units_and_rounding(ours, theirs, agree):
    [(*_, one)], [(*_, other)] = find_figures(ours), find_figures(theirs)
    assert one.agrees(other) is agree


def test_the_thesaurus_tells_kinds_from_rivals(thesaurus):
    assert thesaurus.overlap("owls", "bird")
    assert not thesaurus.overlap("owls", "fish")
    assert thesaurus.kinship("plum", "pear") > thesaurus.kinship("plum", "hammer")
    assert "cold" in thesaurus.opposites("hot")
    assert not Thesaurus(None).is_noun("owl")


WORDS = "Gouda George Eliot is was not wrote a the in by 1890 six 0 miles to 's \\ ( , Ⅷ ²"


@settings(max_examples=60)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=8))
def test_any_words_give_a_short_verdict_or_none(repairing, words):
    assert len(claimed(repairing, " ".join(words))[1]) <= 200
