"""Building table mode's spotter and checker."""

from carl_kiosk.check import Checker
from carl_kiosk.providers.builder import EngineBuilder
from carl_kiosk.providers.deadline import TimeLimit
from carl_kiosk.spot import Spotter


def spotter(builder: EngineBuilder, *, live: bool) -> Spotter:
    limit = TimeLimit.of(builder.settings, live=live)
    return builder.spotter(builder.local.spotter, limit, live=live)


def checker(builder: EngineBuilder, *, live: bool) -> Checker:
    return builder.fact_checker(TimeLimit.of(builder.settings, live=live))
