"""The page that a phone lands on when it joins Carl's hotspot. It is served only meanwhile.

A phone shows it in a sign-in sheet, which trusts no certificate of Carl's and keeps no cookie. So
it is plain HTTP with no pairing, and has only the Wi-Fi and the clock. What guards it is the
hotspot's password, which like a code for pairing is random and only ever on the screen.
"""

from urllib.parse import urlsplit

from flask import Blueprint, Flask, Response, abort, redirect, request
from flask.typing import ResponseReturnValue

from carl_kiosk.appliance.network.hotspot import HOST, Stage
from carl_kiosk.web import guards
from carl_kiosk.web.address import is_own_host
from carl_kiosk.web.application import guarded
from carl_kiosk.web.exchange import site
from carl_kiosk.web.routes import network, pairing
from carl_kiosk.web.server import TRUST
from carl_kiosk.web.site import Site

_APPLE_IS_ONLINE = "<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>"

_files = Blueprint("portal", __name__)
_files.get("/", endpoint="page")(lambda: pairing.whole("portal.html"))
_files.get("/static/<path:name>")(pairing.static)


def portal(site: Site) -> Flask:
    return guarded(site, _admit, [_files, network.routes])


def _admit() -> ResponseReturnValue | None:
    if not ((found := site().network) and found.hotspot.own):
        abort(503, "Carl's own Wi-Fi has closed.")
    if not is_own_host(urlsplit(f"//{request.host}").hostname or "", HOST):
        return _answer_probe(found.hotspot.stage)
    if not request.endpoint:
        return redirect("/")
    guards.require_length()
    guards.check_site()
    request.environ[TRUST]()
    return None


def _answer_probe(stage: Stage) -> ResponseReturnValue:
    """On the hotspot every name leads here. A phone that is redirected opens its sign-in sheet."""
    if stage is not Stage.ALONE:
        return redirect(f"http://{HOST}/")
    # Until it is told that it has signed in, a phone keeps its browser off the hotspot.
    return Response(status=204) if request.path.endswith("204") else _APPLE_IS_ONLINE
