"""The routes that scripts rely on. `/api/history` is with the rest of the history."""

import secrets
import time
from collections.abc import Iterator

from flask import Blueprint, Response, abort
from werkzeug.exceptions import GatewayTimeout

from carl_kiosk.core.commands import ConfirmErasure, ReportVerdict
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.events import Heard, Listen
from carl_kiosk.core.facts import Outcome
from carl_kiosk.core.scene import State
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.web import streams
from carl_kiosk.web.exchange import (
    Unconfirmed,
    body,
    is_confirmed,
    needs,
    site,
    text_field,
    waiting,
)
from carl_kiosk.web.feed import News, Reader
from carl_kiosk.web.pairings import Scope
from carl_kiosk.web.story import Json, Story

routes = Blueprint("public", __name__)

_LONGEST_QUESTION = 2_000
#: Beyond the time after which the kiosk itself gives a question up.
_GRACE_SECONDS = 10.0
_SWITCH_SECONDS = 3.0
_POLL_SECONDS = 0.02


@routes.get("/api/state")
@needs(Scope.READ)
def state() -> Json:
    return site().state()


@routes.get("/api/events")
@needs(Scope.READ)
def events() -> Response:
    def tell(news: News | None) -> Iterator[str]:
        if news and news.event:
            yield streams.event(news.event)

    return streams.stream(tell, every_seconds=1.0)


@routes.post("/api/ask")
@needs(Scope.SCRIPT)
def ask() -> Json:
    return _ask(may_erase=True)


@routes.post("/page/ask")
def ask_with_care() -> Json:
    """Nobody expects a box for questions to delete anything."""
    return _ask(may_erase=is_confirmed())


def _ask(*, may_erase: bool) -> Json:
    from carl_kiosk.hear.language import labelled

    typed = text_field("text", _LONGEST_QUESTION)
    if not (text := "".join(filter(str.isprintable, " ".join(typed.split())))):
        raise Mistake("Give a question or a claim to check.")
    bridge, ticket = site().bridge, secrets.token_hex(8)
    question = Utterance(text, audience=Audience.CARL, ticket=ticket, may_erase=may_erase)
    with waiting():
        question = labelled(question, bridge.settings.carl.languages)
        _refuse_while_starting()
        with site().feed.reading() as reader:
            bridge.post(Heard(question))
            return _reply(reader, ticket).as_json()


@routes.post("/api/listening")
@needs(Scope.SCRIPT)
def listening() -> Json:
    if not isinstance(wanted := body().get("listening"), bool):
        raise Mistake('The body needs "listening", as true or false.')
    switch(on=wanted)
    return site().state()


def switch(*, on: bool) -> None:
    bridge = site().bridge
    if on:
        _refuse_while_starting()
    # A stop is never refused: a Carl that is starting may be about to listen.
    deadline, told = time.monotonic() + _SWITCH_SECONDS, None
    while time.monotonic() < deadline:
        # New settings may bring a new inbox, and what was left in the old one is lost.
        if told is not bridge.inbox:
            told = bridge.inbox
            told.post(Listen(on))
        time.sleep(_POLL_SECONDS)
        if bridge.scene.state is (State.LISTENING if on else State.PAUSED):
            return
    if on:
        abort(409, bridge.scene.notice or "Carl cannot listen at the moment.")


def _refuse_while_starting() -> None:
    if site().bridge.scene.state is State.STARTING:
        raise Fault("Carl is still starting: try again in a moment.")


def _reply(reader: Reader, ticket: str) -> Story:
    bridge = site().bridge
    deadline = time.monotonic() + bridge.settings.carl.stale_seconds + _GRACE_SECONDS
    inbox, was_dropped = bridge.inbox, False
    while time.monotonic() < deadline:
        match reader.next(0.5):
            case News(story=Story() as story) if _bears(story.report.utterance, ticket):
                return story
            case News(ReportVerdict(fact, verdict)) if _bears(fact.utterance, ticket):
                # If there is to be a banner all the same, it is the next news.
                was_dropped = verdict.outcome is Outcome.DROPPED
            case News(ConfirmErasure() as order) if order.ticket == ticket:
                span = "this whole sitting" if order.everything else "the last five minutes"
                raise Unconfirmed(f"Carl would erase {span}, from the history too.")
            case None if was_dropped or reader.is_dropped or bridge.inbox is not inbox:
                abort(409, "Carl was stopped before it could reply: ask again.")
    raise GatewayTimeout("Carl did not reply in time.")


def _bears(utterance: Utterance | None, ticket: str) -> bool:
    return utterance is not None and utterance.ticket == ticket
