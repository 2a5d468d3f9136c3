"""The history: whether it can be read and written, and what lies set aside."""

import os
from collections.abc import Iterator

from carl_kiosk.appliance.doctor.finding import Finding, Health
from carl_kiosk.config.keeping import history_url, kept
from carl_kiosk.config.settings import POSTGRES_URL, Keep, Settings
from carl_kiosk.core.errors import Fault
from carl_kiosk.history import History
from carl_kiosk.history.sqlite import SqliteFile

_PART = "history"
_KEPT = {
    Keep.NOTHING: "Nothing is kept",
    Keep.FACTS: "Checked facts are kept",
    Keep.TRANSCRIPT: "A transcript is kept",
}


def examine_history(settings: Settings, *, thorough: bool) -> Iterator[Finding]:
    file = SqliteFile(settings.state_dir)
    if history_url(settings):
        mend = "`carl doctor --online` tries the server."
        yield Finding(_PART, Health.OK, _kept(settings, "in PostgreSQL"), mend)
    else:
        yield _examine_file(settings, file, thorough=thorough)
    if kept(settings) is not settings.history.keep:
        text = "No transcript is kept while [screen] captions are on."
        yield Finding(_PART, Health.NOTE, text)
    for path in file.set_aside_files():
        mend = "Delete it, unless you mean to salvage it."
        yield Finding(_PART, Health.NOTE, f"A damaged history was set aside as {path}.", mend)


def examine_history_server(settings: Settings) -> Finding:
    try:
        History.open(settings).page(limit=1)
    except Fault as fault:
        return Finding(_PART, Health.FAILED, str(fault), f"Check the server, and {POSTGRES_URL}.")
    return Finding(_PART, Health.OK, "The PostgreSQL server answers.")


def _examine_file(settings: Settings, file: SqliteFile, *, thorough: bool) -> Finding:
    try:
        file.check(thorough=thorough)
    except Fault as fault:
        return Finding(_PART, Health.FAILED, str(fault))
    if file.path.exists() and not os.access(file.path, os.W_OK):
        mend = "Check its owner, and that the card is not read-only."
        return Finding(_PART, Health.FAILED, f"{file.path} cannot be written.", mend)
    return Finding(_PART, Health.OK, _kept(settings, "on this device"))


def _kept(settings: Settings, where: str) -> str:
    keep, days = kept(settings), settings.history.retention_days
    if keep is Keep.NOTHING:
        return f"{_KEPT[keep]}."
    period = f"for {days} day{'' if days == 1 else 's'}" if days else "until deleted"
    return f"{_KEPT[keep]} {where}, {period}."
