"""The median seconds, on one thread, to judge and rewrite an utterance and to check a fact.

python -m benchmarks.talk_speed
"""

import json
import statistics
import time
from dataclasses import replace
from threading import Event

from benchmarks.talk import cases_of
from carl_kiosk.app.settings import load
from carl_kiosk.check import Progress
from carl_kiosk.config.settings import Local
from carl_kiosk.core.facts import Fact, Talk
from carl_kiosk.core.talk import Utterance
from carl_kiosk.providers.local.engines import LocalEngines
from carl_kiosk.spot.gate import Gate


def main() -> None:
    engines = LocalEngines(replace(load(offline=True), local=Local(threads=1)), print)
    gate, spotter = Gate("Carl", engines.gate(), engines.rewriter), engines.spotter()
    checker = engines.checker()
    seconds: dict[str, list[float]] = {"small_talk": [], "fact": [], "check": []}
    for case in cases_of("dev"):
        said: tuple[Utterance, ...] = ()
        for turn in case.turns:
            began, heard = time.perf_counter(), Utterance(turn["text"])
            heard = replace(heard, judgement=gate.judge(Talk((heard,), said)))
            spots = spotter.spot(Talk((heard,), said), Event())
            seconds["fact" if spots else "small_talk"].append(time.perf_counter() - began)
            said += (heard,)
            for spot in spots:
                began = time.perf_counter()
                checker.check(Fact.of(1, spot), Progress())
                seconds["check"].append(time.perf_counter() - began)
    print(json.dumps({kind: round(statistics.median(each), 3) for kind, each in seconds.items()}))


if __name__ == "__main__":
    main()
