import threading
import time

import pytest

from carl_kiosk.core.errors import Broken, Fault
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.sources import Sources
from carl_kiosk.net.outage import Cause, Outage

CHECK = Query(("Mars",), ("moons",), "How many moons does Mars have?")


class Source:
    def __init__(self, found, first=lambda: None):
        self.found, self.first, self.asked = found, first, 0

    def search(self, query):
        self.asked += 1
        self.first()
        if isinstance(self.found, Exception):
            raise self.found
        return self.found


class Speller(Source):
    def names_like(self, name):
        return self.found


@pytest.fixture
def hang():
    over = threading.Event()
    yield lambda: over.wait(30)
    over.set()


def test_all_are_asked_at_once_and_answer_in_their_order():
    together = threading.Barrier(3, timeout=10)
    a, b, c = (Source([name], together.wait) for name in "abc")
    assert Sources([a, b], [c], online_seconds=10).search(CHECK) == [["a"], ["b"], ["c"]]


def test_a_look_up_of_a_name_stays_on_the_device():
    online = Speller(["far"])
    sources = Sources([Speller(["a", "b", "c"]), Source([]), Speller(["x", "a"])], [online])
    assert len(sources.search(Query(("Mars",), ()))) == 3
    assert sources.names_like("Marz") == ["a", "x", "b", "c"]
    assert not online.asked


def test_the_networks_deadline_drops_and_rests_only_an_online_source(hang):
    slow, stuck = Source(["a"], lambda: time.sleep(0.1)), Source(["b"], hang)
    sources = Sources([slow], [stuck], online_seconds=0.02)
    assert [sources.search(CHECK) for _ in range(3)] == [[["a"]]] * 3
    assert stuck.asked == 1


def test_threads_do_not_pile_up_behind_a_disk_that_hangs(hang, monkeypatch):
    monkeypatch.setattr("carl_kiosk.knowledge.sources._OVERDUE_REST_SECONDS", 0)
    stuck = Source([], hang)
    sources = Sources([stuck], device_seconds=0.01)
    for _ in range(20):
        with pytest.raises(Fault, match="no answer"):
            sources.search(CHECK)
    assert 1 <= stuck.asked <= 4


def test_a_service_is_left_alone_for_as_long_as_it_asks(monkeypatch):
    limited = Source(Outage("Wikipedia", Cause.MINUTE_QUOTA, 600))
    sources = Sources([Source(["a"])], [limited], online_seconds=10)
    sources.search(CHECK)
    limited.found, now = ["b"], time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: now() + 500)
    assert sources.search(CHECK) == [["a"]]
    monkeypatch.setattr(time, "monotonic", lambda: now() + 601)
    assert sources.search(CHECK) == [["a"], ["b"]]


def test_a_fault_is_raised_only_if_nothing_works_and_broken_always():
    away = Source(Fault("The disk is away."))
    assert Sources([away, Source([])]).search(CHECK) == [[]]
    with pytest.raises(Fault, match="away"):
        Sources([away]).search(CHECK)
    with pytest.raises(Broken):
        Sources([Source(["a"]), Source(Broken("Damaged."))]).search(CHECK)
