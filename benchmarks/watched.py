"""The real kiosk in a process of its own, watched from outside: its words, CPU time and memory."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
import requests

from carl_kiosk.audio.speech import Samples
from carl_kiosk.config import paths
from carl_kiosk.web.address import read_note
from carl_kiosk.web.pairings import Pairings, Scope

Event = dict[str, Any]

_SETTINGS = {
    "CARL_CARL_MODE": "table",
    "CARL_LOCAL_WHISPER": "base",
    "CARL_HISTORY_KEEP": "nothing",
    "CARL_LOG_LEVEL": "debug",
    "CARL_WEB_BIND": "127.0.0.1",
    "CARL_WEB_PORT": "0",
    **{f"CARL_ENGINES_{stage}": "local" for stage in ("HEAR", "SPOT", "CHECK")},
}
_LOOK_SECONDS = 0.5
_PATIENCE_SECONDS = 300


class Kiosk:
    def __init__(self, process: subprocess.Popen[str], state_dir: Path) -> None:
        self._process = process
        self._state_dir = state_dir
        #: Each has `at`, when it came on the monotonic clock.
        self.events: list[Event] = []
        self.log: list[tuple[float, str]] = []
        self.peak_mb = 0
        self._readers = [
            _read(
                process.stdout, lambda at, line: self.events.append(json.loads(line) | {"at": at})
            ),
            _read(process.stderr, lambda at, line: self.log.append((at, line))),
        ]

    def named(self, event: str) -> list[Event]:
        return [each for each in self.events if each["event"] == event]

    def listening(self) -> float:
        """Wait until it listens, and return when that was."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (times := [at for at, line in self.log if line == "INFO listening"]):
            if not self._runs_on() or time.monotonic() > deadline:
                self._give_up()
        return times[0]

    def finish(self) -> None:
        while self._runs_on():
            pass
        for reader in self._readers:
            reader.join()
        if self._process.returncode:
            self._give_up()

    def pause(self) -> None:
        address = read_note(self._state_dir)
        if address is None:
            sys.exit("The kiosk serves no page, so it cannot be paused.")
        _, token = Pairings(self._state_dir).issue("Benchmark", Scope.SCRIPT)
        with requests.Session() as session:
            session.trust_env = False
            session.post(
                f"http://127.0.0.1:{address.port}/api/listening",
                json={"listening": False},
                headers={"Authorization": f"Bearer {token}"},
                timeout=30,
            ).raise_for_status()

    def cores(self, seconds: float) -> float:
        """How many cores it keeps busy over the next `seconds`."""
        began, before = time.monotonic(), self.cpu_seconds()
        while time.monotonic() - began < seconds:
            if not self._runs_on():
                self._give_up()
        return (self.cpu_seconds() - before) / (time.monotonic() - began)

    def cpu_seconds(self) -> float:
        stats = (stat.rpartition(")")[2].split() for stat in self._proc("stat"))
        # User and system time, its own and that of the children that it has waited for.
        return sum(int(ticks) for stat in stats for ticks in stat[11:15]) / os.sysconf("SC_CLK_TCK")

    def _runs_on(self) -> bool:
        lines = (line.split() for status in self._proc("status") for line in status.splitlines())
        peak_kib = sum(int(line[1]) for line in lines if line[0] == "VmHWM:")
        self.peak_mb = max(self.peak_mb, round(peak_kib * 1024 / 1e6))
        time.sleep(_LOOK_SECONDS)
        return self._process.poll() is None

    def _proc(self, name: str) -> Iterator[str]:
        """That file in /proc, for the kiosk and for every process under it."""
        family = [str(self._process.pid)]
        for pid in family:
            with suppress(OSError):
                yield Path("/proc", pid, name).read_text()
                for children in Path("/proc", pid).glob("task/*/children"):
                    family += children.read_text().split()

    def _give_up(self) -> None:
        sys.exit("The kiosk failed:\n" + "\n".join(line for _, line in self.log[-20:]))


@contextmanager
def playing(recording: Path, threads: int) -> Iterator[Kiosk]:
    """`carl run` with the owner's knowledge, and no history. With no display it draws to memory."""
    with tempfile.TemporaryDirectory() as folder:
        if (knowledge := paths.state_dir() / "knowledge").is_dir():
            Path(folder, "knowledge").symlink_to(knowledge)
        env = (
            os.environ | _SETTINGS | {"CARL_STATE_DIR": folder, "CARL_LOCAL_THREADS": str(threads)}
        )
        if not env.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"}:
            env["SDL_VIDEODRIVER"] = "dummy"
        command = ["run", "--windowed", "--offline", "--json", "--input", str(recording)]
        with subprocess.Popen(
            [sys.executable, "-m", "carl_kiosk", *command],
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                yield Kiosk(process, Path(folder))
            finally:
                process.terminate()
                process.wait(_PATIENCE_SECONDS)


@contextmanager
def as_recording(sound: Samples, rate: int) -> Iterator[Path]:
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        with wave.open(file.name, "wb") as wav:
            wav.setparams((1, 2, rate, 0, "NONE", ""))
            wav.writeframes((np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes())
        yield Path(file.name)


def _read(stream: IO[str] | None, note: Callable[[float, str], None]) -> threading.Thread:
    def read() -> None:
        with suppress(ValueError):  # The stream is closed under it when the kiosk is stopped.
            for line in stream or ():
                note(time.monotonic(), line.rstrip())

    thread = threading.Thread(target=read, daemon=True)
    thread.start()
    return thread
