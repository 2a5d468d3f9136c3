"""Taking each speaker's voice out of the other's microphone.

Two voices seldom fill the same frequency at the same moment, so the channels are compared
frequency by frequency. A channel is open while a fair share of its sound is louder than anything
that the other has had there lately. Otherwise it holds only bleed and echo, and is silenced.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from carl_kiosk.audio.speakers.balance import DEAD_DB, Balance, Levels
from carl_kiosk.audio.speech import SAMPLE_RATE, Samples

#: Frames of 32 ms, every 16 ms.
_HOP, _FRAME = 256, 512
#: From 190 Hz to 5 kHz: above hum and rumble, and within what every microphone passes.
_VOICED = slice(6, 160)
#: Two devices may be this many frames out of step.
_SKEW_FRAMES = 3
#: How much of a sound's power may still echo a frame later: 60 dB in about 0.8 s.
_ECHO = 0.76
#: A channel opens when this share of its power, over this many frames, is its own.
_OWN_SHARE, _SHARE_FRAMES = 0.3, 5
_ABOVE_NOISE_DB = 6
#: A sound this far above the usual bleed is a channel's own, however loud the other is.
_ABOVE_BLEED_DB = 12
#: Words begin and end softly, so it is open for this many frames before and after.
_EARLY_FRAMES, _LATE_FRAMES = 8, 14
#: An open channel keeps at least this much of each frequency, as holes confuse a recogniser.
_LEAST_GAIN = 0.2

_HELD_FRAMES = _SKEW_FRAMES + _EARLY_FRAMES
DELAY_SECONDS = (_HELD_FRAMES + 1) * _HOP / SAMPLE_RATE


@dataclass(frozen=True, slots=True)
class _Frame:
    """Each has a row for each channel."""

    spectrum: NDArray[np.complex128]
    power: NDArray[np.float64]
    levels: Levels


class BleedGate:
    """For one stream of two channels. What comes out is in step with what went in, but late."""

    def __init__(self) -> None:
        self.balance = Balance()
        # Applied going in and coming out, these windows add up to one.
        self._window = np.sin(np.pi * (np.arange(_FRAME) + 0.5) / _FRAME)
        self._reset()

    def _reset(self) -> None:
        self._unframed: Samples = np.zeros((0, 2), np.float32)
        self._owed = 0
        self._held: deque[_Frame] = deque()
        self._echo = np.zeros((2, _HOP + 1))
        self._shares: deque[NDArray[np.float64]] = deque(maxlen=_SHARE_FRAMES)
        self._open_frames = np.zeros(2, int)
        self._tail = np.zeros((2, _HOP))

    def feed(self, stereo: Samples) -> Samples:
        """While the channels are alike, both come out as they went in."""
        self._unframed = np.concatenate([self._unframed, stereo])
        self._owed += len(stereo)
        hops = [np.zeros((0, 2))]
        while len(self._unframed) >= _FRAME:
            self._take(self._unframed[:_FRAME].T)
            self._unframed = self._unframed[_HOP:]
            if len(self._held) > _SKEW_FRAMES:
                self._judge(self._held[-1 - _SKEW_FRAMES])
            if len(self._held) > _HELD_FRAMES:
                hops.append(self._release(self._held.popleft()))
        gated = np.concatenate(hops, dtype=np.float32)
        self._owed -= len(gated)
        return gated

    def flush(self) -> Samples:
        """The sound still held, which is then forgotten. The balance is kept."""
        owed = self._owed
        rest = self.feed(np.zeros((_HELD_FRAMES * _HOP + _FRAME, 2), np.float32))[:owed]
        self._reset()
        return rest

    def _take(self, samples: Samples) -> None:
        spectrum = np.fft.rfft(samples * self._window).astype(np.complex128)
        power = np.abs(spectrum / _HOP) ** 2 + 1e-20
        levels = 10 * np.log10(power[:, _VOICED].sum(axis=1))
        self._held.append(_Frame(spectrum, power, levels))
        self.balance.observe(levels)

    def _judge(self, frame: _Frame) -> None:
        self._echo = np.maximum(self._echo * _ECHO, frame.power)
        coming = [self._held[-1 - n].power for n in range(_SKEW_FRAMES)]
        rival = self._rival(np.max([self._echo, *coming], axis=0))[:, _VOICED]
        power = frame.power[:, _VOICED]
        self._shares.append(np.array([power.sum(axis=1, where=power > rival), power.sum(axis=1)]))
        own, whole = np.sum(self._shares, axis=0)
        is_audible = frame.levels > self.balance.noise_db + _ABOVE_NOISE_DB
        # With the other microphone gone, loudness alone tells a speaker from their opponent.
        is_near = 10 * np.log10(whole / len(self._shares)) > self.balance.own_above_db
        has_rival = frame.levels[::-1] > DEAD_DB
        speaks = (own > _OWN_SHARE * whole) & is_audible & (has_rival | is_near)
        closing = np.maximum(self._open_frames - 1, 0)
        self._open_frames = np.where(speaks, _EARLY_FRAMES + _LATE_FRAMES, closing)

    def _release(self, frame: _Frame) -> NDArray[np.float64]:
        spectrum = frame.spectrum
        if not self.balance.is_alike:
            gain = np.maximum(frame.power / (frame.power + self._rival(frame.power)), _LEAST_GAIN)
            spectrum = spectrum * gain * (self._open_frames > 0)[:, np.newaxis]
        samples = np.fft.irfft(spectrum) * self._window
        hop, self._tail = self._tail + samples[:, :_HOP], samples[:, _HOP:]
        return np.asarray(hop.T)

    def _rival(self, power: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each channel, the most of its power that the other's sound could account for."""
        lead = 10 ** (self.balance.lead_db / 10)
        reach = 10 ** (min(_ABOVE_BLEED_DB - self.balance.bleed_db, 0) / 10)
        return np.asarray(power[::-1] * [[reach * lead], [reach / lead]])
