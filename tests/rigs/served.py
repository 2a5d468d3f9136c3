"""The real page and main loop in this process, on loopback, with a checker that a test scripts."""

import json
import socket
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from unittest.mock import patch

import requests

from carl_kiosk.app import modes
from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.app.loop.main_loop import Kiosk
from carl_kiosk.app.loop.workers import Workers
from carl_kiosk.app.settings import load
from carl_kiosk.core.events import Quit, Ready
from carl_kiosk.core.facts import Outcome, Source, Verdict
from carl_kiosk.core.flow import Flow
from carl_kiosk.core.scene import State
from carl_kiosk.history.recorder import Recorder
from carl_kiosk.screen.headless import Headless
from carl_kiosk.web.bridge import Bridge
from carl_kiosk.web.page import Page
from carl_kiosk.web.pairings import Pairings, Scope
from tests.rigs.talk import plain_gate

MARS = Verdict(
    Outcome.ANSWER,
    "Mars has two moons.",
    (Source("Wikipedia", "https://en.wikipedia.org/wiki/Mars", "2022-11"),),
    passage="Mars has two small moons, Phobos and Deimos.",
    confidence=0.9,
    reasons=("The passage names both.",),
)


def until(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


class Client(requests.Session):
    def __init__(self, port, token=None, origin="http://127.0.0.1"):
        super().__init__()
        self.trust_env = False
        self.url = f"{origin}:{port}"
        if token:
            self.headers["Authorization"] = f"Bearer {token}"

    def request(self, method, path, **options):
        return super().request(method, self.url + path, **{"timeout": 30} | options)

    def ask(self, text="How many moons does Mars have?"):
        return self.post("/api/ask", json={"text": text})

    @contextmanager
    def events(self, path):
        """Each as its name, or None, and its data."""

        def parsed():
            name = None
            for line in response.iter_lines(chunk_size=None, decode_unicode=True):
                field, _, value = line.partition(": ")
                if field == "data":
                    yield name, json.loads(value)
                name = value if field == "event" else None

        with self.get(path, stream=True) as response:
            assert response.status_code == 200, response.text
            yield parsed()


def stalled(port, token, path):
    """A phone that opens a stream, and never reads from it."""
    phone = socket.socket()
    phone.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    phone.connect(("127.0.0.1", port))
    head = f"GET {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n"
    phone.sendall(head.encode())
    return phone


class Served:
    def __init__(self, folder, *, ready=True, **environ):
        self.state_dir = folder / "state"
        self.config = folder / "config.ini"
        self.config.touch()
        own = {"CARL_STATE_DIR": str(self.state_dir), "CARL_CACHE_DIR": str(folder / "cache")}
        self.environ = {"CARL_WEB_PORT": "0"} | own | environ
        self.pairings = Pairings(self.state_dir)
        #: A verdict, or a function from the check's progress to one.
        self.verdict = MARS
        self.reloads = 0
        self._ready = ready

    def __enter__(self):
        # These only set how soon the server notices a change, or that it is to stop.
        self._haste = ExitStack()
        self._haste.enter_context(patch("cheroot.server.HTTPServer.expiration_interval", 0.02))
        self._haste.enter_context(patch("carl_kiosk.web.page._TICK_SECONDS", 0.05))
        self._haste.enter_context(patch("carl_kiosk.web.streams._HEARTBEAT_SECONDS", 0.1))
        self.bridge = Bridge(self.load(), Inbox())
        self.page = Page(self.bridge, self.load, lambda _: "Nothing leaves this device.")
        self._loop = threading.Thread(target=self._run, daemon=True)
        self._loop.start()
        if self._ready:
            self.bridge.post(Ready())
            until(lambda: self.bridge.scene.state is State.PAUSED)
        return self

    def __exit__(self, *_):
        self.bridge.post(Quit())
        self._loop.join(10)
        self.page.close()
        self._haste.close()

    def load(self, saved=None):
        environ = {name: value for name, value in self.environ.items() if value is not None}
        return load(self.config, environ=environ, saved=saved)

    @property
    def port(self):
        return until(lambda: self.page.address, 60).port

    def client(self, scope=Scope.OWNER):
        return Client(self.port, scope and self.pairings.issue("Test", scope)[1])

    def spot(self, talk, cancelled):
        return []

    def check(self, fact, progress):
        return self.verdict(progress) if callable(self.verdict) else self.verdict

    def _run(self):
        flow = Flow(modes.policy(self.bridge.settings, live=True), has_history=True)
        with (
            closing(Workers(plain_gate(), self, self, self.bridge.inbox)) as workers,
            closing(Recorder(self.bridge.settings, self.bridge.post)) as recorder,
        ):
            kiosk = partial(Kiosk, flow, Headless(), self.bridge, [workers], [self.page, recorder])
            while kiosk().run(threading.Event(), linger=False).to_reload:
                self.reloads += 1
