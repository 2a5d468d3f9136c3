"""Made-up sittings for a history."""

import uuid
from contextlib import suppress
from itertools import count
from pathlib import Path

from carl_kiosk.core.facts import Source
from carl_kiosk.history.entries import Entry, Opening
from carl_kiosk.history.moment import Moment
from carl_kiosk.history.records import Case, Claim, Finding

#: 2027-01-15T08:00:00 in UTC.
WALL_S = 1_800_000_000.0


def case(question, text="It is so.", **claim):
    return Case(Claim(question, **claim), Finding("answer", text), (Source("Almanac"),))


def sitting(*contents, boot="first", uptime_s=1000.0, wall_s=WALL_S, carl="kitchen", step_s=1):
    """The entries of one sitting, `step_s` apart. A text stands for a question."""
    opening = Opening(uuid.uuid4().hex, carl, "table", Moment(boot, uptime_s, wall_s))
    return [
        Entry(
            opening,
            n,
            Moment(boot, uptime_s + n * step_s, wall_s and wall_s + n * step_s),
            case(content) if isinstance(content, str) else content,
        )
        for n, content in zip(count(1), contents)
    ]


def questions(history, query=""):
    return [story.case.claim.question for story in history.facts(query)]


def all_bytes(folder):
    found = []
    for path in filter(Path.is_file, folder.rglob("*")):
        # A Carl that is running may delete a file at any moment.
        with suppress(FileNotFoundError):
            found.append(path.read_bytes())
    return b"".join(found).lower()


def written(folder):
    """The names of the files that hold anything. A note of an erasure is empty."""
    return [path.name for path in folder.rglob("*") if path.is_file() and path.stat().st_size]
