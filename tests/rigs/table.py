"""The flow on a fake clock."""

from functools import cached_property

from carl_kiosk.config.catalogues import catalogues
from carl_kiosk.core import commands as c
from carl_kiosk.core import events as e
from carl_kiosk.core.facts import Outcome, Source, Spot, Verdict
from carl_kiosk.core.flow import Flow
from carl_kiosk.core.policy import Limits
from carl_kiosk.core.switch import Timers
from carl_kiosk.core.table.policy import Manners, TablePolicy
from carl_kiosk.core.talk import Utterance
from tests.rigs.talk import learned_gate, plain_gate


class Table:
    """A flow, a fake clock, and everything that the flow has asked for."""

    gate = plain_gate()

    def __init__(self, listen=True, manners=None, guide=None, captions=False, **limits):
        has_history = limits.pop("has_history", False)
        languages = limits.pop("languages", ["en"])
        speaking = limits.pop("speaking", None)
        timers = Timers(limits.pop("silence_seconds", 9e9), 7200, 600, 5)
        policy = TablePolicy(Limits(**limits), manners or Manners())
        self.flow = Flow(
            policy,
            timers,
            guide,
            listen=listen,
            captions=captions,
            has_history=has_history,
            is_appliance=True,
            catalogues=catalogues(languages),
            speaking=speaking,
        )
        self.now = 100.0
        self.commands = []
        self.send(e.Ready())

    def send(self, event):
        self.obey(self.flow.handle(event, self.now))

    def wait(self, seconds):
        self.now += seconds
        self.obey(self.flow.tick(self.now))

    def obey(self, commands):
        self.commands += commands
        for order in commands:
            if isinstance(order, c.RunGate):
                judged = e.Judged(order.request, self.gate.judge(order.talk))
                self.obey(self.flow.handle(judged, self.now))

    def all(self, kind):
        return [command for command in self.commands if isinstance(command, kind)]

    def say(self, question, answer=None, **heard):
        self.send(e.Heard(Utterance(answer or question, **heard)))
        request = self.all(c.RunSpotter)[-1]
        self.send(e.Spotted(request.request, (Spot(question, answer, request.talk.new[-1]),)))

    def claim(self, sentence, **heard):
        self.send(e.Heard(Utterance(sentence, **heard)))
        request = self.all(c.RunSpotter)[-1]
        self.send(e.Spotted(request.request, (Spot.claim(sentence, request.talk.new[-1]),)))

    def find(self, text, outcome=Outcome.ANSWER):
        self.send(e.Checked(self.check, Verdict(outcome, text, (Source("Almanac"),))))

    @property
    def check(self):
        return self.all(c.RunCheck)[-1].check.id

    @property
    def scene(self):
        return self.flow.scene(self.now)

    @property
    def outcomes(self):
        return [report.verdict.outcome for report in self.all(c.ReportVerdict)]


class LearnedTable(Table):
    """With the gate's real model."""

    @cached_property
    def gate(self):
        return learned_gate()
