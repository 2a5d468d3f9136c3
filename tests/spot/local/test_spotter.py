"""The real gate and rewriter. How often they are right is for `benchmarks.talk` to say."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carl_kiosk.core.facts import Fact, Spot
from carl_kiosk.core.talk import Utterance, gist
from tests.rigs.talk import spots

# " | " separates turns, and the last is the one that is spotted.
WORDINGS = {
    "Um, Mum, who wrote Middlemarch?": "Who wrote Middlemarch?",
    "I wonder how tall the Eiffel Tower is.": "How tall is the Eiffel Tower?",
    "I went to Iceland. | How many people live there?": "How many people live in Iceland?",
    "We watched Psycho. | Who directed it?": "Who directed Psycho?",
    "who painted guernica": "Who painted Guernica?",
    "Who designed the cathedral in Brasília?": "Who designed the cathedral in Brasília?",
    "I'm pretty sure Oslo is the capital of Sweden.": "Oslo is the capital of Sweden.",
    "Bats aren't mammals.": "Bats are not mammals.",
    "My sister is moving abroad, and Lima is in Chile.": "Lima is in Chile.",
    "The capital of Turkey is Istanbul, no, sorry, Ankara.": "The capital of Turkey is Ankara.",
    "What's hummus made of? | Lentils.": "What is hummus made of? Lentils",
}
SILENCE = [
    "Can you pass the salt?",
    "When did we go to Rome?",
    "Our cat Einstein was born in 2019.",
    "It's a myth that bulls hate red.",
    "My niece thought that Geneva is the capital of Switzerland.",
    "This suitcase weighs a ton.",
    "Oh up the Danube?",
    "What's the capital of Chad? | No idea.",
]


def utterances(turns):
    return [Utterance(text, number=n) for n, text in enumerate(turns.split(" | "), 1)]


def spotted(turns, facts=()):
    *earlier, new = utterances(turns)
    return spots(new, earlier=earlier, facts=facts)


@pytest.mark.parametrize(("turns", "wording"), WORDINGS.items())
def test_a_fact_is_made_to_stand_alone(turns, wording):
    assert [gist(spot.wording) for spot in spotted(turns)] == [gist(wording)]


@pytest.mark.parametrize("turns", SILENCE)
def test_other_talk_is_left_alone(turns):
    assert spotted(turns) == []


def test_a_statement_is_never_answered_as_a_question():
    said = "the capital of australia is sydney oh dont be daft its canberra"
    assert all(spot.is_claim for spot in spotted(said))


def test_a_reply_amends_the_fact_that_asked():
    turns = "What's the capital of Australia? | Sydney."
    asked, replied = utterances(turns)
    fact = Fact(7, "What is Australia's capital?", None, asked)
    assert spotted(turns, (fact,)) == [Spot(fact.question, "Sydney", replied, 7)]


def test_a_second_thought_amends_the_speakers_claim():
    turns = "The capital of Turkey is Istanbul. | No, sorry, Ankara."
    first, second = utterances(turns)
    fact = Fact.of(3, Spot.claim(first.text, first))
    assert spotted(turns, (fact,)) == [Spot.claim("The capital of Turkey is Ankara", second, 3)]


@pytest.mark.parametrize(
    "turns",
    [
        "What's the capital of Peru? | What's the capital of Chile? | Santiago.",
        "Spiders have six legs. | Actually, Lima is in Chile.",
    ],
)
def test_a_fact_about_something_else_amends_nothing(turns):
    first, *_ = utterances(turns)
    asked = first.text.endswith("?")
    fact = Fact.of(3, Spot(first.text, None, first) if asked else Spot.claim(first.text, first))
    assert [spot.amends for spot in spotted(turns, (fact,))] == [None]


@pytest.mark.parametrize(
    ("heard", "doubtful"),
    [
        ({"doubtful": ("Dracula",)}, True),
        ({"confidence": 0.3}, True),
        ({"doubtful": ("reading",)}, False),
    ],
)
def test_a_pronoun_brings_the_doubt_along_with_the_name(heard, doubtful):
    first = Utterance("I'm reading Dracula.", **heard)
    (spot,) = spots(Utterance("Oscar Wilde wrote that."), earlier=[first])
    assert (spot.answer, spot.utterance.is_doubtful) == ("Oscar Wilde wrote Dracula.", doubtful)


@pytest.mark.parametrize(
    ("word", "doubtful"), [("Neeve", False), ("Oslo", True), ("not", True), ("Norway", True)]
)
def test_a_doubtful_name_counts_only_if_it_may_be_part_of_the_claim(word, doubtful):
    (spot,) = spots(Utterance("Oslo is the capital of Sweden, Neeve.", doubtful=(word,)))
    assert spot.utterance.is_doubtful == doubtful


def test_a_long_turn_is_read_to_its_end():
    ramble = "We had a lovely time and the children were as good as gold. " * 12
    question = "What is the capital of Chile?"
    assert [spot.wording for spot in spotted(ramble + question)] == [question]


@settings(max_examples=15)
@given(st.text(max_size=6), st.sampled_from([1, 40, 100_000]))
def test_any_text_gives_well_formed_spots(text, times):
    assert all(spot.question.endswith("?") for spot in spots(Utterance(text * times)))
