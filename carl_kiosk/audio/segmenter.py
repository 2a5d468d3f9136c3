"""Cutting a stream of sound into stretches of speech while it is being spoken."""

import math

import numpy as np

from carl_kiosk.audio.loudness import SyllableMeter, rms
from carl_kiosk.audio.speech import LONGEST_SECONDS, SAMPLE_RATE, Samples, Speech
from carl_kiosk.audio.voice import FRAME_SAMPLES, VoiceDetector
from carl_kiosk.config.settings import HOLD_SECONDS, PRE_ROLL_SECONDS

#: It takes a likelier voice to begin a stretch than to keep one going.
_BEGINS_ABOVE = 0.5
_LASTS_ABOVE = 0.35
#: A voice for this many frames on end is speech rather than a clink.
_SURE_FRAMES = 5
#: The softest ending of a word is over this long after the voice.
_TAIL_SECONDS = 0.19
#: Words that are plainly complete need only this much of the hold.
_COMPLETE_SHARE = 0.6
#: Between these two lengths of a stretch, the pause that ends it shrinks to the shortest.
_HURRY_SECONDS = (8.0, 13.0)
_SHORTEST_PAUSE_SECONDS = 0.09
#: A voice this far below a stretch's loudest is in the background. It may outlast the hold by only
#: this long, or a television would keep every question waiting.
_BACKGROUND_DB = 10
_BACKGROUND_SECONDS = 0.6
#: That holds for this long after any talk that had to be cut. In a calm room, voices may trail off.
_CROWDED_SECONDS = 30
_LONGEST_FRAMES = int(LONGEST_SECONDS * SAMPLE_RATE / FRAME_SAMPLES)
#: The last frames that fit in a stretch are held back, so that the cut can fall among them.
_HELD_BACK_FRAMES = 32
_FRAME_SECONDS = FRAME_SAMPLES / SAMPLE_RATE


class Segmenter:
    """Finds the speech in one stream. No sample goes into two stretches.

    A stretch starts `pre_roll_seconds` before its voice and is over after `hold_seconds` without.
    """

    def __init__(
        self,
        detector: VoiceDetector,
        *,
        pre_roll_seconds: float = PRE_ROLL_SECONDS,
        hold_seconds: float = HOLD_SECONDS,
        channel: int = 0,
    ) -> None:
        self._detector = detector
        self._lead_frames = min(
            round(pre_roll_seconds / _FRAME_SECONDS) + _SURE_FRAMES - 1, _LONGEST_FRAMES // 2
        )
        self._hold_seconds = hold_seconds
        self._channel = channel
        self._unframed: Samples = np.zeros(0, np.float32)
        #: Frames that are in no stretch yet: the pre-roll, or those held back.
        self._waiting: list[Samples] = []
        self._speech: Speech | None = None
        self._given_frames = 0
        self._likely_frames = 0
        #: True from a sure voice until a whole hold has passed, across any cuts made meanwhile.
        self._talking = False
        # Places in the stream, in samples: the end of the last frame, and of the last voice.
        self._position = 0
        self._voice_end = 0
        # The loudest syllable of this stretch, and the end of the last that came near it.
        self._meter = SyllableMeter()
        self._loudest_db = -math.inf
        self._foreground_end = 0
        self._crowded_until = 0

    def feed(self, chunk: Samples, now: float | None = None) -> list[Speech]:
        """Take the sound up to `now`, and return the stretches that began in it."""
        begun = []
        self._unframed = np.concatenate([self._unframed, chunk])
        while len(self._unframed) >= FRAME_SAMPLES:
            frame, self._unframed = self._unframed[:FRAME_SAMPLES], self._unframed[FRAME_SAMPLES:]
            self._judge(frame)
            if self._speech:
                self._extend(self._speech, now)
            if not self._speech and self._talking and self._voice_end > self._waiting_start:
                begun.append(self._begin())
            if not self._speech:
                del self._waiting[: -self._lead_frames]
        return begun

    def finish(self, now: float | None = None) -> None:
        """End any stretch under way and forget all sound. Feeding may go on afterwards."""
        if self._speech:
            self._give(self._speech, len(self._waiting))
            if len(self._unframed):
                self._speech.add(self._unframed, silent=self._is_silent(self._position))
            self._end(self._speech, now)
        self._position += len(self._unframed)
        self._unframed = np.zeros(0, np.float32)
        self._waiting.clear()
        self._talking, self._likely_frames, self._crowded_until = False, 0, 0

    def skip_to(self, seconds: float) -> None:
        """After `finish`: the next sound comes from this place in the input."""
        self._position = max(self._position, round(seconds * SAMPLE_RATE))

    @property
    def _waiting_start(self) -> int:
        return self._position - len(self._waiting) * FRAME_SAMPLES

    def _has_paused(self, seconds: float) -> bool:
        return self._position - self._voice_end > seconds * SAMPLE_RATE

    def _is_silent(self, position: int) -> bool:
        return position - self._voice_end > _TAIL_SECONDS * SAMPLE_RATE

    def _judge(self, frame: Samples) -> None:
        likelihood = self._detector.likelihood(frame)
        self._waiting.append(frame)
        self._position += FRAME_SAMPLES
        self._likely_frames = self._likely_frames + 1 if likelihood > _BEGINS_ABOVE else 0
        if self._likely_frames >= _SURE_FRAMES or (self._talking and likelihood > _LASTS_ABOVE):
            self._talking, self._voice_end = True, self._position
        elif self._has_paused(self._hold_seconds):
            self._talking = False
        level_db = self._meter.decibels(frame)
        self._loudest_db = max(self._loudest_db, level_db)
        if level_db >= self._loudest_db - _BACKGROUND_DB:
            self._foreground_end = self._position

    @property
    def _is_only_background(self) -> bool:
        seconds = (self._voice_end - self._foreground_end) / SAMPLE_RATE
        is_crowded = self._position < self._crowded_until
        return is_crowded and seconds > self._hold_seconds + _BACKGROUND_SECONDS

    def _begin(self) -> Speech:
        self._speech = Speech(self._waiting_start / SAMPLE_RATE, self._channel)
        self._given_frames = 0
        self._loudest_db, self._foreground_end = -math.inf, self._position
        self._give(self._speech, len(self._waiting))
        return self._speech

    def _extend(self, speech: Speech, now: float | None) -> None:
        frames = self._given_frames + len(self._waiting)
        pauses = (self._hold_seconds, min(self._hold_seconds, _SHORTEST_PAUSE_SECONDS))
        if self._has_paused(float(np.interp(frames * _FRAME_SECONDS, _HURRY_SECONDS, pauses))):
            self._give(speech, len(self._waiting))
            self._end(speech, now)
        elif speech.is_complete and self._has_paused(_COMPLETE_SHARE * self._hold_seconds):
            self._talking = False
            self._give(speech, len(self._waiting))
            self._end(speech, now)
        elif self._is_only_background:
            self._give(speech, len(self._waiting))
            self._end(speech, now, self._foreground_end)
        elif frames >= _LONGEST_FRAMES:
            self._give(speech, int(np.argmin([rms(frame) for frame in self._waiting])) + 1)
            self._end(speech, now)
        elif frames <= _LONGEST_FRAMES - _HELD_BACK_FRAMES:
            self._give(speech, len(self._waiting))

    def _give(self, speech: Speech, frames: int) -> None:
        for index, frame in enumerate(self._waiting[:frames]):
            speech.add(frame, silent=self._is_silent(self._waiting_start + index * FRAME_SAMPLES))
        del self._waiting[:frames]
        self._given_frames += frames

    def _end(self, speech: Speech, now: float | None, voice_end: int | None = None) -> None:
        end = min(voice_end or self._voice_end, self._waiting_start)
        seconds_ago = (self._position + len(self._unframed) - end) / SAMPLE_RATE
        speech.end(end / SAMPLE_RATE, None if now is None else now - seconds_ago)
        self._speech = None
        if self._talking:
            self._crowded_until = self._position + _CROWDED_SECONDS * SAMPLE_RATE
