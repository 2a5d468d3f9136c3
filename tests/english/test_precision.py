import pytest

from carl_kiosk.english.precision import hedge_in, is_right_as_spoken


@pytest.mark.parametrize(
    ("words", "said", "truth", "is_right"),
    [
        ("", 26, 26.2, True),
        ("", 25, 26.2, False),
        ("about", 25, 26.2, True),
        ("about", 24, 26.2, False),
        ("", 70e6, 67e6, True),
        ("", 100e6, 67e6, False),
        ("roughly", 100e6, 67e6, False),
        ("", 2, 2.2, False),
        ("about", 2, 2.2, True),
        ("", 1.6, 1.609, True),
        ("", -40, -40.2, True),
        ("", 40, -40, False),
        ("", 0, 0, True),
        ("over", 60, 67, True),
        ("more than", 70, 67, False),
        ("just over", 40, 67, False),
        ("under", 70, 67, True),
        ("nearly", 70, 67, True),
        ("nearly", 70, 71, False),
    ],
)
def test_a_figure_is_right_only_as_closely_as_it_was_spoken(words, said, truth, is_right):
    assert is_right_as_spoken(said, truth, hedge_in(words)) is is_right


@pytest.mark.parametrize(
    ("words", "said", "is_right"),
    [("", 88, True), ("", 90, False), ("about", 90, True), ("more than", 88, False)],
)
def test_a_count_is_rounded_only_with_a_hedge(words, said, is_right):
    assert is_right_as_spoken(said, 88, hedge_in(words), is_count=True) is is_right
