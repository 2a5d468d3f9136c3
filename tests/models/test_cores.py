import os

import pytest

from carl_kiosk.models.cores import usable_threads
from tests.rigs.carl import carl


@pytest.mark.parametrize(("cores", "threads"), [({3}, 1), ({0, 1}, 2), (set(range(16)), 4)])
def test_threads_follow_the_cores_that_carl_may_use(monkeypatch, cores, threads):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: cores, raising=False)
    assert usable_threads() == threads


def test_a_models_threads_never_spin_while_they_wait(monkeypatch):
    monkeypatch.delenv("OMP_WAIT_POLICY", raising=False)
    done = carl("ask", "--offline", "Who wrote Dracula?", env={"OMP_DISPLAY_ENV": "verbose"})
    assert "GOMP_SPINCOUNT = '0'" in done.stderr
