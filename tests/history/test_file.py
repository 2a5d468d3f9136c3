"""What is true of the bytes on the card."""

import os
import random
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from carl_kiosk.history import History
from carl_kiosk.history.entries import Said
from carl_kiosk.history.erasure import Erasure
from carl_kiosk.history.moment import Moment
from tests.rigs.history import all_bytes, case, questions, sitting, written

#: Each line on stdin forks a writer, which prints its pid and then each fact that it commits.
WRITERS = """
import itertools, os, sys
from pathlib import Path
from carl_kiosk.history import History
from tests.rigs.history import sitting, written

for line in sys.stdin:
    if os.fork() == 0:
        print(os.getpid(), flush=True)
        for n in itertools.count():
            History(Path(sys.argv[1])).write(sitting(f"r{line.strip()}n{n}"))
            os.write(1, f"r{line.strip()}n{n}\\n".encode())
    os.wait()
    print("dead", flush=True)
"""


def test_reading_and_deleting_make_no_file_and_writing_makes_a_private_one(tmp_path):
    history = History(tmp_path / "a state?#")
    assert history.page().facts == ()
    history.delete_all()
    assert written(tmp_path) == []
    history.write(sitting("One?"))
    assert history.file.path.stat().st_mode & 0o777 == 0o600


def test_a_delete_leaves_no_trace(tmp_path):
    history, chance = History(tmp_path), random.Random(1)

    def talk(mark):
        # Enough, in no order, to split the index's pages many times.
        words = [f"{chance.getrandbits(40):x}{mark}" for _ in range(3000)]
        facts = [case(" ".join(words[n::100]), mark) for n in range(100)]
        return [Said(mark, mark), *facts]

    marks = ["zqfact", "zqsitting", "zqerased", "zqexpired", "zqall"]
    history.write(sitting(*talk("zqexpired"), boot="before"))
    history.write(sitting(*talk("zqall"), case("zqfact " * 2000), uptime_s=900_000))
    history.write(sitting(*talk("zqsitting"), uptime_s=901_000))
    history.write(sitting(*talk("zqerased"), uptime_s=902_000))
    now = Moment("first", 902_200, None)
    deletes = [
        lambda: history.delete_fact(history.page("zqfact").facts[0].id),
        lambda: history.delete_sitting(history.page("zqsitting").facts[0].sitting),
        lambda: history.erase(Erasure(300, now)),
        lambda: history.expire(5, now),
        history.delete_all,
    ]
    for mark, delete in zip(marks, deletes, strict=True):
        assert mark.encode() in all_bytes(tmp_path)
        delete()
        assert mark.encode() not in all_bytes(tmp_path)


def test_deleting_all_takes_damaged_files_too(tmp_path):
    for name in ("history.sqlite", "history.damaged-1.sqlite"):
        (tmp_path / name).write_text("a secret, in a ruin" * 100)
    History(tmp_path).delete_all()
    assert written(tmp_path) == []


def test_a_damaged_file_expires_too(tmp_path):
    ruin = tmp_path / "history.damaged-1.sqlite"
    ruin.write_text("a secret, in a ruin")
    later = Moment("first", 0, time.time() + 6 * 86_400)
    for days, now in ((7, later), (0, later), (5, Moment("first", 0, None))):
        History(tmp_path).expire(days, now)
        assert ruin.exists()
    History(tmp_path).expire(5, later)
    assert not ruin.exists()


def test_a_value_that_cannot_be_stored_is_not_taken_for_damage(tmp_path):
    """The recorder would set the whole history aside, and the next "forget that" destroy it."""
    with pytest.raises(sqlite3.ProgrammingError):
        History(tmp_path).write(sitting(Said(("A", "B"), "Hello.")))


def test_twenty_kills_lose_no_committed_fact(tmp_path):
    history, chance, committed = History(tmp_path), random.Random(1), set()
    with subprocess.Popen(
        [sys.executable, "-c", WRITERS, tmp_path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=Path(__file__).parents[2],
    ) as writers:
        lines = map(str.strip, writers.stdout)
        for round_number in range(20):
            print(round_number, file=writers.stdin, flush=True)
            pid = int(next(lines))
            committed.add(next(lines))
            time.sleep(chance.uniform(0, 0.03))
            os.kill(pid, 9)
            committed.update(iter(lines.__next__, "dead"))
            assert committed <= set(questions(history))
    history.file.check(thorough=True)
    assert len(committed) >= 20
    # No fact is there by halves.
    assert all(story.case.sources for story in history.facts())
    assert questions(history, "almanac") == questions(history)
