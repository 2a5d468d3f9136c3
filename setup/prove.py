"""Runs, in a new release, what `carl ask` has no use for: the screen, the page and the hearing."""

import importlib

import numpy as np

from carl_kiosk.audio.voice import FRAME_SAMPLES, SileroDetector

for part in (
    "app.kiosk",
    "audio.microphone",
    "appliance.boot.note",
    "hear.local",
    "screen.window",
    "web.application",
    "web.certificate",
):
    importlib.import_module(f"carl_kiosk.{part}")
for library in ("cheroot.wsgi", "libzim"):
    importlib.import_module(library)
SileroDetector().likelihood(np.zeros(FRAME_SAMPLES, np.float32))
