import threading

import pytest

from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.core.errors import Broken


def test_a_worker_that_dies_takes_the_main_loop_with_it():
    inbox = Inbox()
    inbox.spawn("doomed", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        inbox.take(5)


def test_a_worker_past_its_deadline_is_named_until_it_returns():
    inbox, entered, freed = Inbox(), threading.Event(), threading.Event()

    def hang():
        with inbox.deadline("hearing", -1):
            entered.set()
            freed.wait(5)

    worker = inbox.spawn("hear", hang)
    entered.wait(5)
    with pytest.raises(Broken, match="hearing has stopped responding"):
        inbox.take(0)
    freed.set()
    worker.join(5)
    assert inbox.take(0) == []
