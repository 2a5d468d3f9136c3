"""Addresses and sound as they go over the wire."""

import numpy as np

from carl_kiosk.audio.speech import SAMPLE_RATE, Samples

MESSAGE_MS = 100
MESSAGE_SAMPLES = SAMPLE_RATE * MESSAGE_MS // 1000


def websocket_origin(base_url: str) -> str:
    scheme, _, host = base_url.rstrip("/").partition("://")
    return f"{'ws' if scheme.lower() == 'http' else 'wss'}://{host}"


def pcm(samples: Samples) -> bytes:
    return np.round(np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()
