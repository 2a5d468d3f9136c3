import pytest

from carl_kiosk.config.emergency import emergency_number
from carl_kiosk.config.kinds import Coordinates


@pytest.mark.parametrize(
    ("place", "number"),
    [
        ("Leeds", "999"),
        ("London", "999"),
        ("Little Snoring, Norfolk, UK", "999"),
        ("London, Ontario", "911"),
        ("Paris Texas", "911"),
        ("Austin, TX", "911"),
        ("Sydney, New South Wales", "000"),
        ("Málaga", "112"),
        (Coordinates(-41.3, 174.8), "111"),
        ("Birmingham", None),
        ("Perth, WA", None),
        ("Shirley, Kent", None),
        ("Georgia", None),
        ("Nairobi, Kenya", None),
        ("the kitchen", None),
        (Coordinates(0, -30), None),
        (None, None),
    ],
)
def test_a_place_gets_its_number_and_doubt_gets_none(place, number):
    assert emergency_number(place) == number
