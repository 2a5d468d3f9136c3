"""Debate mode as a value."""

from urllib.parse import urlsplit

from carl_kiosk.config.loopback import is_loopback
from carl_kiosk.config.schema import ModeTraits
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.claims import Claim
from carl_kiosk.core.facts import Fact
from carl_kiosk.core.policy import Policy
from carl_kiosk.core.wording import Phrase
from carl_kiosk.modes.debate.addresses import remote_agents
from carl_kiosk.modes.mode import Mode, ModeEngines
from carl_kiosk.modes.table.mode import manners


def _policy(settings: Settings, *, live: bool) -> Policy:
    from carl_kiosk.modes.debate.policy import DebatePolicy

    return DebatePolicy(manners(settings), settings.debate.speakers, _take_apart)


def _take_apart(fact: Fact) -> Claim:
    """Its rules are slow to import, so they load with the engines and not with the policy."""
    from carl_kiosk.modes.debate.claim_parts import take_apart

    return take_apart(fact)


def _engines() -> ModeEngines:
    from carl_kiosk.modes.debate import engines

    return engines


def _agents(settings: Settings) -> list[str]:
    urls = remote_agents(settings).values()
    return [Phrase("your own agent") if is_loopback(url) else urlsplit(url).netloc for url in urls]


DEBATE = Mode(
    name="debate",
    label="A debate",
    about="Shows what each speaker says, and rates every claim.",
    traits=ModeTraits(checks_carry_talk=True, restricts_sites=True),
    policy=_policy,
    engines=_engines,
    voices=lambda settings, inputs: settings.debate.speakers,
    is_patient=True,
    rates_claims=True,
    other_receivers=_agents,
)
