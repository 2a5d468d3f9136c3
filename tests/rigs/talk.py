"""The real gate and rewriter, loaded once."""

from functools import cache
from threading import Event

from carl_kiosk.config.settings import Settings
from carl_kiosk.core.facts import Talk
from carl_kiosk.models.catalog import GATE
from carl_kiosk.providers.local.engines import LocalEngines
from carl_kiosk.spot.gate import Gate


@cache
def engines():
    return LocalEngines(Settings(offline=True), print)


def cache_with_only_the_gate(folder):
    (folder / "models").mkdir(parents=True)
    (folder / "models" / GATE.name).symlink_to(engines().model_cache.path(GATE))
    return str(folder)


def learned_gate(name="Carl"):
    return Gate(name, engines().gate(), engines().rewriter)


def plain_gate(name="Carl"):
    """With no model: set phrases, and the name before a comma."""
    return Gate(name, None, lambda: None)


def spots(*new, earlier=(), facts=()):
    return engines().spotter().spot(Talk(new, tuple(earlier), facts), Event())
