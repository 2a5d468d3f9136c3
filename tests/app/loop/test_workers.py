import threading

import pytest

from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.app.loop.workers import Workers
from carl_kiosk.core.commands import CancelCheck, RunCheck, RunSpotter
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import Checked, Faulted, Spotted
from carl_kiosk.core.facts import Fact, Outcome, Talk, Verdict
from carl_kiosk.core.ledger import Check
from carl_kiosk.core.talk import Utterance
from tests.rigs.talk import plain_gate


class Engine:
    """Does what the question says."""

    def __init__(self):
        self.release = threading.Event()
        self.progress = None

    def spot(self, talk, cancelled):
        raise Fault("No network.")

    def check(self, fact, progress):
        if fact.question == "block":
            self.progress = progress
            self.release.wait(10)
        if fact.question.startswith("crash"):
            raise KeyError(fact.question)
        return Verdict(Outcome.SKIP)


def check(number, question):
    return Check(number, Fact(number, question, None, Utterance(question)))


def until(inbox, kind):
    events = []
    while not (events and isinstance(events[-1], kind)):
        events += inbox.take(5) or pytest.fail("nothing came")
    return events


def test_the_next_check_does_not_wait_for_a_cancelled_one():
    engine, inbox = Engine(), Inbox()
    workers = Workers(plain_gate(), engine, engine, inbox)
    blocked = check(1, "block")
    for command in (RunCheck(blocked), CancelCheck(blocked), RunCheck(check(2, "quick"))):
        workers.obey(command)
    assert until(inbox, Checked) == [Checked(2, Verdict(Outcome.SKIP))]
    engine.release.set()
    workers.close()
    assert engine.progress.cancelled.is_set()


def test_a_failed_spotter_still_closes_its_request():
    inbox = Inbox()
    Workers(plain_gate(), Engine(), Engine(), inbox).obey(RunSpotter(1, Talk(())))
    assert until(inbox, Spotted) == [Faulted("spot", "No network."), Spotted(1, ())]


def test_a_bug_in_a_check_costs_one_fact_and_logs_no_speech(caplog):
    caplog.set_level("INFO")
    inbox = Inbox()
    Workers(plain_gate(), Engine(), Engine(), inbox).obey(
        RunCheck(check(1, "crash on private words"))
    )
    assert until(inbox, Checked)[-1].verdict.outcome is Outcome.ERROR
    assert "KeyError" in caplog.text
    assert "private words" not in caplog.text
