import os
import platform
import subprocess
import sys
import threading
import weakref

import pytest

from benchmarks.soak.vitals import vitals
from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.app.loop.worker_startup import WorkerStartup
from carl_kiosk.core.events import Ready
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


def hired(start_workers):
    inbox = Inbox()
    WorkerStartup(start_workers, inbox, endures=())
    return any(Ready() in inbox.take(1) for _ in range(20))


@pytest.mark.parametrize(
    "begin",
    [
        lambda load: WorkerStartup(load, Inbox(), endures=()),
        lambda load: threading.Thread(target=Standby(load)).start(),
    ],
    ids=["crew", "standby"],
)
def test_models_that_were_still_loading_are_gone_before_the_next_are_loaded(begin):
    held, counts = weakref.WeakSet(), []
    old = Models(held)
    begin(old.load)
    assert old.begun.wait(10)
    threading.Timer(0.3, old.may_finish.set).start()
    del old
    assert hired(lambda: counts.append(len(held)) or [])
    assert counts == [0]


def test_settings_that_are_replaced_while_they_wait_load_nothing():
    first, loads = Models(set()), []
    WorkerStartup(first.load, Inbox(), endures=())
    assert first.begun.wait(10)
    WorkerStartup(lambda: loads.append("second") or [], Inbox(), endures=()).close()
    first.may_finish.set()
    assert hired(lambda: loads.append("third") or [])
    assert loads == ["third"]


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is glibc that hoards")
def test_the_memory_of_the_old_models_goes_back_to_the_system():
    # What is still in use lies among what is freed, so the heap cannot just shrink.
    pieces = [os.urandom(50_000) for _ in range(3000)]
    del pieces[1::3], pieces[::2]
    before = vitals(os.getpid()).mb
    assert hired(list)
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
