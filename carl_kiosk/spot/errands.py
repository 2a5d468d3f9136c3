"""Which questions are errands, such as a spelling or the time, and what they are about."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from carl_kiosk.core.facts import Errand
from carl_kiosk.core.judgement import VoiceCommand
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.words import sentences
from carl_kiosk.models.talk_format import WISHES_WITH_TERM

if TYPE_CHECKING:
    from carl_kiosk.models.gate import GateModel

#: Any other errand needs a term that its step knows, but the clock always has an answer.
_SURE_WISH, _SURE_OF_THE_CLOCK, _SURE_TERM = 0.5, 0.7, 0.3
ERRANDS = (*WISHES_WITH_TERM, "date", "current")
_OF_THE_CLOCK = (VoiceCommand.TIME, VoiceCommand.DATE, VoiceCommand.OFFSET)
_OF_A_PERSON = (VoiceCommand.AGE, VoiceCommand.ALIVE)
#: Such a place has no name that the gate could point at: "over there", "at Gran's".
_ELSEWHERE = re.compile(r"(?i)\b(?:in|at(?! the moment)|there|where|under|back home)\b")


def errand_in(
    model: "GateModel", wishes: Mapping[str, float], earlier: Sequence[str], text: str
) -> Errand | None:
    """Given that the text is said to Carl, and the gate's odds for each wish in it."""
    wish = max(ERRANDS, key=wishes.__getitem__)
    command = VoiceCommand[wish.upper()]
    least = _SURE_OF_THE_CLOCK if command in _OF_THE_CLOCK else _SURE_WISH
    if wishes[wish] < least * (1 - wishes["none"]):
        return None
    term, odds = model.term(earlier, text) if wish in WISHES_WITH_TERM else ("", 1.0)
    is_here = command is VoiceCommand.TIME and not _ELSEWHERE.search(sentences(text)[-1])
    is_whole = bool(term) or wish not in WISHES_WITH_TERM or is_here
    is_plain = odds >= _SURE_TERM and is_whole and not _has_more_to_it(command, term, text)
    return Errand(command, term) if is_plain else None


def _has_more_to_it(command: VoiceCommand, term: str, text: str) -> bool:
    """As in "How old was she in 1990?", "Bono's wife" and "What does it mean in Greek?"."""
    if command is VoiceCommand.DEFINE:
        return bool(re.search(r"(?i)\bmeans? in\b", text))
    if command not in (*_OF_THE_CLOCK, *_OF_A_PERSON):
        return False
    name = re.escape(term)
    is_relative = re.search(rf"(?i)\b{name}['’]s (?!age\b)\w|(?<!\bage) of {name}\b", text)
    # "One" is as often a pronoun.
    has_figure = re.search(r"[02-9]|1\d", to_digits(sentences(text)[-1].replace(term, "")))
    return bool(has_figure or (command in _OF_A_PERSON and is_relative))
