import pytest
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.hear.doubt import confidence, weigh
from carl_kiosk.models.whisper import Step


def torn(piece, rival, probability=0.45):
    return Step(piece, probability, ((rival, 1 - probability),))


def doubtful(*steps):
    steps = [Step(step, 1.0) if isinstance(step, str) else step for step in steps]
    return [word.text for word in weigh(steps) if word.doubtful]


@pytest.mark.parametrize(
    ("piece", "rival"),
    [
        (" 20", " twenty"),
        (" twenty", " 20"),
        (" 25", " twenty"),
        (" 130", " one"),
        (" 130", " a"),
        (" 1969", " nineteen"),
        (" 1969", " 19"),
        (" two", " 200"),
        (" Earth", " earth"),
        (" Canberra", ","),
    ],
)
def test_another_way_to_write_it_is_no_doubt(piece, rival):
    assert doubtful(" It's", torn(piece, rival), ".") == []


@pytest.mark.parametrize(
    ("piece", "rival"),
    [
        (" 15", " 50"),
        (" 15", " fifty"),
        (" 40", " four"),
        (" 40", " 4"),
        (" two", " to"),
        (" million", " billion"),
        (" 1989", " 1999"),
        (" Austria", " Australia"),
    ],
)
def test_another_name_or_number_is(piece, rival):
    assert doubtful(" It's", torn(piece, rival), ".") == [piece.strip()]


def test_thirteen_and_thirty_must_be_surer_than_other_numbers():
    assert doubtful(torn(" 30", " 13", 0.8), " or", torn(" 12", " 20", 0.8)) == ["30"]


def test_a_figure_is_as_doubtful_as_any_part_of_it():
    assert doubtful(" 8", ",", torn("849", "848"), " metres") == ["8,849"]


def test_a_word_that_nearly_went_on():
    assert doubtful(torn(" Niger", " Nigel", 0.7), torn(" is", "ia", 0.6)) == ["Niger"]
    assert doubtful(" 4", torn(" million", "0", 0.6)) == ["4", "million"]
    assert doubtful(" 4", torn(" moons", "0", 0.6)) == ["4"]


def test_the_first_word_may_be_a_name():
    assert doubtful(torn(" Sydney", " Sidney"), " is") == ["Sydney"]
    assert doubtful(torn(" The", " A"), " cat") == []


def test_a_contraction_casts_no_doubt_on_the_name_before_it():
    assert doubtful(" Peru", torn("'s", " is", 0.4)) == []
    assert doubtful(" Peru", torn("'s", "gia", 0.4)) == ["Peru's"]


def test_a_word_spelt_out_is_as_likely_as_the_same_word_whole():
    assert doubtful(torn(" ge", " geography", 0.55), torn("ography", "ology", 0.1)) == []


def test_a_plain_word_is_doubtful_only_when_it_is_a_wild_guess():
    assert doubtful(" We", torn(" went", " want")) == []
    assert doubtful(" To", torn(" leads", " lease", 0.1)) == ["leads"]


@given(
    st.lists(
        st.builds(torn, st.text(max_size=6), st.text(max_size=6), st.floats(1e-6, 1)), max_size=8
    )
)
def test_any_transcript_can_be_weighed(steps):
    steps = [*steps, Step(" yes", 0.9)]
    words = weigh(steps)
    assert 0 <= confidence(words) <= 1
    assert all(word.text in "".join(step.piece for step in steps) for word in words)


def test_a_not_that_was_nearly_heard_or_nearly_missed_is_a_doubt():
    assert doubtful(" Bats", torn(" are", " aren", 0.8), " birds") == ["are"]
    assert doubtful(" Bats", " are", torn(" birds", " not", 0.8)) == ["birds"]
    assert doubtful(" Bats", " are", torn(" not", " now", 0.8), " mammals") == ["not"]
    assert doubtful(" Bats", torn(" aren", " weren", 0.6), "'t", " birds") == []
