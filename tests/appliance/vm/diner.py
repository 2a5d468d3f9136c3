"""Someone at the table, who knows of Carl only what its screen shows."""

import io
import os
import re
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from carl_kiosk.screen.look import GREEN, GROUND, RED
from tests.appliance.vm.machine import wait_for
from tests.rigs.phone import scan
from tests.rigs.voice import read, silence, write_wav

#: What is played into one end of the loopback card is recorded at the other.
_PLAY = "aplay --quiet --device plughw:Loopback,1 --buffer-time 2000000"
#: Carl does not repeat itself within a sitting, so there are two. They are in Piper's LJ Speech
#: voice, as in the demo: whisper-tiny mishears espeak's numbers.
SUM = ("sum.opus", "57")  # What is forty plus seventeen?
PRODUCT = ("product.opus", "144")  # What is twelve times twelve?


class Sight:
    """One screenshot."""

    def __init__(self, picture: Image.Image):
        self.picture = picture
        self._pixels = np.asarray(picture)

    @property
    def is_carl(self):
        """Whether all four edges are Carl's ground, which is not quite black, or its bar."""
        edges = np.concatenate([*self._pixels[[0, -1]], *self._pixels[:, [0, -1]].swapaxes(0, 1)])
        return bool(((edges == GROUND).all(axis=1) | (edges == GREEN).all(axis=1)).all())

    @property
    def has_banner(self):
        """Whether the green bar of a checked fact is there."""
        return bool((self._pixels == GREEN).all(axis=2).sum() > 500)

    @property
    def is_listening(self):
        """Whether the red badge is there, whose word Tesseract cannot make out."""
        return bool((self._pixels == RED).all(axis=2).sum() > 500)

    @property
    def from_afar(self):
        """Tesseract takes a banner's letters for a picture, unless they are smaller."""
        return Sight(self.picture.reduce(4))

    def says(self, pattern):
        return re.search(pattern, self.words, re.IGNORECASE) is not None

    @cached_property
    def code(self):
        """What its QR code holds, or ""."""
        return scan(self.picture)

    @cached_property
    def words(self):
        # Tesseract wants dark print on white, and one thread is its fastest.
        page, picture = io.BytesIO(), self.picture.copy()
        if self.code:
            # It would find letters in the code, which fills the left half above the strip.
            picture.paste(0, (0, 0, picture.width // 2, picture.height * 7 // 8))
        picture.convert("L").point(lambda light: max(0, 255 - 2 * light)).save(page, "ppm")
        read = subprocess.run(
            ["tesseract", "-", "-", "--psm", "6"],
            input=page.getvalue(),
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            capture_output=True,
            check=True,
            timeout=60,
        )
        return " ".join(read.stdout.decode().split())


class Diner:
    """Every sight that was waited for is kept in `album`, and the latest as last.png."""

    def __init__(self, machine, album: Path):
        self._machine = machine
        self._album = album
        self._last = None

    def look(self) -> Sight:
        picture = self._machine.screenshot()
        # Reading takes processor time from the machine, so the same picture is read only once.
        if self._last is None or picture != self._last.picture:
            self._last = Sight(picture)
            picture.save(self._album / "last.png", compress_level=1)
        return self._last

    def waits_for(self, what, looks_right, **limits) -> Sight:
        began = time.monotonic()
        sight = wait_for(lambda: looks_right(seen := self.look()) and seen, what, **limits)
        number = len(list(self._album.glob("[0-9]*.png")))
        name = re.sub(r"\W+", "-", what).strip("-")
        sight.picture.save(self._album / f"{number:02}-{name}.png")
        print(f"{time.monotonic() - began:4.0f} s until {what}: {sight.words}")
        return sight

    def reads(self, pattern) -> Sight:
        return self.waits_for(pattern, lambda sight: sight.is_carl and sight.says(pattern))

    def scans(self, what, start) -> str:
        return self.waits_for(what, lambda sight: sight.code.startswith(start)).code

    def sees_carl_ready(self) -> Sight:
        def is_ready(sight):
            return sight.is_carl and (sight.is_listening or sight.says("Paused"))

        return self.waits_for("Carl is ready", is_ready)

    def sees_carl_listening(self) -> Sight:
        return self.waits_for("Carl listens", lambda sight: sight.is_carl and sight.is_listening)

    def starts_carl_listening(self):
        if not self.sees_carl_ready().is_listening:
            self._machine.press("spc")
            self.sees_carl_listening()

    def asks(self, recording, answer):
        """Play a question aloud, and wait for a banner, which must have the answer."""
        self.starts_carl_listening()
        self.waits_for("a clear stage", lambda sight: not sight.has_banner)
        sound = np.concatenate([silence(1), read(Path(__file__).with_name(recording)), silence(2)])
        # whisper-tiny may mishear, depending on where its frames fall. People then ask again.
        for attempt in range(3):
            self._play(sound + np.random.default_rng(attempt).normal(0, 0.001, len(sound)))
            with suppress(TimeoutError):
                sight = self.waits_for("a banner", lambda sight: sight.has_banner, deadline_s=90)
                assert sight.is_carl
                assert sight.from_afar.says(rf"\b{answer}\b"), sight.from_afar.words
                return
        raise TimeoutError(f"no banner came for {recording}")

    def _play(self, sound):
        with tempfile.TemporaryDirectory() as folder:
            wav = write_wav(Path(folder, "question.wav"), sound).read_bytes()
        self._machine.run(f"cat >/run/question.wav; {_PLAY} /run/question.wav", wav)
