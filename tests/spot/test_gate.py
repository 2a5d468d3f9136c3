"""The gate, with its real model unless a test says otherwise."""

import pytest

from benchmarks import talk
from carl_kiosk.core.facts import Talk
from carl_kiosk.core.judgement import Topic, VoiceCommand
from carl_kiosk.core.talk import Audience, Utterance
from tests.rigs.talk import learned_gate, plain_gate


def judged(text, *earlier, gate=None, **heard):
    said = Talk((Utterance(text, **heard),), tuple(map(Utterance, earlier)))
    return (gate or learned_gate()).judge(said)


@pytest.mark.parametrize(
    ("text", "name", "command"),
    [
        ("Hey Karl, how far is the Moon?", "Carl", VoiceCommand.ASK),
        ("carl capital of norway", "Carl", VoiceCommand.ASK),
        ("So how deep is the Pacific, Carl?", "Carl", VoiceCommand.ASK),
        ("Mr Know All, where was Bach born?", "Mr Know-All", VoiceCommand.ASK),
        ("Carl, could you say that again please", "Carl", VoiceCommand.AGAIN),
        ("Call, is that true?", "Carl", VoiceCommand.VERIFY),
        ("Call where did you get that?", "Carl", VoiceCommand.SOURCE),
        ("Call. What can you do?", "Carl", VoiceCommand.ABILITIES),
        ("Call when you land, will you?", "Carl", None),
        ("Cal, what can you do?", "Carl", None),
        ("Filip, give us a bit of privacy.", "Philip", VoiceCommand.PAUSE),
        ("Carl?", "Carl", VoiceCommand.ATTENTION),
        ("Carl.", "Carl", VoiceCommand.NAME),
        ("And Carl?", "Carl", VoiceCommand.NAME),
        ("Carl Sagan wrote Cosmos.", "Carl", None),
        ("Carl, my brother, keeps bees.", "Carl", None),
        ("Carlos, what's the time?", "Carl", None),
        ("Carol, where's the salt?", "Carl", None),
        ("Cool, what's for pudding?", "Carl", None),
        ("Carl, forget that.", "Jeeves", None),
    ],
)
def test_what_is_wanted_of_whom(text, name, command):
    request = judged(text, gate=learned_gate(name)).request
    assert (request and request.command) == command


@pytest.mark.parametrize(
    ("text", "command"),
    [("Carl, ¿es verdad?", VoiceCommand.VERIFY), ("Carl, 東京の人口は？", VoiceCommand.ASK)],
)
def test_in_another_language_or_with_no_model_it_goes_by_phrases_and_commas(text, command):
    assert judged(text, language="es").request.command == command
    assert judged(text, gate=plain_gate()).request.command == command


def test_a_name_that_is_only_like_carls_checks_nothing_private():
    private = "Our Dave is leaving his job at the end of the month, apparently."
    assert judged("Carol, is that true?", private).request is None


def test_the_turns_before_make_a_question_delicate():
    question = "What's euthanasia?"
    assert judged(question, "We had to take Bess in. The vet said it was kinder.").topic
    assert judged("What's six times seven, Leo?", "Let him work it out.").topic is Topic.LEARNING
    assert judged("What's six times seven?", "Pass the peas.").topic is None


@pytest.mark.parametrize(
    ("text", "is_question"),
    [
        ("capital of France", True),
        ("15% of 240", True),
        ("convert 5 miles to km", True),
        ("is Pluto a planet", True),
        ("Pluto is a planet?", True),
        ("7 x 8 =", True),
        ("7 x 8 = 54", False),
        ("Dickens wrote Emma", False),
        ("Jane Austen satirises the English gentry.", False),
    ],
)
def test_typed_words_are_checked_as_they_are(text, is_question):
    matter = judged(text, audience=Audience.TYPED).request.matter
    assert (matter.answer is None) == is_question
    assert text.rstrip(".?").lower() in matter.question.lower()


def test_the_figures_on_a_sample_of_the_dev_half_have_not_fallen():
    figures = talk.figures(talk.played("dev", every=2))
    floors = {"wanted_spotted_faithfully": 0.75, "nearby_let_through": 0.7}
    shares = {name: right / of for name, (right, of) in figures.items()}
    assert {name: share for name, share in shares.items() if share < floors.get(name, 0.8)} == {}
