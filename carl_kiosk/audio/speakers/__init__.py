"""The seam between Carl and an input on which one person speaks, or several."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from carl_kiosk.audio.speech import Samples


@dataclass(frozen=True, slots=True)
class Voice:
    """Someone who is heard on a channel of their own."""

    channel: int = 0
    speaker: str | None = None


@dataclass(frozen=True, slots=True)
class Sound:
    """The next piece of one voice."""

    voice: Voice
    samples: Samples
    #: How long ago it ended, if it was held back.
    age_s: float = 0.0
    #: After a break in the voice's sound, the place in the input at which this piece starts.
    resumes_s: float | None = None


class Speakers(Protocol):
    def sounds(self, stop: threading.Event) -> Iterator[Sound]:
        """As `Source.chunks`. Raises Fault only if nobody at all can be heard."""

    def trouble(self) -> str | None:
        """As `Source.trouble`."""

    def caveat(self) -> str | None:
        """The sentence for why speakers go unnamed, if that is not what was asked for."""
