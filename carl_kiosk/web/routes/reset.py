"""Giving Carl away: `carl reset`, which on the appliance needs root."""

from flask import Blueprint

from carl_kiosk.appliance import systemd
from carl_kiosk.web.exchange import Unconfirmed, is_confirmed, only_on_the_appliance
from carl_kiosk.web.story import Json

routes = Blueprint("reset", __name__, url_prefix="/page")
routes.before_request(only_on_the_appliance)

_WHAT_GOES = (
    "This erases, for good:",
    "• the history and its marks",
    "• your documents and personas",
    "• settings, keys and prompts",
    "• blocked words",
    "• the Wi-Fi that you gave Carl",
    "• every paired phone",
)


@routes.post("/reset")
def reset() -> tuple[Json, int]:
    if not is_confirmed():
        raise Unconfirmed("\n".join(_WHAT_GOES))
    # It stops this very process.
    systemd.start("carl-reset.service", wait=False)
    return {}, 202
