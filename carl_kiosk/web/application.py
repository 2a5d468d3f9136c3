"""The Flask application: the guards, the routes, and one form for every error."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pkgutil import iter_modules, resolve_name

from flask import Blueprint, Flask, Response, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.web import cookies, guards, routes
from carl_kiosk.web.exchange import Unconfirmed
from carl_kiosk.web.routes import pairing, public
from carl_kiosk.web.server import IS_CHUNKED
from carl_kiosk.web.site import Site

#: Of any body but an upload.
_MOST_BYTES = 128 * 1024
#: For the errors that Flask raises, in place of its paragraphs.
_SENTENCES = {
    404: "There is no such thing.",
    405: "That route does not take this method.",
    413: "The request is too large.",
    500: "Something went wrong: Carl's log has the cause.",
}


def application(site: Site) -> Flask:
    """Each module in `routes` has a blueprint of that name."""
    names = (f"{routes.__name__}.{each.name}:routes" for each in iter_modules(routes.__path__))
    return guarded(site, guards.admit, map(resolve_name, names))


def guarded(
    site: Site, admit: Callable[[], ResponseReturnValue | None], blueprints: Iterable[Blueprint]
) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["carl"] = site
    app.config.update(MAX_CONTENT_LENGTH=_MOST_BYTES, PROVIDE_AUTOMATIC_OPTIONS=False)
    app.before_request(admit)
    app.after_request(guards.harden)
    app.after_request(cookies.write)
    app.after_request(_drain)
    app.after_request(partial(_count_change, site))
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(Mistake, lambda error: (jsonify(error=str(error)), 400))
    app.register_error_handler(Fault, lambda error: (jsonify(error=str(error)), 503))
    app.register_error_handler(Unconfirmed, lambda e: (jsonify(error=str(e), confirm=True), 409))
    for blueprint in blueprints:
        app.register_blueprint(blueprint)
    return app


def _refused(error: HTTPException) -> Response:
    status = error.code or 500
    if status == 401 and request.path == "/":
        response = pairing.pairing_page()
    else:
        is_stock = error.description == type(error).description
        sentence = _SENTENCES.get(status) if is_stock else None
        response = jsonify(error=sentence or error.description)
        response.headers.extend(each for each in error.get_headers() if each[0] != "Content-Type")
    response.status_code = status
    return response


def _count_change(site: Site, response: Response) -> Response:
    is_change = request.method not in ("GET", "HEAD") and request.blueprint != public.routes.name
    if is_change and response.status_code < 300:
        site.changes += 1
    return response


def _drain(response: Response) -> Response:
    """Closing a socket with unread bytes resets it, and the client may never see why."""
    if not request.environ[IS_CHUNKED] and 0 < (request.content_length or 0) <= 16 * _MOST_BYTES:
        with suppress(OSError):
            while request.environ["wsgi.input"].read(_MOST_BYTES):
                pass
    return response
