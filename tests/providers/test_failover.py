from unittest.mock import Mock

import pytest

from carl_kiosk.audio.speech import Speech
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.events import Faulted, Impact, Mended, Sending
from carl_kiosk.core.scene import Leaving
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.net.retry import Backoff
from carl_kiosk.providers.failover import Failover, FailoverHearer, Standby


class Banners:
    """A service that fails as told, and a clock that moves only when someone waits."""

    def __init__(self, *, auto, patience_seconds=1.0):
        self.now, self.tries, self.events = 0.0, 0, []
        self.failures, self.seconds_to_fail, self.cancelled = [], 0.0, False
        self.failover = Failover(
            "check",
            "cloud",
            (lambda: "local") if auto else None,
            leaving=Leaving.TEXT,
            post=self.events.append,
            patience_seconds=patience_seconds,
            now=lambda: self.now,
        )

    def wait(self, seconds):
        self.now += seconds
        return self.cancelled

    def is_set(self):
        return self.cancelled

    def work(self, engine):
        if engine == "cloud":
            self.tries += 1
            if self.failures:
                self.now += self.seconds_to_fail
                raise self.failures.pop(0)
        return [engine]

    def run(self):
        return list(self.failover.run(self.work, self))

    @property
    def faults(self):
        return [event for event in self.events if isinstance(event, Faulted)]


def outages(cause, count=100, retry_seconds=None):
    return [Outage("Gemini", cause, retry_seconds) for _ in range(count)]


def test_a_blip_is_tried_again_without_a_word():
    stage = Banners(auto=True)
    stage.failures = outages(Cause.BUSY, 1)
    assert (stage.run(), stage.faults) == (["cloud"], [])


def test_auto_hands_the_work_to_local_within_a_second_and_returns_when_the_service_does():
    stage = Banners(auto=True)
    stage.failures = outages(Cause.NETWORK)
    assert stage.run() == ["local"]
    assert stage.now <= 1
    assert [fault.impact for fault in stage.faults] == [Impact.WORKED_AROUND]
    assert stage.events[-1] == Sending("check", Leaving.NOTHING)
    stage.failures = []
    stage.wait(30)
    assert stage.run() == ["cloud"]
    assert stage.events[-2:] == [Sending("check", Leaving.TEXT), Mended("check")]


def test_the_service_is_left_alone_for_as_long_as_it_asks():
    stage = Banners(auto=True)
    stage.failures = outages(Cause.MINUTE_QUOTA, 1, retry_seconds=34)
    assert stage.run() == ["local"]
    stage.wait(30)
    assert (stage.run(), stage.tries) == (["local"], 1)
    stage.wait(4)
    assert stage.run() == ["cloud"]


def test_a_service_that_is_slow_to_fail_does_not_delay_every_utterance():
    stage = Banners(auto=True)
    stage.failures, stage.seconds_to_fail = outages(Cause.BUSY), 5
    for _ in range(4):
        assert stage.run() == ["local"]
        stage.wait(3)
    assert stage.tries == 1


def test_a_named_engine_is_waited_for_and_never_replaced():
    stage = Banners(auto=False, patience_seconds=20)
    stage.failures = outages(Cause.NETWORK, 6)
    assert stage.run() == ["cloud"]
    assert stage.faults[0].impact is Impact.BLOCKING
    stage.failures = outages(Cause.BAD_KEY)
    for _ in range(2):
        with pytest.raises(Outage, match="refused the key"):
            stage.run()
    assert stage.tries == 8


def test_cancelled_work_is_not_sent():
    stage = Banners(auto=True)
    stage.cancelled = True
    assert (stage.run(), stage.tries) == ([], 0)


def test_back_off_doubles_with_jitter_up_to_its_ceiling():
    backoff = Backoff()
    waits = [backoff.after(outage, 4) for outage in outages(Cause.BUSY, 12)]
    assert waits[0] < waits[1] < waits[2] < 1.1
    assert all(2 < wait <= 4 for wait in waits[4:])
    assert len(set(waits)) == len(waits)


def test_every_cause_has_a_sentence_of_its_own():
    assert len({str(Outage("Gemini", cause)) for cause in Cause}) == len(Cause.__members__)


def test_a_standby_is_loaded_once_and_only_when_needed():
    loads = []

    def load():
        loads.append(None)
        if len(loads) == 1:
            raise Mistake("No model.")
        return "engine"

    standby = Standby(load)
    assert not loads
    with pytest.raises(Fault, match="No model"):
        standby()
    assert (standby(), standby(), len(loads)) == ("engine", "engine", 2)


def test_a_rest_reaches_a_stand_in_that_has_heard_and_loads_none_that_has_not():
    cloud, local = Mock(), Mock()
    cloud.hear.side_effect = Outage("Gemini", Cause.SLOW)
    local.hear.return_value = ["words"]
    load = Mock(return_value=local)
    hearer = FailoverHearer(
        Failover("hear", cloud, load, leaving=Leaving.SOUND, post=Mock(), patience_seconds=0)
    )
    hearer.rest()
    assert not load.called
    assert list(hearer.hear(Speech(0))) == ["words"]
    hearer.rest()
    assert (cloud.rest.call_count, local.rest.call_count) == (2, 1)
