"""What every route needs of its request."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import abort, current_app, g, request
from werkzeug.exceptions import RequestEntityTooLarge

from carl_kiosk.appliance import systemd
from carl_kiosk.config.loopback import is_loopback_host
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.web.address import origin
from carl_kiosk.web.pairings import Pairing, Scope
from carl_kiosk.web.server import REACHED_AT
from carl_kiosk.web.site import Site

_View = TypeVar("_View", bound=Callable[..., object])

#: Less than a phone waits for its reply.
_TURN_SECONDS = 60


class Unconfirmed(Exception):
    """It says what the request would destroy. The page asks, and sends it again as confirmed."""


def site() -> Site:
    found: Site = current_app.extensions["carl"]
    return found


def caller() -> Pairing:
    pairing: Pairing = g.pairing
    return pairing


def is_confirmed() -> bool:
    return "confirmed" in request.args


def refuse_if_changed(text: str) -> None:
    """For an edit to a text, which says in `was` what it began from."""
    if body().get("was", text) != text and not is_confirmed():
        raise Unconfirmed("It has been changed elsewhere since you began, and that would be lost.")


def is_in_the_clear() -> bool:
    """Whether the network can read this request and its response."""
    return not (request.is_secure or is_loopback_host(request.environ[REACHED_AT]))


def own_origin(scheme: str) -> str:
    """Carl as this request named it, under either scheme: the port is the same for both."""
    named = urlsplit(f"//{request.host}")
    return origin(scheme, named.hostname or "", named.port or (443 if request.is_secure else 80))


def needs(scope: Scope | None) -> Callable[[_View], _View]:
    """Open a route to less than the owner. With None, it needs no token at all."""

    def marked(view: _View) -> _View:
        vars(view)["scope"] = scope
        return view

    return marked


def only_on_the_appliance() -> None:
    if not systemd.is_appliance():
        abort(404, "Only a Carl that the installer made can do that.")


def body() -> dict[str, Any]:
    """The request's JSON object, whatever its content type says. No body is an empty one."""
    data = request.get_data()
    # A body in chunks is cut off at the limit, without complaint.
    if len(data) == request.max_content_length:
        raise RequestEntityTooLarge
    try:
        value = json.loads(data or b"{}")
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise Mistake("The body must be a JSON object.")
    return value


def exact_field(name: str, default: str | None = None) -> str:
    value = body().get(name)
    value = default if value is None else value
    if not isinstance(value, str):
        raise Mistake(f'The body needs "{name}", as text.')
    # JSON can hold half of a surrogate pair, which nothing after this could encode.
    return value.encode(errors="replace").decode()


def text_field(name: str, longest: int, default: str | None = None) -> str:
    if len(text := exact_field(name, default)) > longest:
        raise Mistake(f"The {name} is longer than {longest:,} characters.")
    return text.strip()


def expect_file(most_bytes: int, too_large: str) -> int:
    """Let the body be a file, and return its length."""
    if not (size_bytes := request.content_length):
        raise Mistake("The file is empty, or its length was not given.")
    if size_bytes > most_bytes:
        abort(413, too_large)
    request.max_content_length = most_bytes
    return size_bytes


@contextmanager
def waiting() -> Iterator[None]:
    """Round any long wait, since each holds one of the server's threads."""
    if not site().waits.take(caller().id):
        abort(429, "Too many requests are waiting already.")
    try:
        yield
    finally:
        site().waits.give_up(caller().id)


@contextmanager
def in_turn() -> Iterator[None]:
    """Round a change that must not cross another. A restore may hold the turn for minutes."""
    if not site().saving.acquire(timeout=_TURN_SECONDS):
        raise Fault("Carl is still busy with another change: try again in a minute.")
    try:
        yield
    finally:
        site().saving.release()


@contextmanager
def saving(what: str) -> Iterator[None]:
    try:
        with in_turn():
            yield
    except OSError as error:
        raise Fault(f"Carl cannot save {what}: {error.strerror}.") from error
