"""Addresses, sound and words as they go over the wire."""

import numpy as np

from carl_kiosk.audio.speech import SAMPLE_RATE, Samples, Speech
from carl_kiosk.core.talk import Utterance

MESSAGE_MS = 100
MESSAGE_SAMPLES = SAMPLE_RATE * MESSAGE_MS // 1000


def websocket_origin(base_url: str) -> str:
    scheme, _, host = base_url.rstrip("/").partition("://")
    return f"{'ws' if scheme.lower() == 'http' else 'wss'}://{host}"


def pcm(samples: Samples) -> bytes:
    return np.round(np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def utterance_of(speech: Speech, text: str, *, final: bool = True) -> Utterance:
    """Words that come with no times of their own have those of their stretch."""
    return Utterance(
        text,
        channel=speech.channel,
        final=final,
        start_s=speech.start_s,
        end_s=speech.end_s,
        ended_at=speech.ended_at,
    )
