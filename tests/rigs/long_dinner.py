"""A dinner heard through Gemini while its connections come and go.

The words are numbered tones, and the service is the loopback stand-in. Time is scaled.
"""

import queue
import random
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice

import numpy as np

from carl_kiosk.audio.speech import SAMPLE_RATE, Samples, Speech
from carl_kiosk.config.settings import HOLD_SECONDS, PRE_ROLL_SECONDS
from carl_kiosk.core.scene import Leaving
from carl_kiosk.hear import Hearer
from carl_kiosk.net.outage import Outage
from carl_kiosk.providers.failover import Failover, FailoverHearer
from carl_kiosk.providers.gemini.account import Account
from carl_kiosk.providers.gemini.hearer import GeminiHearer
from carl_kiosk.providers.gemini.model_fallback import ModelFallback
from tests.rigs import gemini_live as live

_CHUNK_SAMPLES = SAMPLE_RATE // 10
_MISHAPS = (live.DROP, live.DEAF, live.GO_AWAY, live.ABORTED, live.INTERNAL, None)


@dataclass
class Stretch:
    speech: Speech
    words: list[int]
    sound: Samples
    #: Those of its words that came back, in order.
    heard: list[int] = field(default_factory=list)


@dataclass
class Result:
    stretches: list[Stretch] = field(default_factory=list)
    mishaps: int = 0


def talk(seconds: float, chance: random.Random) -> Iterator[Stretch]:
    """Mostly short remarks on each other's heels, with some speeches, coughs, laughs and lulls."""
    numbers = (number % live.NUMBERS for number in count())
    now_s = 0.0
    while now_s < seconds:
        words = list(islice(numbers, min(36, 1 + int(chance.expovariate(1 / 10)))))
        kind = chance.random()
        if kind < 0.05:
            words, voice = [], [live.cough(0.4)]
        elif kind < 0.10:
            voice = [live.tones(words), live.cough(1.5)]
        elif kind < 0.30 and len(words) > 1:
            # Long enough for the server to split the stretch, but not for Carl.
            cut = chance.randrange(1, len(words))
            voice = [live.tones(words[:cut]), live.silence(0.5), live.tones(words[cut:])]
        else:
            voice = [live.tones(words)]
        sound = np.concatenate([live.silence(PRE_ROLL_SECONDS), *voice, live.silence(HOLD_SECONDS)])
        yield Stretch(Speech(now_s), words, sound)
        lull_s = chance.choices([0, 4, 120], [60, 39, 1])[0] * chance.random()
        now_s += len(sound) / SAMPLE_RATE + lull_s


def speak(stretches: list[Stretch], waiting: queue.Queue[Stretch | None], speed: float) -> None:
    began = time.monotonic()
    for stretch in stretches:
        speech, sound = stretch.speech, stretch.sound
        for at in range(0, len(sound), _CHUNK_SAMPLES):
            due = began + (speech.start_s + (at + _CHUNK_SAMPLES) / SAMPLE_RATE) / speed
            time.sleep(max(0, due - time.monotonic()))
            speech.add(sound[at : at + _CHUNK_SAMPLES])
            if at == 0:
                waiting.put(stretch)
        end_s = speech.start_s + len(sound) / SAMPLE_RATE - HOLD_SECONDS
        speech.end(end_s, began + end_s / speed)
    waiting.put(None)


def dine(
    seconds: float, speed: float, seed: int, lag_s: float, mishap_seconds: float = 240
) -> Result:
    """Five in six connections meet a mishap, within `mishap_seconds` of sound."""
    chance = random.Random(seed)
    result = Result(list(talk(seconds, chance)))
    waiting: queue.Queue[Stretch | None] = queue.Queue(len(result.stretches) + 1)
    with live.LiveServer(speed=speed) as server:
        server.lag_s, server.keeps_frames = lag_s, False
        server.mishaps.extend(
            live.Mishap(what, chance.uniform(0, mishap_seconds)) if what else None
            for what in chance.choices(_MISHAPS, k=5 * len(result.stretches))
        )
        account = Account(server.url, live.KEY, live.Tally())
        cloud = GeminiHearer(account, ModelFallback([live.MODEL]), live.hurried(speed))
        failover = Failover[Hearer](
            "hear", cloud, None, leaving=Leaving.SOUND, post=lambda _: None, patience_seconds=20
        )
        hearer = FailoverHearer(failover)
        threading.Thread(target=speak, args=(result.stretches, waiting, speed), daemon=True).start()
        previous = result.stretches[0]
        while stretch := waiting.get(timeout=seconds):
            _hear(hearer, stretch, previous)
            previous = stretch if stretch.words else previous
        hearer.rest()
    result.mishaps = sum(len(call.befell) for call in server.calls)
    return result


def _hear(hearer: Hearer, stretch: Stretch, previous: Stretch) -> None:
    """A word may come back with the next stretch, and is then credited to its own."""
    with suppress(Outage):
        for final in [utterance for utterance in hearer.hear(stretch.speech) if utterance.final]:
            for word in map(int, final.text.split()):
                is_stray = word not in stretch.words and word in previous.words
                (previous if is_stray else stretch).heard.append(word)
