"""The version, the doctor's findings, a report for whoever helps, and the card for the box."""

import platform
from dataclasses import asdict
from importlib.metadata import version

from flask import Blueprint, Response

from carl_kiosk.appliance import systemd
from carl_kiosk.appliance.doctor.finding import Finding, Health
from carl_kiosk.config.settings import Settings
from carl_kiosk.config.show import written
from carl_kiosk.providers.registry import SECRETS, engines
from carl_kiosk.web.box_card import box_card
from carl_kiosk.web.exchange import site, waiting
from carl_kiosk.web.story import Json

routes = Blueprint("about", __name__, url_prefix="/page")


@routes.get("/about")
def about() -> Json:
    address = site().address
    return {
        "version": version("carl-kiosk"),
        "addresses": address.urls() if address else [],
        "is_appliance": systemd.is_appliance(),
    }


@routes.get("/card")
def card() -> Response:
    """Its style is inline, so that a saved copy prints the same. It may run and load nothing."""
    page = box_card(site().bridge.settings, str(site().state()["privacy"]))
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": policy})


@routes.get("/doctor")
def doctor() -> Json:
    return {"findings": [asdict(each) | {"health": each.health.lower()} for each in _findings()]}


@routes.get("/report")
def report() -> Response:
    """It is made of nothing that holds speech: no log, no banner and no history."""
    settings, scene = site().bridge.settings, site().bridge.scene
    lines = [
        f"Carl {version('carl-kiosk')}, Python {platform.python_version()}, {platform.platform()}",
        f"State: {scene.state.name.lower()}. {scene.notice or ''}".strip(),
        f"Engines: {', '.join(map(' by '.join, engines(settings).items()))}",
        *(f"{name} is {'set' if name in settings.secrets else 'not set'}" for name in SECRETS),
        "",
        "Settings that are not at their defaults:",
        *_changed(settings),
        "",
        *map(str, _findings()),
    ]
    text = "\n".join(lines) + "\n"
    for secret in settings.secrets.values():
        text = text.replace(secret, "(hidden)")
    saved_as = {"Content-Disposition": 'attachment; filename="carl-report.txt"'}
    return Response(text.encode(errors="replace"), mimetype="text/plain", headers=saved_as)


def _findings() -> list[Finding]:
    from carl_kiosk.appliance.doctor.examine import examine

    bridge = site().bridge
    findings = examine(
        bridge.settings,
        thorough=False,
        input_trouble=bridge.input_trouble,
        reads_files=True,
        is_headless=bridge.is_headless,
    )
    # A running Carl has met what no look can show, such as a key that is refused.
    scene = bridge.scene
    health = Health.FAILED if scene.urgent else Health.NOTE
    met = [Finding("now", health, scene.notice)] if scene.notice else []
    with waiting():
        return [*met, *findings]


def _changed(settings: Settings) -> list[str]:
    defaults = Settings(schema=settings.schema)
    # Free text may be a home's address, an email address, or a key pasted in the wrong place.
    return [
        f"{key} = {written(value) if kind.choices or kind.low is not None else '(hidden)'}"
        for key, kind in settings.kinds().items()
        if (value := settings.value(key)) != defaults.value(key)
    ]
