"""The update button. All that these tell root is which of two units to start."""

from dataclasses import asdict

from flask import Blueprint, abort

from carl_kiosk.appliance import update
from carl_kiosk.web.exchange import in_turn, only_on_the_appliance, text_field, waiting
from carl_kiosk.web.story import Json

routes = Blueprint("update", __name__, url_prefix="/page/update")
routes.before_request(only_on_the_appliance)


@routes.get("")
def show() -> Json:
    return asdict(update.status())


@routes.post("/check")
def check() -> tuple[Json, int]:
    return _begin("checking")


@routes.post("/install")
def install() -> tuple[Json, int]:
    return _begin("installing", shown=text_field("commit", 64))


def _begin(work: str, shown: str | None = None) -> tuple[Json, int]:
    # Under the lock, no other phone's check can change the offer between the look and the start.
    with waiting(), in_turn():
        status = update.status()
        if status.busy:
            abort(409, f"Carl is {status.busy} already. Wait until that is done.")
        if shown is not None and not (status.offer and status.offer.commit == shown):
            abort(409, "That update is no longer the one on offer. Look at it again.")
        update.begin(work)
    return show(), 202
