"""A stage's models in order of preference. Google retires them often."""

import logging
import threading
import time
from collections.abc import Callable, Sequence

from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.providers.gemini.account import SERVICE

log = logging.getLogger(__name__)

#: A model that seemed to be gone is given another chance after this long.
_RETIRED_SECONDS = 3600


class ModelFallback:
    def __init__(self, models: Sequence[str], now: Callable[[], float] = time.monotonic) -> None:
        self._models = [model.removeprefix("models/") for model in models]
        self._now = now
        self._retired_until: dict[str, float] = {}
        self._lock = threading.Lock()

    def current(self) -> str:
        """The first model that is still served, without its `models/` prefix. Raises Outage."""
        with self._lock:
            now = self._now()
            for model in self._models:
                if self._retired_until.get(model, now) <= now:
                    return model
            # The next attempt, whenever the caller makes it, starts from the top.
            self._retired_until.clear()
        raise Outage(SERVICE, Cause.NO_MODEL)

    def retire(self, model: str) -> None:
        log.warning("Gemini does not serve %s to this key", model)
        with self._lock:
            self._retired_until[model] = self._now() + _RETIRED_SECONDS
