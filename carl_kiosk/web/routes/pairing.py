"""The page's files, and pairing."""

from dataclasses import asdict
from pathlib import Path

from flask import Blueprint, Response, abort, jsonify, send_from_directory

from carl_kiosk.core.events import Invited
from carl_kiosk.web import cookies, guards
from carl_kiosk.web.exchange import caller, needs, site, text_field
from carl_kiosk.web.story import Json

routes = Blueprint("pairing", __name__)
_STATIC = Path(__file__).parents[1] / "static"


@routes.get("/")
def page() -> Response:
    cookies.renew()
    return whole("index.html")


@routes.get("/pair")
@needs(None)
def pairing_page() -> Response:
    return whole("pair.html")


@routes.get("/static/<path:name>")
@needs(None)
def static(name: str) -> Response:
    return send_from_directory(_STATIC, name)


@routes.post("/pair")
@needs(None)
def pair() -> Response:
    guards.refuse_guesser()
    code, name = text_field("code", 200), text_field("name", 500, "Phone")
    if not (paired := site().pairings.redeem(code, name)):
        guards.count_wrong_try()
        abort(401, "That code has been used, or is too old. Ask Carl to pair again.")
    pairing, token = paired
    site().bridge.post(Invited(None))
    cookies.give(token)
    return jsonify(id=pairing.id)


@routes.get("/page/pairings")
def pairings() -> Json:
    everyone = site().pairings.all()
    return {"pairings": [asdict(each) | {"current": each == caller()} for each in everyone]}


@routes.delete("/page/pairings/<pairing_id>")
def revoke(pairing_id: str) -> Json:
    if not site().pairings.revoke(pairing_id):
        abort(404)
    return {}


def whole(name: str) -> Response:
    """Never from a cache: which page `/` is depends on the cookie."""
    return Response((_STATIC / name).read_bytes(), mimetype="text/html")
