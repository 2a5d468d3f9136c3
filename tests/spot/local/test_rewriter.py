"""What code lets through, whatever the model writes."""

from types import SimpleNamespace

from carl_kiosk.core.talk import Utterance
from carl_kiosk.models.t5 import Draft
from carl_kiosk.spot.local.rewriter import LocalRewriter


def rewritten(line, words, *earlier):
    model = SimpleNamespace(write=lambda _: [Draft(line, 0.0)])
    return [spot.wording for spot in LocalRewriter(model).rewrite(earlier, words, Utterance(words))]


def test_a_follow_up_must_keep_what_is_new_in_it():
    talk = "And a young goose?", "A young swan is a cygnet."
    assert rewritten("Q: what is a young swan?", *talk) == []
    assert rewritten("Q: what is a young goose?", *talk) == ["What is a young goose?"]


def test_the_small_word_of_a_sum_is_the_speakers_own():
    said = "so whats twenty percent off sixty then"
    assert rewritten("Q: what is twenty percent of sixty?", said) == [
        "What is twenty percent off sixty?"
    ]
