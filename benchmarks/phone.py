"""Whether a stalled phone delays the screen, and what the page costs when nobody looks at it.

python -m benchmarks.phone [--questions 100]

The real kiosk, headless, answers long typed questions through the tests' loopback Gemini. The time
runs from sending a question to its reply and its banner's event, which both follow the drawing.
"""

import argparse
import socket
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from importlib import import_module
from itertools import count
from pathlib import Path

from carl_kiosk.config.settings import Key, Settings, Web
from carl_kiosk.web.address import read_note
from carl_kiosk.web.bridge import Bridge
from carl_kiosk.web.page import Page
from carl_kiosk.web.pairings import Pairings, Scope

_PHONES = 8
_IDLE_SECONDS = 10
#: Long, so that a phone's buffers are full within a dozen questions.
_QUESTION = "How many moons does the planet " + "x" * 1800 + " number {} have?"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=100)
    questions = parser.parse_args().questions
    _idle()
    _stalled(questions)


def _stalled(questions: int) -> None:
    # The rigs have no annotations, so they are kept from the type checker.
    carl, gemini, served = (import_module(f"tests.rigs.{n}") for n in ("carl", "gemini", "served"))
    numbers = count()

    def timed() -> float:
        began = time.perf_counter()
        script.ask(_QUESTION.format(next(numbers))).raise_for_status()
        kiosk.next("banner")
        return 1000 * (time.perf_counter() - began)

    with ExitStack() as stack:
        state_dir = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(gemini.Gemini(check=lambda _: "It has two moons."))
        env = server.env | {"CARL_STATE_DIR": str(state_dir), "CARL_WEB_PORT": "0"}
        env |= {f"CARL_ENGINES_{stage}": "gemini" for stage in ("HEAR", "SPOT", "CHECK")}
        kiosk = stack.enter_context(
            carl.Running("--headless", env=env | {"CARL_LOG_LEVEL": "warning"})
        )
        port = served.until(lambda: read_note(state_dir), 60).port
        pairings = Pairings(state_dir)
        script = served.Client(port, pairings.issue("Script", Scope.SCRIPT)[1])
        served.until(script.ask, 60)
        kiosk.next("banner")

        # The two take turns, so that whatever else the machine is doing falls on both.
        times: dict[int, list[float]] = {0: [], _PHONES: []}
        for phones in (0, _PHONES) * 2:
            with ExitStack() as stalled:
                for path in ("/page/feed", "/api/events") * (phones // 2):
                    token = pairings.issue("Phone", Scope.OWNER)[1]
                    phone: socket.socket = stalled.enter_context(served.stalled(port, token, path))
                    assert phone.recv(12) == b"HTTP/1.1 200"
                times[phones] += [timed() for _ in range(questions // 2)]
        for phones, taken in times.items():
            median, p95 = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
            print(f"{phones} stalled phones: median {median:.0f} ms, 95th percentile {p95:.0f} ms")


def _idle() -> None:
    """The page alone, in this process, so that none of the kiosk's own work is counted."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(
            web=Web(port=0), state_dir=Path(folder), origins={Key("web", "port"): ""}
        )
        with closing(Page(Bridge(settings), lambda _: settings, lambda _: "")) as page:
            import_module("tests.rigs.served").until(lambda: page.address, 60)
            before = time.process_time()
            time.sleep(_IDLE_SECONDS)
            share = (time.process_time() - before) / _IDLE_SECONDS
    print(f"Idle, the page uses {share:.2%} of a core")


if __name__ == "__main__":
    main()
