import pytest

from carl_kiosk.check.local.prose.excerpt import excerpts
from carl_kiosk.check.retrieval import Hit
from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.passage import Passage

OPENING = "The Kiel Canal is in Germany."
LONG = (
    "The Kiel Canal was dug by 9,000 workers, who came from all over Europe and lived in camps "
    "along its banks, where many stayed until 1895."
)
DOUBTED = LONG.replace("where many stayed until 1895", "which is not what really happened")


def last(text, position=0):
    *_, excerpt = excerpts(Hit(Passage(text, "Kiel Canal", Source("A book"), position=position)))
    return excerpt


@pytest.mark.parametrize(
    ("text", "keeping", "quote"),
    [
        ("The Kiel Canal (Nord-Ostsee-Kanal) is busy.", "busy", "The Kiel Canal is busy."),
        ("The Kiel Canal (1895) is busy.", "1895", "The Kiel Canal (1895) is busy."),
        (f"{OPENING} It opened in 1895.", "1895", "The Kiel Canal opened in 1895."),
        (LONG, "workers", LONG.partition(", where")[0] + "."),
        ('The Kiel Canal is "the ditch."', "ditch", 'The Kiel Canal is "the ditch".'),
        (LONG, "1895", LONG),
        (DOUBTED, "workers", DOUBTED),
        (
            "The Kiel Canal is the busiest (after Suez).",
            "busiest",
            "The Kiel Canal is the busiest (after Suez).",
        ),
        ("The Kiel Canal was built by Otto Baensch. He died in 1898.", "1898", None),
        (f"{OPENING} A lock guards each end. It is 310 m long.", "310", None),
        ("The Kiel Canal is old, but busy.", "busy", "The Kiel Canal is old, but busy."),
        (f"{OPENING} However, ships queue.", "ships", None),
        ("The Kiel Canal is {{convert}} long.", "long", None),
        ("The Kiel Canal has these locks:", "locks", None),
    ],
)
def test_a_quotation_stands_alone_and_keeps_what_was_asked(text, keeping, quote):
    assert last(text).quote(keeping) == quote


def test_deep_in_an_article_a_pronoun_is_not_taken_for_its_subject():
    assert last("It sank in 1928.", position=9).quote() is None


def test_the_verifier_reads_a_sentence_with_what_it_leans_on():
    assert last(f"{OPENING} It is long.").premise == f"Kiel Canal. {OPENING} It is long."
    assert last(f"It is long. {OPENING}").premise == f"Kiel Canal. {OPENING}"


def test_an_opening_that_is_too_long_is_cut_only_where_it_stays_true():
    deeds = " who " + "dug and " * 30 + "rested."
    assert last(f"Otto Baensch was a builder{deeds}").quote() == "Otto Baensch was a builder."
    assert last(f"Otto Baensch was the first builder{deeds}").quote() is None
