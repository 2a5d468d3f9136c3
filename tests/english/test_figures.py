import pytest
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.english.figures import compare, has_figure

COMPARISONS = """
about twelve | twelve | RIGHT
about ten | eight | NEAR
six legs | eight jointed legs | WRONG
six legs | eight eyes | None
twelve nights | eight | WRONG
twelve nights | eight days | None
no moons | two | WRONG
thirty-two degrees | 0 degrees | NEAR
100 degrees | 212 degrees | NEAR
5 degrees | 100 degrees | WRONG
the third | fourth planet | WRONG
Eighty-two | 1977 | WRONG
Seventy-seven | 16 August 1977 | RIGHT
nineteen sixty-nine | July 20, 1969 | RIGHT
1968 | 1969 | WRONG
about 1965 | 1969 | NEAR
six legs | 1977 | None
the 1890s | 1895 | RIGHT
1895 | the 1890s | NEAR
the sixties | 1969 | RIGHT
the 1890s | 1912 | WRONG
the 7th century | 632 | RIGHT
the seventh century | 1066 | WRONG
44 BC | 15 March 44 BC | RIGHT
forty-four | 44 BC | RIGHT
AD 44 | 44 BC | WRONG
15 April 1912 | 1912 | NEAR
14 April 1912 | April 15, 1912 | NEAR
the fourth of July | 14 July 1789 | WRONG
in April | 15 April 1912 | RIGHT
1853-1856 | 1853–56 | RIGHT
1854 | 1853-1856 | NEAR
1870 | 1853-1856 | WRONG
4,400 feet | 1,345 metres (4,413 ft) | RIGHT
4,400 feet | 1,345 metres | RIGHT
4,000 feet | 1,345 metres | NEAR
9,000 feet | 1,345 metres (4,413 ft) | WRONG
4,400 | 1,345 metres (4,413 ft) | RIGHT
4,400 | 1,345 metres | NEAR
9,000 | 1,345 metres (4,413 ft) | WRONG
1345 | 1,345 metres | RIGHT
4,400 feet | 1,345 kg | None
six foot two | 1.88 m | RIGHT
212 degrees | 100 °C | NEAR
minus forty Fahrenheit | −40 °C | RIGHT
ten years | between 8 and 12 years | RIGHT
thirty years | between 8 and 12 years | WRONG
three or four million | 3.5 million | RIGHT
sixty-eight | 68 million people | NEAR
600 | more than 400 | NEAR
46 chromosomes | 23 pairs | RIGHT
23 pairs | 46 | RIGHT
23 pairs | 23 pairs of chromosomes | RIGHT
30 pairs | 46 chromosomes | WRONG
$5m | five million dollars | RIGHT
seventy percent | 71% | RIGHT
Paris | 1977 | None
"""


@pytest.mark.parametrize("row", COMPARISONS.strip().splitlines())
def test_compare(row):
    said, source, expected = row.split(" | ")
    found = compare(said, source)
    assert (found.name if found else "None") == expected


def test_what_has_a_figure():
    assert all(map(has_figure, ["a dozen", "the 1890s", "in April", "44 BC"]))
    assert not any(map(has_figure, ["Theresa May", "the red one", "no", ""]))


WORDS = "0 1 12 1912 1/0 3-4 9th 60s ² ٣ and between april bc feet £ minus of pairs century k"
PHRASES = st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join)


@given(PHRASES, PHRASES)
def test_any_phrases_can_be_compared(said, source):
    compare(said, source)
