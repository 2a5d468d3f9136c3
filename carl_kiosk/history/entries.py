"""What is to be written to the history, and the writing of it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby

from carl_kiosk.history.database import Session
from carl_kiosk.history.moment import Moment
from carl_kiosk.history.records import Case
from carl_kiosk.history.retention import advance_age


@dataclass(frozen=True, slots=True)
class Opening:
    """The start of a sitting. Every entry carries its own, so none depends on an earlier write."""

    token: str
    carl_name: str
    mode: str
    moment: Moment


@dataclass(frozen=True, slots=True)
class Said:
    speaker: str | None
    text: str


@dataclass(frozen=True, slots=True)
class Unsaid:
    """Lines of this sitting that were entered before a check showed them to be delicate."""

    texts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Noted:
    kind: str
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Shown:
    """The banner of the case that has this entry's serial."""

    kind: str
    banner: str
    latency_s: float | None


@dataclass(frozen=True, slots=True)
class Entry:
    opening: Opening
    serial: int
    moment: Moment
    content: Said | Unsaid | Noted | Case | Shown


def write(session: Session, carl: str, entries: Sequence[Entry]) -> None:
    age_s = advance_age(session, carl, entries[-1].moment)
    for opening, group in groupby(entries, lambda entry: entry.opening):
        run = list(group)
        last = max((entry.moment for entry in run), key=lambda moment: moment.uptime_s)
        sitting = _sitting(session, carl, age_s, opening, last)
        for entry in run:
            _write(session, sitting, entry)


def unsay(session: Session, sitting: int, text: str | None) -> None:
    """Delete a line of the transcript. It may have raised several facts, and each quotes it."""
    session.run("DELETE FROM utterances WHERE sitting = ? AND text = ?", sitting, text)
    session.run("UPDATE claims SET said = NULL WHERE sitting = ? AND said = ?", sitting, text)


def _sitting(session: Session, carl: str, age_s: float, opening: Opening, last: Moment) -> int:
    start = opening.moment
    known = session.value("SELECT id FROM sittings WHERE token = ?", opening.token)
    if known is None:
        names = {"token": opening.token, "carl_name": opening.carl_name, "mode": opening.mode}
        times = {"carl_age_s": age_s, "last_uptime_s": last.uptime_s, **asdict(start)}
        known = session.add("sittings", {"carl": carl, **names, **times})
    # Only the start has a date. The latest clock gives it, since it may have been set meanwhile.
    wall_s = last.wall_s and last.wall_s - (last.uptime_s - start.uptime_s)
    update = "UPDATE sittings SET last_uptime_s = ?, wall_s = coalesce(?, wall_s) WHERE id = ?"
    session.run(f"{update} AND last_uptime_s <= ?", last.uptime_s, wall_s, known, last.uptime_s)
    return int(known)


def _write(session: Session, sitting: int, entry: Entry) -> None:
    place = {"sitting": sitting, "serial": entry.serial, "uptime_s": entry.moment.uptime_s}
    claim_id = "SELECT id FROM claims WHERE sitting = ? AND serial = ?"
    match entry.content:
        case Said() as said:
            session.insert("utterances", place | asdict(said))
        case Unsaid(texts):
            for text in texts:
                unsay(session, sitting, text)
            session.run("UPDATE meta SET needs_scrub = TRUE")
        case Noted() as noted:
            session.insert("events", place | asdict(noted))
        case Case(claim) as case:
            normal_form = None if claim.normal_form is None else json.dumps(claim.normal_form)
            if session.insert("claims", place | asdict(claim) | {"normal_form": normal_form}):
                _write_case(session, session.value(claim_id, sitting, entry.serial), case)
        case Shown(kind, banner, latency_s):
            update = "UPDATE verdicts SET kind = ?, banner = ?, latency_s = ? WHERE claim ="
            session.run(f"{update} ({claim_id})", kind, banner, latency_s, sitting, entry.serial)


def _write_case(session: Session, claim: int, case: Case) -> None:
    reasons = json.dumps(case.finding.reasons, ensure_ascii=False)
    warnings = json.dumps(case.finding.warnings, ensure_ascii=False)
    encoded = {"claim": claim, "reasons": reasons, "warnings": warnings}
    session.insert("verdicts", asdict(case.finding) | encoded)
    lists = {"sources": map(asdict, case.sources), "evidence": map(asdict, case.evidence)}
    for table, items in lists.items():
        session.insert(table, *({"claim": claim, "position": n, **i} for n, i in enumerate(items)))
    session.index(claim)
