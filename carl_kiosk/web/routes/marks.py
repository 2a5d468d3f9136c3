"""Marking a banner wrong, wherever it is shown, and undoing that."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice

from flask import Blueprint, abort, request

from carl_kiosk.config.vetoes import read_vetoes, vetoes_trouble
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.vetoes import Marking, Showing, Vetoes
from carl_kiosk.modes.assist.timeline import ENTRIES
from carl_kiosk.web.exchange import site
from carl_kiosk.web.routes.banners import amend, held
from carl_kiosk.web.story import Json

routes = Blueprint("marks", __name__, url_prefix="/page")

#: How far back the history is read for the words of a mark, which holds none itself.
_FACTS_SEARCHED = 2_000
#: Stands for all the marks that have no marking.
_UNLISTED = "unlisted"


@routes.route("/banners/<story_id>/wrong", methods=["POST", "DELETE"])
def banner(story_id: str) -> Json:
    _mark(held(story_id).showing)
    return held(story_id).as_json()


@routes.route("/history/<int:fact_id>/wrong", methods=["POST", "DELETE"])
def fact(fact_id: int) -> Json:
    story = site().history().fact(fact_id) or abort(404)
    _mark(story.case.showing if story.case.finding.text else None)
    return {}


@routes.get("/marks")
def show() -> Json:
    vetoes = read_vetoes(site().state_dir)
    texts = _texts() if vetoes.markings else {}
    marks: list[Json] = [
        {"id": _id(each), "at": each.at, "text": texts.get(each.marks)} for each in vetoes.markings
    ]
    if _unlisted(vetoes):
        marks.append({"id": _UNLISTED, "at": None, "text": None})
    return {"marks": marks}


@routes.delete("/marks/<marking_id>")
def undo(marking_id: str) -> Json:
    def undone(vetoes: Vetoes) -> Vetoes:
        marks = {_id(each): each.marks for each in vetoes.markings} | {_UNLISTED: _unlisted(vetoes)}
        return vetoes.without(marks.get(marking_id) or abort(404))

    _change(undone)
    return show()


def _mark(showing: Showing | None) -> None:
    if showing is None:
        abort(409, "That banner states no fact.")
    if request.method == "DELETE":
        _change(lambda vetoes: vetoes.without(showing.known_by | showing.marks))
    else:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        _change(lambda vetoes: vetoes.with_marked(showing, now))


def _change(change: Callable[[Vetoes], Vetoes]) -> None:
    # Saving would pass for the owner's having blocked the words again.
    if trouble := vetoes_trouble(site().state_dir):
        abort(409, trouble)
    amend(change)


def _texts() -> dict[frozenset[str], str]:
    shown = [story.showing for story in site().feed.stories(ENTRIES)]
    with suppress(Fault):
        shown += (story.case.showing for story in islice(site().history().facts(), _FACTS_SEARCHED))
    return {each.marks: each.headline for each in reversed(shown) if each and each.text}


def _id(marking: Marking) -> str:
    return "-".join(sorted(marking.marks))


def _unlisted(vetoes: Vetoes) -> frozenset[str]:
    return vetoes.wrong.difference(*(each.marks for each in vetoes.markings))
