"""Spotting by a language model, which reads the talk and writes "Qn:" and "An:" lines."""

import logging
from collections.abc import Callable
from threading import Event

from carl_kiosk.config.prompts import Prompts
from carl_kiosk.core.facts import Spot, Talk
from carl_kiosk.net.language_model import LanguageModel, Prompt, whole
from carl_kiosk.spot import Spotter
from carl_kiosk.spot.llm.filler import is_filler
from carl_kiosk.spot.llm.heard import as_heard, is_unresolved, raises_nothing, was_raised
from carl_kiosk.spot.llm.notes import MAX_REPLY_CHARS, parse
from carl_kiosk.spot.llm.pace import Pace
from carl_kiosk.spot.llm.script import script
from carl_kiosk.spot.llm.spots import debaters_spots, spots

log = logging.getLogger(__name__)

#: A small model heeds the end of a prompt, and little else.
_REQUEST = (
    'Copy what NEW TALK asks after "Q{n}:", or what it claims after "A{n}:". '
    "Do not answer or correct it."
)
#: What a small model may write for an utterance, beyond a question and an answer of its length.
_SPARE_CHARS = 150


class ModelSpotter:
    def __init__(
        self,
        model: LanguageModel,
        prompts: Prompts,
        requests_per_minute: float | None = None,
        *,
        debate: bool = False,
        is_small: bool = False,
        local: Callable[[], Spotter] | None = None,
    ) -> None:
        """`local` takes the talk on which a small model's notes are of no use.

        Raises Mistake if the owner's prompt cannot be read.
        """
        self._local = local
        self._model = model
        self._prompts = prompts
        self._instructions = prompts.text("spot-debate" if debate else "spot", is_small=is_small)
        self._spots = debaters_spots if debate else spots
        self._is_small, self._debate = is_small, debate
        self._pace = Pace(requests_per_minute) if requests_per_minute else None

    def is_idle(self, talk: Talk) -> bool:
        """Whether it is not worth a request."""
        return is_filler(talk) or (self._is_small and raises_nothing(talk, debate=self._debate))

    def spot(self, talk: Talk, cancelled: Event) -> list[Spot]:
        if cancelled.wait(self._pace.turn() if self._pace else 0):
            return []
        if not self._is_small:
            return self._spots(parse(self._ask(script(talk), MAX_REPLY_CHARS, cancelled)), talk)
        text = f"{script(talk)}\n\n{_REQUEST.format(n=len(talk.facts) + 1)}"
        most_chars = sum(_SPARE_CHARS + 2 * len(each.text) for each in talk.new)
        reply = self._ask(text, most_chars, cancelled)
        found = self._spots(as_heard(parse(reply), talk), talk)
        raised = [spot for spot in found if was_raised(spot, talk, debate=self._debate)]
        is_usable = not any(map(is_unresolved, raised)) if raised else reply.strip() == "NONE"
        # Without the gate's model, the device has none to spot with.
        can_spot = all(said.judgement.public is not None for said in talk.new)
        if not is_usable and can_spot and self._local:
            return self._local().spot(talk, cancelled)
        return raised

    def _ask(self, text: str, most_chars: int, cancelled: Event) -> str:
        prompt = Prompt(self._prompts.with_context(self._instructions), text)
        reply, _ = whole(self._model.stream(prompt, cancelled), most_chars)
        log.debug("The spotter wrote %r", reply)
        return reply
