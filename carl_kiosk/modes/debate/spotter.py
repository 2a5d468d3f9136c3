"""Spotting in a debate, where a turn is long and may hold many claims."""

import re
from dataclasses import replace
from threading import Event

from carl_kiosk.core.facts import Spot, Talk
from carl_kiosk.core.quoting import is_whole_of
from carl_kiosk.english.words import sentences
from carl_kiosk.spot import Spotter
from carl_kiosk.spot.gate import Gate
from carl_kiosk.spot.local.spotter import LocalSpotter

#: "That's nonsense" may disown the sentence before it, so the two are read together.
_COMMENT = re.compile(r"(?:\w+,? )?(?:that|this|which)\b\S*(?: \S+){1,4}", re.IGNORECASE)


class DebateSpotter(LocalSpotter):
    def _pieces(self, text: str) -> list[str]:
        pieces: list[str] = []
        for sentence in sentences(text):
            is_comment = pieces and _COMMENT.fullmatch(sentence)
            pieces.append(f"{pieces.pop()} {sentence}" if is_comment else sentence)
        return pieces


class JudgingSpotter:
    """Has the gate judge each claim by itself, as a fact must not vouch for the words beside it."""

    def __init__(self, spotter: Spotter, gate: Gate) -> None:
        self._spotter = spotter
        self._gate = gate

    def spot(self, talk: Talk, cancelled: Event) -> list[Spot]:
        spots = self._spotter.spot(talk, cancelled)
        return [spot if is_whole_of(spot) else self._judged(spot) for spot in spots]

    def _judged(self, spot: Spot) -> Spot:
        turn = spot.utterance
        own = self._gate.judge(Talk((replace(turn, text=spot.wording),)))
        judgement = replace(own, topic=own.topic or turn.judgement.topic)
        return replace(spot, utterance=replace(turn, judgement=judgement))
