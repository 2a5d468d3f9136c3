import pytest
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.modes.debate.context import caveats
from tests.rigs.agents import TODAY, item


def warnings(claim, snippet, as_of="2026-10"):
    return [each.text for each in caveats(claim, [item(snippet, as_of=as_of).exhibit], TODAY)]


@pytest.mark.parametrize(
    ("claim", "snippet", "warning"),
    [
        ("Thefts fell 17% this year.", "Thefts fell 17% over the full year.", "year to date, and"),
        ("Thefts fell 17% in 2026.", "Thefts are down 17% year to date.", "about a full year"),
        ("Thefts fell 9% last year.", "Thefts fell 9% in the first six months.", "a full year"),
        ("More died so far this year than in all of last year.", "", "part of a year against"),
        ("China emits the most carbon per person.", "China emits the most carbon.", "is per head"),
        ("Qatar emits the most carbon.", "Qatar emits the most carbon per capita.", "is a total"),
        ("Crime is down ten percent.", "Violent crime is down 10%.", "about violent crime alone"),
        ("Youth unemployment is 14%.", "Unemployment is 4%.", "claim is about youth unemp"),
        ("Unemployment is 5%.", "In 2019 unemployment was 5%.", "dates from 2019"),
        ("Inflation was 9% in 2023.", "Inflation was 9% in 2022.", "for 2022, not 2023"),
    ],
)
def test_a_mismatch_is_named(claim, snippet, warning):
    [given] = warnings(claim, snippet)
    assert warning in given


def test_only_a_figure_that_changes_grows_old():
    people, tower = "Lagos has a population of 9 million.", "The tower is 330 metres tall."
    assert warnings(people, people, "2015") == ["The source's figure dates from 2015."]
    assert warnings(people, people, "2025") == warnings(tower, tower, "2006") == []


@pytest.mark.parametrize(
    ("claim", "snippet"),
    [
        ("Violent crime fell 17% this year.", "Violent crime is down 16.7% year to date."),
        ("The murder rate is 6.", "There are 6 murders per 100,000 people, a rate that is steady."),
        ("Crime fell 3%.", "Overall crime fell 3%, and violent crime 8%."),
        ("Inflation was 9% in 2022.", "Inflation peaked at 9% in 2022."),
        ("Bees have four legs.", "Adult bees have six legs."),
        ("Cats are mammals.", "Domestic cats are mammals."),
        ("Crime fell 3%.", "Wheat output per head rose 4% in 2009."),
    ],
)
def test_like_for_like_is_left_alone(claim, snippet):
    assert warnings(claim, snippet) == []


@given(st.text(max_size=60), st.text(max_size=60), st.none() | st.text(max_size=10))
def test_any_text(claim, snippet, as_of):
    assert all(each.endswith(".") for each in warnings(f"{claim} now 5", snippet, as_of))
