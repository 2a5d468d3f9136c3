"""When a sitting is old enough to go, whatever the clock says.

Each Carl keeps count of its own age. That grows by its running time, which cannot be wrong, and by
the time that it was switched off, as far as the calendar can be trusted.
"""

from dataclasses import asdict

from carl_kiosk.history.database import Session
from carl_kiosk.history.moment import Moment

DAY_S = 86_400
#: A longer gap may be a wrong clock, and counts as this much.
_LONGEST_GAP_S = 7 * DAY_S


def advance_age(session: Session, carl: str, now: Moment) -> float:
    session.insert("carls", {"id": carl, "age_s": 0, **asdict(now)})
    [row] = session.rows("SELECT age_s, boot, uptime_s, wall_s FROM carls WHERE id = ?", carl)
    age_s: float = row.pop("age_s")
    then = Moment(**row)
    if now.boot == then.boot and now.uptime_s <= then.uptime_s:
        return age_s
    passed_s = _passed_s(then, now)
    # While the clock is unset the last date is carried on, so that the gap counts once it is set.
    wall_s = now.wall_s or (then.wall_s and then.wall_s + passed_s)
    update = "UPDATE carls SET age_s = ?, boot = ?, uptime_s = ?, wall_s = ? WHERE id = ?"
    session.run(update, age_s + passed_s, now.boot, now.uptime_s, wall_s, carl)
    return age_s + passed_s


def expire(session: Session, carl: str, days: float, now: Moment) -> list[str]:
    """Delete this Carl's sittings that are older than `days`, and return their tokens."""
    if session.value("SELECT 1 FROM carls WHERE id = ?", carl) is None:
        return []
    period_s = days * DAY_S
    born_before_s = advance_age(session, carl, now) - period_s
    old, span = "DELETE FROM sittings WHERE carl = ? AND carl_age_s < ?", []
    if now.wall_s is not None:
        # A clock that was wrong and is right again has added age, which the dates now refute.
        old += " AND (wall_s IS NULL OR wall_s NOT BETWEEN ? AND ?)"
        span = [now.wall_s - period_s, now.wall_s]
    return [
        row["token"] for row in session.rows(f"{old} RETURNING token", carl, born_before_s, *span)
    ]


def _passed_s(then: Moment, now: Moment) -> float:
    running_s = now.running_since(then)
    if now.wall_s is None or then.wall_s is None:
        return running_s
    return max(running_s, min(now.wall_s - then.wall_s, _LONGEST_GAP_S))
