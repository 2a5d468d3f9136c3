"""From the rewriter's line to spots, if code can see that it kept to the talk."""

import re
from collections.abc import Sequence

from carl_kiosk.core.facts import Spot
from carl_kiosk.core.talk import Utterance
from carl_kiosk.english.faithful import grounded
from carl_kiosk.english.figures import has_figure
from carl_kiosk.english.keywords import overlap, stems
from carl_kiosk.english.prose import capitalised
from carl_kiosk.models.t5 import T5
from carl_kiosk.models.talk_format import NOTHING, SEPARATOR, rewriter_input
from carl_kiosk.spot.matter import is_follow_up, stands_alone

#: The least mean log-probability of a line's tokens.
_LEAST_SCORE = -0.25
_DRAFTS = 3
_WHOLE_KEYWORDS = _TERM_WORDS = 3
_WHAT_IS = re.compile(r"(?:What|Who|Where) (?:is|are|was|were) (.*)\?")
_ASKS = re.compile(r"(?i)\b(?:wh(?:at|o|ich|ere)|mean|name|word|called)|^(?:and|how about)\b")


class LocalRewriter:
    def __init__(self, model: T5) -> None:
        self._model = model

    def rewrite(self, earlier: Sequence[str], words: str, utterance: Utterance) -> list[Spot]:
        given, is_question = rewriter_input(earlier, words), False
        # The likeliest line nearly always serves, and the next few take twice as long.
        for count in (1, _DRAFTS):
            for draft in self._model.write(given, count, never=NOTHING):
                is_question |= draft.line.startswith("Q: ")
                parts = draft.line.split(SEPARATOR) if draft.score >= _LEAST_SCORE else ()
                if spots := [x for part in parts if (x := _spot(part, earlier, words, utterance))]:
                    return [spot for spot in spots if not _is_unasked(spot, words)]
            # A question that was whole is not lost with a rewrite that strayed from it.
            if is_question and words.endswith("?") and stands_alone(words):
                return [Spot(capitalised(words), None, utterance)]
        return []


def _is_unasked(spot: Spot, words: str) -> bool:
    """Given a scrap such as "up the Nile", the model may ask what the Nile is."""
    term = _WHAT_IS.fullmatch(spot.question) if spot.answer is None else None
    is_bare = term and not has_figure(term[1]) and len(stems(term[1])) <= _TERM_WORDS
    return bool(is_bare and " of " not in spot.question and not _ASKS.search(words))


def _strays(text: str, words: str) -> bool:
    """Whether words that were whole have given way to those of the turns before."""
    is_whole = stands_alone(words) and len(stems(words)) >= _WHOLE_KEYWORDS
    return is_whole and overlap(words, text) < 0.5 and overlap(text, words) < 0.5


def _stands_still(text: str, earlier: Sequence[str], words: str) -> bool:
    """Whether "And a swan?" has come out as the question before it, with no swan."""
    new = stems(words) - stems(" ".join(earlier))
    return bool(is_follow_up(words) and new and not new & stems(text))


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
