"""The owner's cookie, which is neither given nor honoured where the network could read it."""

from contextlib import suppress

from flask import Response, g, request

from carl_kiosk.core.errors import Fault
from carl_kiosk.web.exchange import is_in_the_clear, site

#: A browser sends this one over plain HTTP too, so it is given only on loopback.
_PLAIN = "carl"
#: By its prefix, a browser takes this one only over TLS.
_SECURE = "__Host-carl"
#: The longest that browsers allow. Each visit to the page renews it.
_SECONDS = 400 * 86_400


def token() -> str | None:
    return None if is_in_the_clear() else request.cookies.get(_name_sent())


def give(token: str) -> None:
    g.cookie_to_give = token


def renew() -> None:
    if not _is_exposed():
        give(g.token)


def drop() -> None:
    g.cookie_to_drop = _name_sent()


def replace_if_exposed() -> None:
    """The pairing stays, under a new token, so a copy taken off the network stops working."""
    # On a full card the owner is let in to make room, and the next request tries again.
    with suppress(Fault):
        if _is_exposed() and (fresh := site().pairings.replace_token(g.token)):
            g.token = fresh
            give(fresh)
            drop()


def write(response: Response) -> Response:
    if name := g.get("cookie_to_drop"):
        response.delete_cookie(name, secure=name == _SECURE, httponly=True, samesite="Strict")
    if value := g.get("cookie_to_give"):
        name = _SECURE if request.is_secure else _PLAIN
        response.set_cookie(
            name, value, _SECONDS, secure=name == _SECURE, httponly=True, samesite="Strict"
        )
    return response


def _name_sent() -> str:
    return _SECURE if request.is_secure and _SECURE in request.cookies else _PLAIN


def _is_exposed() -> bool:
    return request.is_secure and _name_sent() == _PLAIN and _PLAIN in request.cookies
