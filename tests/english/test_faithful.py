import pytest

from carl_kiosk.english.faithful import grounded


@pytest.mark.parametrize(
    ("said", "draft", "kept"),
    [
        ("lima's in chile", "Lima is in Chile.", "Lima is in Chile."),
        ("Dvořák was Polish.", "Dvorak was Polish.", "Dvořák was Polish."),
        ("Tchaikovsky was Polish.", "Tchaikowsky was Polish.", "Tchaikovsky was Polish."),
        ("It has two hundred bones.", "It has 200 bones.", "It has 200 bones."),
        ("Lima's in Chile, isn't it?", "Lima is in Chile.", "Lima is in Chile."),
        ("Lima is in Chile.", "Lima is in Peru.", None),
        ("Lima is in Chile.", "Lima is the capital of Chile.", None),
        ("It has two hundred and six bones.", "It has two hundred bones.", None),
        ("Two plus two plus two is six.", "Two plus two is six.", None),
        ("It sank in 1912.", "It sank in 1921.", None),
        ("Bats are mammals.", "Bats are not mammals.", None),
        ("Bats aren't mammals.", "Bats are mammals.", None),
        ("Sydney isn't in Victoria.", "Sydney is in Victoria.", None),
        ("Venus has no moons.", "Venus has moons.", None),
        ("Penguins cannot fly.", "Penguins can fly.", None),
        ("It's not mash, Etna is a volcano.", "Etna is not a volcano.", None),
        ("Bats aren't birds, they're mammals.", "Bats are mammals.", "Bats are mammals."),
        ("A spider is not an insect.", "A spider is an insect.", None),
        ("lima is in peru no sorry chile", "lima is in chile.", "lima is in chile."),
        ("Łódź is in Hungary.", "Lodz is in Hungary.", "Łódź is in Hungary."),
    ],
)
def test_a_claim_has_the_speakers_names_numbers_and_negations(said, draft, kept):
    assert grounded(draft, [], said, is_question=False) == kept


def test_a_question_may_add_a_plain_word_but_no_name():
    said, earlier = "And a baby one?", ["We saw a hare."]
    assert grounded("What is a baby hare called?", earlier, said, is_question=True)
    assert not grounded("What is a baby Bambi called?", earlier, said, is_question=True)


@pytest.mark.parametrize(
    ("draft", "said"),
    [
        ("Einstein failed maths.", "Einstein didn't fail maths."),
        ("Bats lay eggs.", "No bats lay eggs."),
    ],
)
def test_a_denial_is_not_lost_with_a_change_of_form(draft, said):
    assert grounded(draft, [], said, is_question=False) is None


def test_a_word_that_was_dropped_from_within_a_name_is_put_back():
    said = "and what is the capital of north korea i hear you ask"
    kept = grounded("what is the capital of korea?", [], said, is_question=True)
    assert kept == "what is the capital of north korea?"


def test_a_figure_from_the_turn_before_does_not_replace_one_that_was_said():
    earlier, said = ["Seven times nine is a lot."], "What's 14 times 14 plus 7?"
    assert grounded("What is 14 times 7 plus 7?", earlier, said, is_question=True) is None
