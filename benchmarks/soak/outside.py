"""Gemini and a phone, in a process of their own, so that none of it is counted as Carl's."""

import multiprocessing
import re
import zlib
from collections import deque
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import requests

from tests.rigs import gemini_live, gemini_rest
from tests.rigs.gemini import Gemini
from tests.rigs.streaming import Pause, Request

_ANSWER_SECONDS = 120
_LATE_SECONDS = 1.0
_PAGES = ("/", "/api/state", "/api/history")


def tag(question: str) -> str:
    """What the stand-in puts in a banner, to show which question it answers."""
    return f"entry {zlib.crc32(' '.join(question.split()).encode()) % 10_000}"


class Outside:
    def __init__(self) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        spawning = multiprocessing.get_context("spawn")
        self._process = spawning.Process(target=_serve, args=[theirs], daemon=True)
        self._process.start()

    def do(self, deed: str, *arguments: object) -> Any:
        """Call a method of `_World`."""
        self._pipe.send((deed, arguments))
        if not self._pipe.poll(_ANSWER_SECONDS):
            raise TimeoutError(f"The stand-ins did not finish `{deed}`.")
        return self._pipe.recv()

    def close(self) -> None:
        self._process.terminate()
        self._process.join(_ANSWER_SECONDS)


class _World:
    def __init__(self) -> None:
        self.gemini = Gemini([], self._spot, self._check)
        live = self.gemini.live
        live.lag_s, live.keeps_frames = 0.0, False
        # The stand-ins note all that they are sent, which over hours would fill the memory.
        latest: Any = deque(maxlen=1)
        live.sent = live.calls = self.gemini.rest.requests = latest
        self._weather = "fine"
        self._stream: requests.Response | None = None

    def settings(self) -> dict[str, str]:
        return dict(self.gemini.env)

    def expect(self, turns: list[str]) -> None:
        self.gemini.live.script = deque(turns)

    def turn(self, weather: str) -> None:
        """It is "fine", "down", "spent" or "late"."""
        self._weather = weather
        self.gemini.reachable = weather != "down"
        self.gemini.live.refusal = (429, gemini_live.QUOTA[1]) if weather == "spent" else None

    def visit(self, url: str, token: str) -> bool:
        """Look at the page, and leave a stream of events open and unread until the next visit."""
        if self._stream:
            self._stream.close()
        with suppress(requests.RequestException), requests.Session() as phone:
            phone.trust_env = False
            phone.headers["Authorization"] = f"Bearer {token}"
            pages = [phone.get(url + page, timeout=30) for page in _PAGES]
            self._stream = phone.get(f"{url}/api/events", stream=True, timeout=30)
            return all(page.ok for page in pages)
        return False

    def _spot(self, request: Request) -> object:
        if self._weather == "spent":
            return gemini_rest.minute_quota()
        said = re.findall(r'"(.*)"', request.text.partition("NEW TALK")[2])[-1]
        number = re.findall(r"\d+", request.text)[-1]
        return f"Q{number}: {said}" if "?" in said else "NONE"

    def _check(self, request: Request) -> object:
        if self._weather == "spent":
            return gemini_rest.minute_quota()
        question = re.findall(r'Question: "(.*)"', request.text)[-1]
        wait = [Pause(_LATE_SECONDS)] if self._weather == "late" else []
        pieces = ("FACT: Volume two of the almanac ", f"settles it, in {tag(question)}.")
        return [
            *wait,
            *map(gemini_rest.words, pieces),
            gemini_rest.grounding(),
            gemini_rest.finish(),
        ]


def _serve(pipe: Connection) -> None:
    world = _World()
    with world.gemini, suppress(EOFError):
        while True:
            deed, arguments = pipe.recv()
            pipe.send(getattr(world, deed)(*arguments))
