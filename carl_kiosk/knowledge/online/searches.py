"""The latest searches and their results. They tell of the talk, so they go when it is forgotten."""

import time
from collections.abc import Callable
from functools import lru_cache

from carl_kiosk.net.sse import Json

_MOST = 32
_FRESH_SECONDS = 3600


class Searches:
    """One source's, shared by all who ask it. Any thread may use this."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        # A new cache and not an emptied one, so that a reply still on its way is lost with the old.
        self._slot: Callable[[str, float], list[list[Json]]] = lru_cache(_MOST)(lambda *_: [])

    def results(self, words: str, fetch: Callable[[str], list[Json]]) -> list[Json]:
        # The hour is part of the key, so that no result is used past it.
        slot = self._slot(words, time.monotonic() // _FRESH_SECONDS)
        if not slot:
            slot.append(fetch(words))
        return slot[0]
