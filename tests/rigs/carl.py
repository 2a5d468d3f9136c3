"""The real `carl` command in a process of its own, away from the developer's settings."""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from carl_kiosk.config import paths

#: Carl with mock GPIO pins. Each line on stdin is `press` or `release`, or `led` to read pin 27.
_WITH_PINS = """
import sys, threading, gpiozero
from gpiozero.pins.mock import MockFactory
from carl_kiosk.cli.main import main

pins = gpiozero.Device.pin_factory = MockFactory()

def finger():
    for line in open(0, closefd=False):
        match line.strip():
            case "press": pins.pin(17).drive_low()
            case "release": pins.pin(17).drive_high()
            case "led": print('{"event": "led", "lit": %d}' % pins.pin(27).state, flush=True)

threading.Thread(target=finger, daemon=True).start()
sys.exit(main())
"""


def environment(folder, extra):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("CARL_", "SDL_", "POSTGRES_"))
        and not name.endswith(("_API_KEY", "DISPLAY"))
    }
    own = {"CARL_CACHE_DIR": str(paths.cache_dir()), "CARL_STATE_DIR": f"{folder}/state"}
    # An empty file keeps Carl from looking in /etc/carl.
    Path(folder, "config.ini").touch()
    return inherited | own | extra


def carl(*arguments, stdin="", env=None):
    """Run to the end. The result has `events` too, if they were asked for."""
    if arguments[:2] == ("knowledge", "get") and not {"--offline", "--help"} & set(arguments):
        assert "CARL_KIWIX_CATALOGUE_URL" in (env or {}), "A test must not reach the real Kiwix"
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-m", "carl_kiosk", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=folder,
            env=environment(folder, env or {}),
            timeout=200,
        )
    assert "Traceback" not in done.stderr, done.stderr
    if "--json" in arguments:
        done.events = [json.loads(line) for line in done.stdout.splitlines()]
    return done


def only(events, kind):
    return [event for event in events if event["event"] == kind]


class Running:
    """`carl run --json`, with a button to press and an LED to look at."""

    def __init__(self, *arguments, env):
        self._arguments = ["run", "--json", *map(str, arguments)]
        self._env = {"GPIOZERO_PIN_FACTORY": "mock", "CARL_BUTTON_LED_PIN": "27"} | env
        self._unread = queue.Queue()
        self.events = []

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log").open("w")
        self.process = subprocess.Popen(
            [sys.executable, "-c", _WITH_PINS, *self._arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            cwd=self._folder.name,
            env=environment(self._folder.name, self._env),
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        return self

    def __exit__(self, *_):
        self.process.kill()
        self._reader.join(10)
        self.process.__exit__(None, None, None)
        self._log.close()
        print(self.log, file=sys.stderr)
        self._folder.cleanup()

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def wait_for_log(self, text, seconds=60):
        deadline = time.monotonic() + seconds
        while text not in self.log:
            assert time.monotonic() < deadline, f"{text!r} was never logged"
            time.sleep(0.05)

    def send(self, line):
        print(line, file=self.process.stdin, flush=True)

    def tap(self):
        self.send("press\nrelease")

    def is_lit(self):
        self.send("led")
        return bool(self.next("led")["lit"])

    def next(self, kind, seconds=60):
        while True:
            self.events.append(event := self._unread.get(timeout=seconds))
            if event["event"] == kind:
                return event

    def _read(self):
        for line in self.process.stdout:
            self._unread.put(json.loads(line))
