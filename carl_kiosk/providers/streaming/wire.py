"""Addresses, sound and JSON as they go over the wire."""

import json
from typing import Any

import numpy as np

from carl_kiosk.audio.speech import SAMPLE_RATE, Samples

MESSAGE_MS = 100
MESSAGE_SAMPLES = SAMPLE_RATE * MESSAGE_MS // 1000


def websocket_origin(base_url: str) -> str:
    scheme, _, host = base_url.rstrip("/").partition("://")
    return f"{'ws' if scheme.lower() == 'http' else 'wss'}://{host}"


def pcm(samples: Samples) -> bytes:
    return np.round(np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def decoded(frame: str | bytes) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(frame)
    except (ValueError, RecursionError):
        return None


def field(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def text(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""
