"""Table mode as a value."""

from carl_kiosk.config.emergency import emergency_number
from carl_kiosk.config.schema import DEFAULT_MODE, ModeTraits
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.policy import Limits
from carl_kiosk.core.table.policy import Manners, TablePolicy
from carl_kiosk.modes.mode import Mode, ModeEngines


def manners(settings: Settings) -> Manners:
    carl, number = settings.carl, emergency_number(settings.context.place)
    return Manners(carl.name, carl.manner, carl.politics, carl.quote, number)


def limits(settings: Settings, *, live: bool) -> Limits:
    return Limits(stale_seconds=settings.carl.stale_seconds) if live else Limits.none()


def _policy(settings: Settings, *, live: bool) -> TablePolicy:
    return TablePolicy(limits(settings, live=live), manners(settings))


def _engines() -> ModeEngines:
    from carl_kiosk.modes.table import engines

    return engines


TABLE = Mode(
    name=DEFAULT_MODE,
    label="The table",
    about="Quiet, until there is a question or a mistake.",
    traits=ModeTraits(checks_carry_talk=False),
    policy=_policy,
    engines=_engines,
    takes_requests=True,
)
