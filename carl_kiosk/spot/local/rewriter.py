"""From the rewriter's line to spots, if code can see that it kept to the talk."""

import re
from collections.abc import Sequence

from carl_kiosk.core.facts import Spot
from carl_kiosk.core.talk import Utterance
from carl_kiosk.english.faithful import grounded
from carl_kiosk.english.keywords import overlap, stems
from carl_kiosk.english.prose import capitalised
from carl_kiosk.models.t5 import T5
from carl_kiosk.models.talk_format import SEPARATOR, rewriter_input
from carl_kiosk.spot.matter import stands_alone

#: The least mean log-probability of a line's tokens.
_LEAST_SCORE = -0.25
_WHOLE_KEYWORDS = 3
_MOVING_ON = re.compile(r"(?i)(?:and|what about|how about)\b")


class LocalRewriter:
    def __init__(self, model: T5) -> None:
        self._model = model

    def rewrite(self, earlier: Sequence[str], words: str, utterance: Utterance) -> list[Spot]:
        drafts = self._model.write(rewriter_input(earlier, words))
        lines = (each.line for each in drafts if each.score >= _LEAST_SCORE)
        parts = (part for line in lines for part in line.split(SEPARATOR))
        spots = [spot for part in parts if (spot := _spot(part, earlier, words, utterance))]
        # A question that was whole is not lost with a rewrite that strayed from it.
        is_question = words.endswith("?") and any(x.line.startswith("Q: ") for x in drafts[:1])
        is_whole = is_question and stands_alone(words)
        return spots or ([Spot(capitalised(words), None, utterance)] if is_whole else [])


def _strays(text: str, words: str) -> bool:
    """Whether words that were whole have given way to those of the turns before."""
    is_whole = stands_alone(words) and len(stems(words)) >= _WHOLE_KEYWORDS
    return is_whole and overlap(words, text) < 0.5 and overlap(text, words) < 0.5


def _stands_still(text: str, earlier: Sequence[str], words: str) -> bool:
    """Whether "And a swan?" has come out as the question before it, with no swan."""
    new = stems(words) - stems(" ".join(earlier))
    return bool(_MOVING_ON.match(words) and new and not new & stems(text))


def _spot(part: str, earlier: Sequence[str], words: str, utterance: Utterance) -> Spot | None:
    kind, _, draft = part.partition(": ")
    text = kind in ("Q", "C", "R") and grounded(draft, earlier, words, is_question=kind == "Q")
    if not text or _strays(text, words) or _stands_still(text, earlier, words):
        return None
    if kind == "C":
        return Spot.claim(capitalised(text), utterance)
    question, _, reply = text.partition("?")
    answer = capitalised(reply.strip(" .")) if kind == "R" else None
    return (
        None if answer == "" else Spot(f"{capitalised(question.rstrip('. '))}?", answer, utterance)
    )
