"""What Carl tells people of itself: how to begin, and who hears them."""

import math
import re
from collections.abc import Iterator

from carl_kiosk.core.commands import Command, ReportPrivacy, Welcomed
from carl_kiosk.core.scene import Message, State
from carl_kiosk.core.talk import Utterance
from carl_kiosk.core.wording import Phrase

#: Nothing tells Carl whether a button is wired to its pin.
_PRESS = Phrase(
    "Press the button or tap the screen, and ask, from your seat, what the capital of Australia is."
)
_TAP = Phrase("Tap the screen and ask, from your seat, what the capital of Australia is.")
_ASK = Phrase("Now ask, from your seat, what the capital of Australia is.")
_UNHEARD = Phrase("Nothing was heard. Then ask, from your seat, what the capital of Australia is.")
#: The two words of that question, in each language that it is put in.
_WORDS = (r"\b(?:capitale?|hauptstadt|hoofdstad)\b", r"\baustr[aá]li(?:a|[eë]|ens?)\b")
_CLOSER = Phrase("Move me closer")
_MESSAGE_SECONDS = 8.0
#: Long enough to read the welcome and ask, so a silence after it means that Carl is out of reach.
_ANSWER_SECONDS = 20.0
#: People who go on with their meal instead are not lectured.
_TRIES = 3
#: A pause this soon after a start of listening is part of the same meal.
_MEAL_SECONDS = 3 * 3600.0


class Guide:
    def __init__(self, privacy: str = "", *, welcome: bool = False) -> None:
        """`privacy` is one line on what is kept and who receives it."""
        self._privacy = privacy
        self._tries_left = _TRIES if welcome else 0
        self._listening_since = -math.inf
        self._verdict: Message | None = None
        self._judged_at = -math.inf
        self.tip: str | None = None

    def start(self, now: float) -> Iterator[Command]:
        self._listening_since = now
        if self._privacy:
            yield ReportPrivacy(self._privacy)

    def hear(self, utterance: Utterance, now: float) -> Iterator[Command]:
        if not self._tries_left:
            return
        is_good = all(re.search(word, utterance.text, re.IGNORECASE) for word in _WORDS)
        heard = Phrase("Heard “{words}”", words=utterance.text)
        self._verdict = Message(Phrase("Good") if is_good else _CLOSER, heard)
        self._judged_at = now
        self._tries_left = 0 if is_good else self._tries_left - 1
        if not self._tries_left:
            yield Welcomed()

    def see_banner(self) -> Iterator[Command]:
        """Whoever gets a banner for some other question needs no lesson."""
        if self._tries_left:
            self._tries_left, self._verdict = 0, None
            yield Welcomed()

    def clear(self) -> None:
        self._verdict = None

    def tip_between_meals(self, state: State, now: float) -> str | None:
        is_idle = state is State.PAUSED and now - self._listening_since > _MEAL_SECONDS
        return self.tip if is_idle else None

    def message(self, state: State, now: float, *, button_works: bool) -> Message | None:
        if state is not State.LISTENING:
            is_due = self._tries_left and state is State.PAUSED
            return Message(_PRESS if button_works else _TAP, idle=True) if is_due else None
        if self._verdict and now - self._judged_at < _MESSAGE_SECONDS:
            return self._verdict
        if self._tries_left and now - max(self._listening_since, self._judged_at) > _ANSWER_SECONDS:
            return Message(_CLOSER, _UNHEARD, idle=True)
        if self._tries_left:
            return Message(_ASK, self._privacy, idle=True)
        if self._privacy and now - self._listening_since < _MESSAGE_SECONDS:
            return Message(self._privacy, idle=True)
        return None
