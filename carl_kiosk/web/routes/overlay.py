"""The lower third for a stream, whose token can read the ratings and nothing else."""

from collections.abc import Iterator
from dataclasses import asdict

from flask import Blueprint, Response

from carl_kiosk.core.scene import Banner
from carl_kiosk.web import streams
from carl_kiosk.web.exchange import needs, own_origin, site
from carl_kiosk.web.feed import News
from carl_kiosk.web.pairings import Scope, overlay_url
from carl_kiosk.web.routes.pairing import whole
from carl_kiosk.web.story import Json

routes = Blueprint("overlay", __name__)

_LOOK_SECONDS = 0.2


@routes.get("/overlay")
@needs(None)
def page() -> Response:
    """It is empty until its script has sent the token."""
    return whole("overlay.html")


@routes.get("/overlay/ratings")
@needs(Scope.OVERLAY)
def ratings() -> Response:
    """What is on Carl's screen, so a rating that is dismissed or forgotten leaves the air too."""
    bridge = site().bridge
    told: Json | None = None

    def tell(_: News | None) -> Iterator[str]:
        nonlocal told
        scene = bridge.scene
        if (shown := {"rating": _rating(scene.banner), "before": _rating(scene.unread)}) != told:
            told = dict(shown)
            yield streams.event(shown)

    return streams.stream(tell, every_seconds=_LOOK_SECONDS)


@routes.post("/page/overlay")
def issue() -> Json:
    pairing, token = site().pairings.issue("Overlay", Scope.OVERLAY)
    return {"id": pairing.id, "url": overlay_url(own_origin("http"), token)}


def _rating(banner: Banner | None) -> Json | None:
    if banner is None or (rated := banner.rated) is None:
        return None
    return {
        "speaker": rated.speaker,
        "claim": rated.claim,
        "label": rated.rating.title,
        "confidence": rated.confidence,
        "text": banner.text,
        "sources": [asdict(source) for source in banner.sources],
        # An exhibit's snippet may be from the owner's own documents, and is not for the air.
        "dispute": {
            side: {"name": exhibit.publisher, "as_of": exhibit.as_of}
            for side, exhibit in rated.dispute.items()
        },
        "warnings": rated.rating.warnings,
    }
