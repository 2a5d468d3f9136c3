import os
import platform
import subprocess
import sys
import threading
import weakref
from types import SimpleNamespace

import pytest

from benchmarks.soak.vitals import vitals
from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.app.loop.worker_startup import WorkerStartup
from carl_kiosk.app.loop.workers import Workers
from carl_kiosk.core.commands import RunCheck, RunSpotter
from carl_kiosk.core.events import Ready
from carl_kiosk.core.facts import Outcome, Talk, Verdict
from carl_kiosk.providers.failover import Standby


class Models:
    """Slow to load, and in a cycle, as engines are."""

    def __init__(self, held):
        self.begun, self.may_finish, self.itself = threading.Event(), threading.Event(), self
        held.add(self)

    def load(self):
        self.begun.set()
        self.may_finish.wait(10)
        return []


def checking(work):
    checker = SimpleNamespace(check=lambda *_: work() or Verdict(Outcome.SKIP))
    Workers(None, None, checker, Inbox()).obey(RunCheck(SimpleNamespace(id=1, fact=None)))


def spotting(work):
    Workers(None, SimpleNamespace(spot=lambda *_: work()), None, Inbox()).obey(
        RunSpotter(1, Talk(()))
    )


def started(start_workers):
    inbox = Inbox()
    WorkerStartup(start_workers, inbox, endures=())
    return any(Ready() in inbox.take(1) for _ in range(20))


@pytest.mark.parametrize(
    "begin",
    [
        lambda load: WorkerStartup(load, Inbox(), endures=()),
        lambda load: checking(Standby(load)),
        checking,
        spotting,
    ],
    ids=["startup", "standby", "check", "spot"],
)
def test_models_that_were_still_loading_or_at_work_are_gone_before_the_next_are_loaded(begin):
    held, counts = weakref.WeakSet(), []
    old = Models(held)
    begin(old.load)
    assert old.begun.wait(10)
    threading.Timer(0.3, old.may_finish.set).start()
    del old
    assert started(lambda: counts.append(len(held)) or [])
    assert counts == [0]


def test_settings_that_are_replaced_while_they_wait_load_nothing():
    first, loads = Models(set()), []
    WorkerStartup(first.load, Inbox(), endures=())
    assert first.begun.wait(10)
    WorkerStartup(lambda: loads.append("second") or [], Inbox(), endures=()).close()
    first.may_finish.set()
    assert started(lambda: loads.append("third") or [])
    assert loads == ["third"]


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is glibc that hoards")
def test_the_memory_of_the_old_models_goes_back_to_the_system():
    # What is still in use lies among what is freed, so the heap cannot just shrink.
    pieces = [os.urandom(50_000) for _ in range(3000)]
    del pieces[1::3], pieces[::2]
    before = vitals(os.getpid()).mb
    assert started(list)
    assert vitals(os.getpid()).mb < before - 50


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is glibc that hoards")
def test_no_thread_keeps_a_heap_of_its_own():
    program = """
import ctypes, threading
from carl_kiosk.models.memory import keep_one_heap

keep_one_heap()
(thread := threading.Thread(target=bytearray, args=[50_000])).start()
thread.join()
ctypes.CDLL(None).malloc_stats()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert done.stderr.count(b"Arena") == 1
