from threading import Event

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carl_kiosk.config.prompts import Prompts
from carl_kiosk.core.claims import NormalForm, Priority, Quantity
from carl_kiosk.core.commands import RunCheck, RunSpotter
from carl_kiosk.core.events import Heard, Spotted
from carl_kiosk.core.facts import Fact, Spot, Talk
from carl_kiosk.core.judgement import Judgement
from carl_kiosk.core.ratings import Label
from carl_kiosk.core.talk import Utterance
from carl_kiosk.modes.debate.claim_parts import take_apart
from carl_kiosk.modes.debate.spotter import DebateSpotter, JudgingSpotter
from carl_kiosk.providers.openai.chat import OpenAIModel
from carl_kiosk.spot.llm.notes import parse
from carl_kiosk.spot.llm.spots import debaters_spots
from carl_kiosk.spot.llm.spotter import ModelSpotter
from tests.rigs import openai_chat
from tests.rigs.debate import Debate, rated
from tests.rigs.talk import engines, learned_gate


def talk(*lines, facts=()):
    turns = (line.split(": ", 1) for line in lines)
    said = (Utterance(text, who, number=n) for n, (who, text) in enumerate(turns, 10))
    return Talk(tuple(said), facts=facts)


def credited(spots):
    return [f"{spot.utterance.speaker}: {spot.answer}" for spot in spots if spot.answer]


def spotted(*lines):
    return credited(
        DebateSpotter(engines().gate(), engines().rewriter()).spot(talk(*lines), Event())
    )


def test_each_sentence_of_a_turn_is_judged_for_itself():
    said = Utterance("We cut crime by 17% last year. Lima is in Chile.", judgement=Judgement(1.0))
    spotter = DebateSpotter(engines().gate(), engines().rewriter())
    own, public = (each.utterance.judgement.public for each in spotter.spot(Talk((said,)), Event()))
    assert len({own, public, said.judgement.public}) == 3


def test_a_fact_does_not_vouch_for_a_private_sentence_that_a_model_notes(tmp_path):
    private, public = "My sister lost her job in March.", "Sydney is the capital of Australia."
    debate = Debate()
    debate.gate = learned_gate()
    debate.send(Heard(Utterance(f"{private} {public}", "A")))
    (request,) = debate.all(RunSpotter)
    with openai_chat.OpenAIChat(lambda _: f"A1: {private}\nA2: {public}") as server:
        model = OpenAIModel(server.url, openai_chat.MODEL, None)
        spotter = JudgingSpotter(ModelSpotter(model, Prompts(tmp_path), debate=True), debate.gate)
        debate.send(Spotted(request.request, tuple(spotter.spot(request.talk, Event()))))
    debate.conclude(rated(Label.UNVERIFIABLE))
    assert [each.check.fact.answer for each in debate.all(RunCheck)] == [public]
    assert [each.claim for each in debate.ratings] == [public]


def parts(sentence):
    spot = Spot.claim(sentence, Utterance(sentence))
    return take_apart(spot)


@pytest.mark.parametrize(
    "claim",
    [
        "We cut crime by 17% last year.",
        "Unemployment has doubled since 2019.",
        "I voted against the tax bill three times.",
        "You raised taxes on working families.",
        "They closed 40 hospitals in Wales.",
        "One in five children lives in poverty.",
        "Sydney is the capital of Australia.",
    ],
)
def test_a_debaters_claim_is_spotted(claim):
    assert spotted(f"A: {claim}") == [f"A: {claim}"]


@pytest.mark.parametrize(
    "words",
    [
        "We should cut taxes by 10%.",
        "This government is a disgrace.",
        "Is that fair? Who pays for all of this?",
        "We will build a million homes.",
        "My opponent says crime is up 20%.",
        "Crime is up 20%. That's nonsense.",
        "Thank you, I have three points to make.",
        "Taxes are far too high.",
    ],
)
def test_opinion_rhetoric_and_quotation_are_not(words):
    assert spotted(f"A: {words}") == []


def test_a_claim_keeps_its_setting_and_survives_a_denial_of_anothers():
    assert spotted("A: That's not true. In 2020, we cut crime by 3%.") == [
        "A: In 2020, we cut crime by 3%."
    ]


def test_a_rivals_correction_leaves_the_first_claim_standing():
    assert spotted("A: The capital of Australia is Sydney.", "B: No, Canberra.") == [
        "A: The capital of Australia is Sydney.",
        "B: The capital of Australia is Canberra.",
    ]


def test_a_model_has_a_prompt_of_its_own_and_each_speaker_their_own_claim(tmp_path):
    same = "Rents rose by 9%."
    reply = f"A1: {same}\nA2: {same}\nA3: Rents rose by 2%."
    heard = talk(f"A: {same}", f"B: Yes. {same}", "C: No, by two percent.")
    with openai_chat.OpenAIChat(lambda request: reply) as server:
        model = OpenAIModel(server.url, openai_chat.MODEL, None)
        spots = ModelSpotter(model, Prompts(tmp_path), debate=True).spot(heard, Event())
    assert "You listen to a debate" in str(server.requests[-1])
    assert credited(spots) == [f"A: {same}", f"B: {same}", "C: Rents rose by 2%."]


def test_a_known_claim_is_new_from_another_speaker_and_not_when_a_model_only_lists_it():
    first = Spot.claim("Rents rose by 9%.", Utterance("Rents rose by 9%.", "A"))
    facts = (Fact(7, first.question, first.answer, first.utterance),)
    notes = parse("A1: Rents rose by 9%.")
    (again,) = debaters_spots(notes, talk("B: Rents rose by 9%.", facts=facts))
    assert (again.utterance.speaker, again.amends) == ("B", None)
    assert debaters_spots(notes, talk("B: Good evening.", facts=facts)) == []


def test_a_reply_is_credited_to_whoever_gave_it_and_a_flood_is_kept_whole():
    heard = talk("A: Did the council close the library?", "B: Yes.")
    assert credited(debaters_spots(parse("A1: The council closed the library."), heard)) == [
        "B: The council closed the library."
    ]
    lines = [f"A{n}: We built {n} homes." for n in range(1, 31)]
    flood = talk(*(f"A: {line.partition(': ')[2]}" for line in lines))
    assert len(debaters_spots(parse("\n".join(lines)), flood)) == 30


@pytest.mark.parametrize(
    ("sentence", "form"),
    [
        (
            "Unemployment in Spain has doubled since 2019.",
            NormalForm("Unemployment", "Spain", "since 2019", Quantity(2, "times", "increase")),
        ),
        (
            "We created two million jobs between 2010 and 2015.",
            NormalForm("jobs", None, "between 2010 and 2015", Quantity(2_000_000, "jobs")),
        ),
        (
            "The minimum wage is $7.25 an hour.",
            NormalForm("minimum wage", None, None, Quantity(7.25, "dollars")),
        ),
        (
            "One in five children lives in poverty.",
            NormalForm("poverty", None, None, Quantity(20, "percent")),
        ),
    ],
)
def test_a_claim_has_a_normal_form(sentence, form):
    assert parts(sentence).normal_form == form


def test_an_opinion_is_neither_checkworthy_nor_pressing():
    claim = parts("We should cut taxes by 10%.")
    assert (claim.checkworthy, claim.priority) == (False, Priority.NORMAL)


WORDS = "we|they|in|since|May|2019|17%|$|1/0|-3|9|of|cut|tax|,|.|?|that|is|up|火星|" + "9" * 400


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=9).map(" ".join) | st.text())
def test_no_words_trip_the_rules(text):
    assert parts(text).wording.endswith(".")
    assert all(line.startswith("A: ") for line in spotted(f"A: {text}"))
