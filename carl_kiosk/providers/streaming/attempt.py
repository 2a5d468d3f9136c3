"""One attempt at one stretch: its sound goes up at speaking pace while its words come down."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from typing import Generic, TypeVar

import numpy as np

from carl_kiosk.audio.speech import SAMPLE_RATE, Samples, Speech
from carl_kiosk.providers.streaming.timing import LiveTiming
from carl_kiosk.providers.streaming.wire import MESSAGE_SAMPLES

News = TypeVar("News", covariant=True)

#: A stretch begins with about this much sound already recorded, which goes at once.
_HEAD_START_SECONDS = 0.6
#: So much speech without a sign from the server ends the attempt.
DEAF_SECONDS = 5.0


class LiveAttempt(ABC, Generic[News]):
    """Paces the sound and notices a mute server. Each service adds its own messages."""

    def __init__(self, timing: LiveTiming) -> None:
        self._timing = timing
        #: Where in the stretch it began.
        self.from_s = 0.0
        #: Seconds of the stretch sent: in all, and when the server last showed that it was hearing.
        self.sent_s = 0.0
        self.noticed_s = 0.0
        self.is_flushed = False
        self._noticed_at = -math.inf
        #: How many of the seconds sent held the voice, and when the last of those went.
        self._voice_s = math.inf
        self._voice_sent_at = math.inf

    @property
    @abstractmethod
    def is_open(self) -> bool:
        """Whether the server is in the middle of an utterance."""

    @property
    @abstractmethod
    def has_words(self) -> bool:
        """Whether any words would be lost with this attempt."""

    @property
    def is_quiet_excused(self) -> bool:
        """Whether a server that says nothing may just have nothing to say."""
        return False

    @property
    def was_heard_out(self) -> bool:
        """Whether the server was still hearing when the voice stopped."""
        return self._noticed_at >= self._voice_sent_at

    @property
    def is_answered(self) -> bool:
        return self.was_heard_out and not self.is_open

    def play(self, speech: Speech, from_s: float = 0.0) -> Iterator[News]:
        """The words, whenever they change. Raises Closed."""
        self.from_s, began_at = from_s, time.monotonic()
        sent_at: list[tuple[float, float]] = []
        for piece in _pieces(speech, from_s):
            # The pause that ended the stretch holds no words to lose, so it is not paced.
            due_s = min(self.sent_s, voice_seconds(speech) - from_s) - _HEAD_START_SECONDS
            while (yield from self._read(began_at + due_s / self._timing.pace)):
                pass
            if self.sent_s - self.noticed_s >= DEAF_SECONDS and not self.is_quiet_excused:
                return
            sent_at.append((self.sent_s, time.monotonic()))
            self._send(piece)
            self.sent_s += len(piece) / SAMPLE_RATE
        self._voice_s = min(voice_seconds(speech) - from_s, self.sent_s)
        self._voice_sent_at = max((at for s, at in sent_at if s < self._voice_s), default=began_at)
        self._flush()
        self.is_flushed = True
        flushed_at = time.monotonic()
        while (yield from self._read(self._patience(flushed_at))):
            pass

    @abstractmethod
    def _send(self, piece: Samples) -> None: ...

    @abstractmethod
    def _flush(self) -> None:
        """Make the server finish what it has heard."""

    @abstractmethod
    def _read(self, deadline: float) -> Generator[News, None, bool]:
        """Take in one report, and return whether to read on. Call `_notice` if it is of sound."""

    def _notice(self) -> None:
        self.noticed_s, self._noticed_at = self.sent_s, time.monotonic()

    def _patience(self, flushed_at: float) -> float:
        """Until when to wait for the next report."""
        timing = self._timing
        seconds = timing.final_seconds if self.is_open else timing.quiet_seconds
        # A server that is behind gets longer while it makes progress, but not for ever.
        return min(max(flushed_at, self._noticed_at), flushed_at + timing.final_seconds) + seconds


def voice_seconds(speech: Speech) -> float:
    return math.inf if speech.end_s is None else speech.end_s - speech.start_s


def _pieces(speech: Speech, from_s: float) -> Iterator[Samples]:
    """The sound from `from_s` on, a message's worth at a time."""
    unwanted = round(from_s * SAMPLE_RATE)
    held: Samples = np.zeros(0, np.float32)
    for chunk in speech:
        held = np.concatenate([held, chunk[unwanted:]])
        unwanted = max(0, unwanted - len(chunk))
        while len(held) >= MESSAGE_SAMPLES:
            yield held[:MESSAGE_SAMPLES]
            held = held[MESSAGE_SAMPLES:]
    if len(held):
        yield held
