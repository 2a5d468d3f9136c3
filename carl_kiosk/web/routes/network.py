"""Wi-Fi, the clock, the time zone and the country. The hotspot's own page has these routes too."""

import re

from flask import Blueprint, abort, request

from carl_kiosk.appliance.boot.note import straightened
from carl_kiosk.appliance.network import manager, whereabouts
from carl_kiosk.appliance.network.hotspot import Hotspot, Join, Stage
from carl_kiosk.appliance.network.worker import Network
from carl_kiosk.config import clock
from carl_kiosk.core.errors import Mistake
from carl_kiosk.web.exchange import body, exact_field, site, text_field, waiting
from carl_kiosk.web.story import Json

routes = Blueprint("network", __name__, url_prefix="/page")

_LONGEST_NAME_BYTES = 32


@routes.before_request
def _keep_open() -> None:
    _network().tell(Hotspot.used)


@routes.get("/network")
def networks() -> Json:
    network = _network()
    with manager.connected() as system:
        current, saved = system.current(), sorted(set(system.saved().values()))
    nearby = [
        {
            "name": each.name,
            "strength": each.strength,
            "needs_password": each.needs_password,
            "is_supported": each.lock is not None,
        }
        for each in network.nearby
    ]
    hotspot = {"stage": network.hotspot.stage, "trouble": network.hotspot.trouble}
    return {**hotspot, "current": current, "saved": saved, "nearby": nearby}


@routes.post("/network/scan")
def scan() -> Json:
    if _network().hotspot.stage is Stage.IDLE:
        with waiting():
            _network().scan()
    return networks()


@routes.post("/network/join")
def join() -> tuple[Json, int]:
    # Unlike other text, a network's name or password may begin or end with a space.
    name, country = exact_field("name", ""), text_field("country", 2, "")
    seen = _network().seen(name)
    if not (seen or 0 < len(name.encode()) <= _LONGEST_NAME_BYTES):
        raise Mistake("A network's name has 1 to 32 letters.")
    if seen and seen.lock is None:
        raise Mistake("Carl cannot join a network that asks for a user name, or one that uses WEP.")
    # The standard has only ASCII in a password, so a curly quote there is the keyboard's doing.
    password = straightened(exact_field("password", ""))
    if seen.needs_password if seen else password:
        _check_password(password)
    if country:
        whereabouts.checked_country(country)
    _network().tell(Hotspot.choose, Join(name, password, country or None))
    return {}, 202


@routes.post("/network/alone")
def stay_alone() -> Json:
    _network().tell(Hotspot.stay_alone)
    return {}


@routes.post("/network/forget")
def forget() -> Json:
    with manager.connected() as system:
        if (name := exact_field("name", "")) not in system.saved().values():
            abort(404)
        system.forget(name)
    return {}


@routes.get("/clock")
def whereabouts_now() -> Json:
    """`?zone=` is the phone's, as its browser names it."""
    now, theirs = clock.now(), whereabouts.modern(request.args.get("zone", ""))
    return {
        "time": now and now.isoformat(timespec="seconds"),
        "zone": whereabouts.zone(),
        "country": whereabouts.country(),
        "is_placed": whereabouts.is_placed(),
        "countries": whereabouts.countries(),
        "phone": {"zone": theirs, "country": whereabouts.country_of(theirs)},
    }


@routes.patch("/clock")
def set_whereabouts() -> Json:
    if (seconds := body().get("time")) is not None:
        if not isinstance(seconds, int | float):
            raise Mistake('The "time" must be a number of seconds since 1970.')
        whereabouts.set_time(seconds)
    if zone := text_field("zone", 100, ""):
        whereabouts.set_zone(zone)
    if country := text_field("country", 2, ""):
        whereabouts.set_country(country)
    return {}


def _network() -> Network:
    return site().network or abort(404, "Only an installed Carl can change its Wi-Fi and clock.")


def _check_password(password: str) -> None:
    if not (8 <= len(password.encode()) <= 63 or re.fullmatch(r"[0-9a-fA-F]{64}", password)):
        raise Mistake("A Wi-Fi password has 8 to 63 characters.")
    if not password.isprintable():
        raise Mistake("The password holds a hidden character, so type it again.")
