"""What every request must pass before its route, and what every response carries."""

from urllib.parse import urlsplit

from flask import Response, abort, current_app, g, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import TooManyRequests, Unauthorized

from carl_kiosk.web import cookies
from carl_kiosk.web.address import is_own_host
from carl_kiosk.web.exchange import is_in_the_clear, own_origin, site
from carl_kiosk.web.pairings import Pairing, Scope
from carl_kiosk.web.server import IS_CHUNKED, REACHED_AT, TRUST

_SAFE_METHODS = ("GET", "HEAD")
#: Not Strict-Transport-Security: it would forbid passing the warning, and break the overlay.
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def admit() -> ResponseReturnValue | None:
    _check_host()
    view = current_app.view_functions.get(request.endpoint or "")
    # A route that says nothing is the owner's. A path that is not there needs a token too.
    needed = getattr(view, "scope", Scope.OWNER) if view else Scope.READ
    if is_in_the_clear() and (needed is Scope.OWNER or request.path == "/pair"):
        return _send_to_tls()
    if needed is None:
        if request.method not in _SAFE_METHODS:
            check_site()
        require_length()
        return None
    g.pairing = pairing = _identify()
    check_site()
    if not pairing.scope.allows(needed):
        abort(403, f"That needs a token with the scope {needed}, and this one has {pairing.scope}.")
    request.environ[TRUST]()
    if not _bearer():
        cookies.replace_if_exposed()
    return None


def harden(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = 'Bearer realm="Carl"'
    return response


def require_length() -> None:
    if request.environ[IS_CHUNKED]:
        abort(411, "The request must give its length.")


def refuse_guesser() -> None:
    strikes = site().strikes
    if strikes.is_out(request.remote_addr or ""):
        raise TooManyRequests("Too many wrong tries: wait a minute.", None, int(strikes.seconds))


def count_wrong_try() -> None:
    site().strikes.add(request.remote_addr or "")


def _check_host() -> None:
    try:
        host = urlsplit(own_origin("http")).hostname or ""
    except ValueError:
        host = ""
    if not is_own_host(host, request.environ[REACHED_AT]):
        abort(400, "Carl answers only to its own name and address.")


def _send_to_tls() -> ResponseReturnValue:
    """Only a page is redirected: a script that followed would never learn what it had exposed."""
    secure = own_origin("https") + request.path
    if request.method not in _SAFE_METHODS or request.path not in ("/", "/pair"):
        # At a 401, a page that is still open goes to /pair, and so to TLS.
        abort(403 if _bearer() else 401, f"From another computer, that is served only at {secure}.")
    return redirect(secure)


def _identify() -> Pairing:
    bearer = _bearer()
    g.token = token = bearer or cookies.token()
    # The token is looked up first, so that a guesser at the same address locks nobody out.
    if token and (pairing := site().pairings.find(token)):
        return pairing
    if token:
        if not bearer:
            cookies.drop()
        refuse_guesser()
        count_wrong_try()
    raise Unauthorized("Pair with Carl first: hold its button or its screen, or run `carl pair`.")


def _bearer() -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def check_site() -> None:
    """SameSite is not enough: to a browser, every port of this computer is the same site."""
    origin = request.headers.get("Origin")
    is_foreign = origin is not None and origin.partition("://")[2] != request.host
    # Anyone on the network could have written a page that came over plain HTTP.
    is_foreign |= request.is_secure and origin is not None and not origin.startswith("https:")
    # Browsers send this over TLS and to loopback only.
    # A link from elsewhere may still open the page itself.
    if request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        is_foreign |= request.path != "/"
    if is_foreign:
        abort(403, "Carl takes no requests from other sites.")
    # No form can send a header, and no other site's script may without asking first.
    rides_on_cookie = request.method not in _SAFE_METHODS and "pairing" in g and not _bearer()
    if rides_on_cookie and "X-Requested-With" not in request.headers:
        abort(403, "With the cookie, a change needs the header X-Requested-With.")
