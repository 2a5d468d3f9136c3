"""An input whose speakers are not told apart."""

import threading
from collections.abc import Iterator

from carl_kiosk.audio.source import Source
from carl_kiosk.audio.speakers import Sound, Voice


class Together:
    """Everyone on one channel, and nobody named."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def sounds(self, stop: threading.Event) -> Iterator[Sound]:
        for chunk in self._source.chunks(stop):
            yield Sound(Voice(), chunk)

    def trouble(self) -> str | None:
        return self._source.trouble()

    def caveat(self) -> None:
        return None
