"""Assist mode's flow, on a fake clock."""

import random

import pytest

from carl_kiosk.cli.output import print_banners
from carl_kiosk.core import commands as c
from carl_kiosk.core import events as e
from carl_kiosk.core.facts import Outcome, Source, Verdict
from carl_kiosk.core.flow import Flow
from carl_kiosk.core.json_events import as_event
from carl_kiosk.core.policy import Limits
from carl_kiosk.core.suggestions import SuggestionType
from carl_kiosk.core.table.policy import Manners
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.core.vetoes import Vetoes, mark
from carl_kiosk.modes.assist.policy import AssistPolicy
from tests.rigs.table import Table


class Call(Table):
    def __init__(self, cooldown_seconds=15, own_voice=None):
        policy = AssistPolicy(Limits(linger_seconds=120), Manners(), cooldown_seconds, own_voice)
        self.flow = Flow(policy, listen=True)
        self.now, self.commands = 100.0, []
        self.send(e.Ready())

    def hear(self, *texts, **heard):
        for text in texts:
            self.send(e.Heard(Utterance(text, **heard)))

    def card(self, text="It is $40 a seat.", kind=SuggestionType.ANSWER):
        verdict = Verdict(Outcome.ANSWER, text, (Source("Prices, p. 2"),), type=kind)
        self.send(e.Checked(self.check, verdict))

    def silence(self, engine="local"):
        self.send(e.Checked(self.check, Verdict(Outcome.SKIP, engine=engine)))

    @property
    def asked(self):
        return [run.check.fact.question for run in self.all(c.RunCheck)]


def test_only_final_utterances_of_two_words_are_requests_and_nothing_is_spotted():
    call = Call()
    call.hear("How much is", final=False)
    call.hear("Hello.", "Hm ... !", "", "How much?")
    assert call.asked == ["How much?"]
    assert not call.all(c.RunSpotter)


@pytest.mark.parametrize(("own_voice", "speaker"), [("ann", "Ann"), ("Channel 2", "Me")])
def test_the_owners_speech_is_context_only(own_voice, speaker):
    call = Call(own_voice=own_voice)
    call.hear("What do you need?", speaker=speaker)
    call.hear("What does it cost?", channel=1)
    (run,) = call.all(c.RunCheck)
    assert [turn.is_own for turn in run.check.fact.context] == [True, False]


def test_a_request_carries_the_last_twenty_turns():
    call = Call(own_voice="A")
    call.hear(*(f"Turn {n}" for n in range(600)), speaker="A")
    call.hear("And now?")
    context = call.all(c.RunCheck)[0].check.fact.context
    assert [turn.text for turn in context] == [*(f"Turn {n}" for n in range(581, 600)), "And now?"]
    assert len(call.scene.timeline) == 30


def test_what_was_refused_goes_with_no_later_request():
    call = Call()
    call.hear("I want to kill myself.", "Carl, how high is the bridge?")
    call.wait(601)
    call.hear("What does it cost?")
    assert [turn.text for turn in call.all(c.RunCheck)[0].check.fact.context] == call.asked


def test_a_card_starts_the_cooldown_and_the_newest_question_waits_for_its_end():
    call = Call()
    call.hear("How much is it?")
    call.card()
    call.wait(9)
    call.hear("Is there a trial?", "Is there a discount?", "Just wondering.")
    call.wait(5.9)
    assert len(call.asked) == 1
    call.wait(0.2)
    assert call.asked[1:] == ["Is there a discount?"]


def test_a_question_that_the_talk_has_left_behind_gets_no_card():
    call = Call(own_voice="A")
    call.hear("How much is it?")
    call.card()
    call.hear("Is there a trial?")
    call.hear("Yes, for a month.", speaker="A")
    call.wait(16)
    assert len(call.asked) == 1
    assert call.flow.is_settled


def test_a_silence_starts_no_cooldown_though_a_models_small_talk_is_paced():
    call = Call()
    call.hear("Good morning all.")
    call.silence("gemini")
    call.hear("Lovely weather today.")
    assert len(call.asked) == 1
    call.hear("How much is it?")
    assert call.asked[1:] == ["How much is it?"]


def test_whoever_asks_carl_skips_the_cooldown_and_gets_a_reply():
    call = Call()
    call.hear("How much is it?")
    call.card()
    call.hear("Discounts", audience=Audience.CARL)
    call.silence()
    assert call.scene.banner.text == "I don't know that one."


@pytest.mark.parametrize("seed", range(10))
def test_requests_never_overlap_or_come_within_the_cooldown(seed):
    dice, call = random.Random(seed), Call()
    running, card_at = False, -99
    for step in range(300):
        seen, roll = len(call.commands), dice.random()
        if roll < 0.4:
            call.hear(f"Words {step}{dice.choice('.?')}")
        elif roll < 0.6 and running:
            call.card(f"Card {step}.") if roll < 0.5 else call.silence("gemini")
        else:
            call.wait(dice.uniform(0, 6))
        for command in call.commands[seen:]:
            match command:
                case c.RunCheck():
                    assert not running
                    assert call.now - card_at >= 15
                    running = True
                case c.CancelCheck():
                    running = False
                case c.ReportBanner():
                    card_at, running = call.now, False
                case c.ReportVerdict(_, verdict) if verdict.outcome is Outcome.SKIP:
                    running = False
    assert len(call.asked) > 5


def test_the_newest_card_is_large_for_long_and_then_joins_the_timeline(capsys):
    call = Call()
    call.hear("That is too dear.")
    call.card("Offer a trial.", SuggestionType.OBJECTION)
    call.wait(60)
    assert call.scene.banner.type is SuggestionType.OBJECTION
    assert [turn.text for turn in call.scene.timeline] == ["That is too dear."]
    call.wait(90)
    assert call.scene.banner is None
    assert call.scene.timeline[-1].type is SuggestionType.OBJECTION
    (report,) = call.all(c.ReportBanner)
    assert as_event(report, None).items() >= {"kind": "suggestion", "type": "objection"}.items()
    print_banners(report, None)
    assert capsys.readouterr().out == "Objection: Offer a trial.\n    Based on: Prices, p. 2\n"


def test_a_double_tap_forgets_the_timeline_and_the_context():
    call = Call()
    call.hear("How much is it?")
    call.card()
    call.send(e.Pressed())
    call.wait(0.2)
    call.send(e.Pressed())
    assert call.all(c.Erase)
    assert call.scene.timeline == ()
    call.hear("What now?")
    assert len(call.all(c.RunCheck)[-1].check.fact.context) == 1


def test_the_owners_vetoes_hold():
    call = Call()
    call.send(e.Vetoed(Vetoes(frozenset({mark("It is $40 a seat.")}), ("Rex",))))
    call.hear("Where is Rex?", "How much is it?")
    call.card()
    assert call.asked == ["How much is it?"]
    assert not call.all(c.ReportBanner)


def test_a_card_marked_wrong_does_not_stay_in_the_timeline():
    call = Call()
    call.hear("How much is it?")
    call.card("It is free.")
    call.send(e.Vetoed(Vetoes(frozenset({mark("It is free.")}))))
    call.send(e.Dismissed())
    assert [turn.text for turn in call.scene.timeline] == ["How much is it?"]
