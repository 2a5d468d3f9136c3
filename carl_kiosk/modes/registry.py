"""Every mode, and which of them the settings choose."""

from carl_kiosk.config.settings import Settings
from carl_kiosk.modes.assist.mode import ASSIST
from carl_kiosk.modes.debate.mode import DEBATE
from carl_kiosk.modes.mode import Mode
from carl_kiosk.modes.table.mode import TABLE

MODES = (TABLE, DEBATE, ASSIST)


def mode_of(settings: Settings) -> Mode:
    return next(each for each in MODES if each.name == settings.carl.mode)


def rated_claims(stored_mode: str) -> bool:
    """Whether a sitting in the history, perhaps of a mode that this Carl lacks, has a report."""
    return any(each.rates_claims for each in MODES if each.name == stored_mode)
