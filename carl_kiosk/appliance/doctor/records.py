"""The small records that hold Carl back: the vetoes, the day's spending and the key's billing."""

import math
from collections.abc import Iterator

from carl_kiosk.appliance.doctor.finding import Finding, Health
from carl_kiosk.config.settings import GEMINI_KEY, Billing, Settings
from carl_kiosk.config.vetoes import vetoes_trouble
from carl_kiosk.providers.budget import Budget
from carl_kiosk.providers.gemini.billing import about_free_key, held_back
from carl_kiosk.providers.gemini.settings import daily_cap


def examine_vetoes(settings: Settings) -> Iterator[Finding]:
    if trouble := vetoes_trouble(settings.state_dir):
        mend = f"The file is {settings.state_dir / 'vetoes.json'}."
        yield Finding("vetoes", Health.FAILED, trouble, mend)


def examine_spending(settings: Settings) -> Iterator[Finding]:
    cap = daily_cap(settings)
    budget = Budget(settings.state_dir, cap)
    if cap is None or not (spent := budget.spent_today()):
        return
    if math.isinf(spent):
        text = f"{budget.path} cannot be read, so today's cap counts as spent."
        yield Finding("spending", Health.FAILED, text, "Delete it, or wait until tomorrow.")
    elif spent >= cap:
        mend = "Raise [gemini] daily_cap_dollars, or wait until tomorrow."
        yield Finding("spending", Health.NOTE, f"Today's cap of ${cap:.2f} is spent.", mend)
    else:
        yield Finding("spending", Health.OK, f"About ${spent:.2f} today, of ${cap:.2f}.")


def examine_billing(settings: Settings) -> Iterator[Finding]:
    if GEMINI_KEY not in settings.secrets:
        return
    if settings.billing is Billing.BILLED:
        yield Finding("billing", Health.OK, "The Gemini key has billing.")
    elif settings.billing is Billing.FREE:
        mend = "Turn on billing for the key's project, at aistudio.google.com/apikey."
        yield Finding("billing", Health.NOTE, about_free_key(settings), mend)
    elif text := held_back(settings):
        yield Finding("billing", Health.NOTE, text, "`carl doctor --online` finds out.")
