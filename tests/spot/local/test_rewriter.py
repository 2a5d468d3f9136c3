"""What code lets through, whatever the model writes."""

from types import SimpleNamespace

import pytest

from carl_kiosk.core.talk import Utterance
from carl_kiosk.models.t5 import Draft
from carl_kiosk.spot.local.rewriter import LocalRewriter


def rewritten(line, words, *earlier):
    model = SimpleNamespace(write=lambda *_, never: [Draft(line, 0.0)])
    return [spot.wording for spot in LocalRewriter(model).rewrite(earlier, words, Utterance(words))]


def test_a_follow_up_must_keep_what_is_new_in_it():
    talk = "And a young goose?", "A young swan is a cygnet."
    assert rewritten("Q: what is a young swan?", *talk) == []
    assert rewritten("Q: what is a young goose?", *talk) == ["What is a young goose?"]


@pytest.mark.parametrize(
    ("said", "draft", "wordings"),
    [
        ("whats a fifth off sixty", "what is a fifth of sixty?", ["What is a fifth off sixty?"]),
        ("whats 80 less a tenth", "what is 80 less than a tenth?", ["What is 80 less a tenth?"]),
        ("we have 96 how many dozen is that", "what is 96 divided by 96?", []),
        ("five add two and then", "what is five divided by two?", []),
        ("five add two and then", "what is five plus two?", ["What is five plus two?"]),
        ("What's 1 Gb in MB?", "what is 1 gb in MB?", ["What is 1 Gb in MB?"]),
        ("whats 9 times 9", "what is 9 times 9?", ["What is 9 times 9?"]),
    ],
)
def test_a_sum_is_the_speakers_own(said, draft, wordings):
    assert rewritten(f"Q: {draft}", said) == wordings


@pytest.mark.parametrize(
    ("said", "draft"),
    [
        ("Pluto is no longer a planet.", "Pluto is a planet."),
        ("It's not true that Pluto is a planet.", "Pluto is a planet."),
        ("Bats are not, you know, birds.", "Bats are birds."),
        ("Sydney is not really, um, the capital.", "Sydney is the capital."),
        ("Mars has two moons.", "Mars has 1 moon."),
    ],
)
def test_a_true_claim_is_not_turned_into_a_false_one(said, draft):
    assert rewritten(f"C: {said}", said) == [said]
    assert rewritten(f"C: {draft}", said) == []
