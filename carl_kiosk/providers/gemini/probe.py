"""Finding out whether a key has billing, with a request that holds no talk.

No call tells a key's tier, but a free key is refused the search tool, whatever it asks:
https://github.com/rikkahub/rikkahub/issues/1431
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from threading import Event

from carl_kiosk.core.errors import Fault
from carl_kiosk.net.http_connection import Limits
from carl_kiosk.net.language_model import Prompt
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.providers.gemini.account import Account, Tier
from carl_kiosk.providers.gemini.model_fallback import ModelFallback
from carl_kiosk.providers.gemini.rest import GeminiModel

#: It needs no search, so none is paid for.
PROBE = Prompt("Reply with the one word OK.", "Are you there?")

_LIMITS = Limits(silence_seconds=10, total_seconds=10)
#: These let a free key search, so their answer would prove nothing.
_OLDER_MODEL = re.compile(r"gemini-[12]\b")


def is_billed(account: Account, models: Sequence[str], *, was_free: bool = False) -> bool:
    """Raises Fault if it cannot tell.

    A key that `was_free` is not asked again without search, which would use up its day's quota.
    """
    tier = Tier()
    fallback = ModelFallback([model for model in models if not _OLDER_MODEL.search(model)])
    model = GeminiModel(
        replace(account, tier=tier), fallback, tools=True, limits=_LIMITS, needs_search=was_free
    )
    try:
        list(model.stream(PROBE, Event()))
    except Fault as fault:
        is_refused_again = was_free and isinstance(fault, Outage) and fault.cause is Cause.QUOTA
        if not (tier.is_free() or is_refused_again):
            raise
        return False
    return not tier.is_free()
