"""Searching, exporting and deleting the history."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice

from flask import Blueprint, Response, abort, request

from carl_kiosk.config.keeping import kept
from carl_kiosk.core.commands import Erase
from carl_kiosk.core.errors import Mistake
from carl_kiosk.history import FORMATS, export
from carl_kiosk.history.report import report
from carl_kiosk.modes.registry import rated_claims
from carl_kiosk.web.exchange import needs, site
from carl_kiosk.web.pairings import Scope
from carl_kiosk.web.story import Json

routes = Blueprint("history", __name__)

_PAGE = 50
_DEBATES = 10
_FORGETTING_SECONDS = 3.0


@routes.get("/api/history")
@needs(Scope.SCRIPT)
def search() -> Json:
    limit = _number("limit")
    page = (
        site()
        .history()
        .page(
            request.args.get("q", ""),
            before=_number("before"),
            limit=_PAGE if limit is None else limit,
        )
    )
    return {"keep": kept(site().bridge.settings), **page.as_json()}


@routes.get("/page/history/debates")
def debates() -> Json:
    """The latest in which anything was claimed, newest first."""
    history = site().history()
    held = (each for each in history.sittings() if each.facts and rated_claims(each.mode))
    reports = ((each, report(history, each)) for each in held)
    return {
        "debates": [
            asdict(sitting) | {"report": asdict(made), "lines": made.lines()}
            for sitting, made in islice(reports, _DEBATES)
        ]
    }


@routes.get("/page/history/export")
def save() -> Response:
    name = request.args.get("format", "markdown")
    pieces = export(site().history(), name, request.args.get("q", ""))
    saved_as = f'attachment; filename="carl-history{FORMATS[name].suffix}"'
    return Response(
        (piece.encode(errors="replace") for piece in pieces),
        content_type=FORMATS[name].media_type,
        headers={"Content-Disposition": saved_as},
    )


@routes.delete("/page/history/<int:fact_id>")
def delete(fact_id: int) -> Json:
    with _until_forgotten():
        if not site().history().delete_fact(fact_id):
            abort(404)
    return {}


@routes.delete("/page/history")
def delete_all() -> Json:
    with _until_forgotten():
        site().history().delete_all()
    return {}


@contextmanager
def _until_forgotten() -> Iterator[None]:
    """Whoever is told that it is deleted must not then find it on the screen."""
    with site().feed.reading() as reader:
        yield
        deadline = time.monotonic() + _FORGETTING_SECONDS
        while news := reader.next(deadline - time.monotonic()):
            if isinstance(news.command, Erase):
                break


def _number(name: str) -> int | None:
    if not (text := request.args.get(name)):
        return None
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise Mistake(f"{name} must be a whole number.")
    return int(text)
