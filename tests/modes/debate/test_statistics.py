import pytest

from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.modes.debate.statistics import Statistic
from tests.rigs.agents import TODAY

THEFT = "Car theft is down 16.7% year to date compared with the prior year."
JOBLESS = "The unemployment rate was 4.1 percent in October 2026."
DEFICIT = "The deficit was $1.8 trillion in 2024."


def side(claim, sentence, as_of="2026-11"):
    passage = Passage(sentence, "Leeds in figures", Source("An office", as_of=as_of))
    statistic = Statistic.read(claim)
    return statistic.side_of(sentence, passage, TODAY) if statistic else "neutral"


@pytest.mark.parametrize(
    ("claim", "sentence", "expected"),
    [
        ("Car theft in Leeds dropped seventeen percent this year.", THEFT, "supports"),
        ("Car theft rose 17% this year.", THEFT, "contradicts"),
        ("Car theft fell 40% this year.", THEFT, "contradicts"),
        ("Unemployment is four percent.", JOBLESS, "supports"),
        ("Unemployment is 10%.", JOBLESS, "contradicts"),
        ("The deficit was 1.8 trillion dollars in 2024.", DEFICIT, "supports"),
        ("The deficit was five trillion dollars in 2024.", DEFICIT, "contradicts"),
    ],
)
def test_like_is_compared_with_like(claim, sentence, expected):
    assert side(claim, sentence) == expected


@pytest.mark.parametrize(
    ("claim", "sentence"),
    [
        ("Car theft in York fell 40% this year.", THEFT),
        ("Theft fell 40% this year.", THEFT),
        ("Car theft fell 40% last year.", THEFT),
        ("Car theft fell 40%.", THEFT),
        ("Car theft fell to 40% this year.", THEFT),
        ("Car theft fell more than 10% this year.", THEFT),
        ("Car theft did not fall 40% this year.", THEFT),
        ("Car theft fell about 20% this year.", THEFT),
        ("Youth unemployment is 10%.", JOBLESS),
        ("Unemployment was 10%.", JOBLESS),
        ("Unemployment is 10%.", "Unemployment was 4% in 2015."),
        ("Unemployment is 10%.", "Unemployment could be 4%."),
        ("Unemployment is 10%.", "Unemployment is between 4% and 12%."),
        ("The deficit was 3 trillion dollars in 2020.", DEFICIT),
        ("The deficit was 3 trillion euros in 2024.", DEFICIT),
    ],
)
def test_anything_else_is_left_alone(claim, sentence):
    assert side(claim, sentence) == "neutral"


@pytest.mark.parametrize("as_of", ["2025-11", None])
def test_this_year_is_not_an_old_or_undated_pages_year(as_of):
    assert side("Car theft fell 40% this year.", THEFT, as_of) == "neutral"
