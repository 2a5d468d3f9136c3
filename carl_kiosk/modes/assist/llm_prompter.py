"""Prompting by a language model, in the persona's voice and from the persona's documents."""

import logging
import re
from collections.abc import Callable, Sequence

from carl_kiosk.check import Progress
from carl_kiosk.config.prompts import Prompts
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.facts import Fact, Outcome, Verdict
from carl_kiosk.core.suggestions import SuggestionType, Turn
from carl_kiosk.core.talk import Audience
from carl_kiosk.english.keywords import stems
from carl_kiosk.english.quoting import quoted
from carl_kiosk.english.support import added_figures
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.modes.assist import reply
from carl_kiosk.modes.assist.cards import CARD_CHARS, Search
from carl_kiosk.modes.assist.vetting import flaw
from carl_kiosk.net.language_model import LanguageModel, Prompt, Words, whole

log = logging.getLogger(__name__)

#: Room for a model that thinks aloud. One that writes more has lost its way.
_LONGEST_REPLY = 8000
_LONGEST_TURN = 2000
#: How much of what a card adds to the talk must be in a passage that the model did not cite.
_UNCITED_SHARE = 0.5
_OBJECTION = re.compile(
    r"(?i)\b(?:too (?:expensive|much|risky|slow|complicated)|cheaper|not (?:sure|convinced)"
    r"|concern\w*|worr(?:y|ied)|competitor|already (?:use|have)|can(?:no|')t afford)\b"
)


class ModelPrompter:
    def __init__(
        self,
        model: LanguageModel,
        prompts: Prompts,
        engine: str,
        persona: Callable[[], str],
        search: Search,
        *,
        is_small: bool = False,
    ) -> None:
        """`persona` gives its prompt, which the owner may change at any time."""
        self._is_small = is_small
        self._model = model
        self._prompts = prompts
        self._engine = engine
        self._persona = persona
        self._search = search
        self._frame = prompts.text("assist")

    def check(self, fact: Fact, progress: Progress) -> Verdict:
        passages = self._passages(fact)
        if self._is_small and not _calls_for_card(fact, passages):
            return Verdict(Outcome.SKIP, reasons=("It is not a matter for the documents.",))
        ask = self._ask_whole if self._is_small else self._ask
        card = ask(self._prompt(fact, passages), progress)
        if progress.cancelled.is_set():
            return Verdict(Outcome.DROPPED, engine=self._engine)
        used = _used(card, passages, fact)
        kind = card.type or _likely_type(card.text, fact)
        reason = None if card.text else "The model stayed silent."
        if card.text and self._is_small:
            brief = self._prompts.with_context(self._persona())
            is_answer = kind is SuggestionType.ANSWER
            reason = flaw(card, fact, passages, brief, is_sourced=bool(used), is_answer=is_answer)
        if reason:
            outcome = Outcome.SKIP if fact.audience is Audience.TABLE else Outcome.UNVERIFIABLE
            return Verdict(outcome, engine=self._engine, reasons=(reason,))
        return Verdict(
            Outcome.ANSWER,
            card.text,
            tuple(dict.fromkeys(passage.source for passage in used)),
            self._engine,
            passage=used[0].text if used else None,
            type=kind,
            reasons=(f"Passages found: {len(passages)}. Used: {len(used)}.",),
        )

    def _passages(self, fact: Fact) -> list[Passage]:
        # "And how much is that?" is about whatever came before it.
        before = [turn.text for turn in fact.context[-2:-1]]
        leans = before and "?" in fact.question and len(stems(fact.question)) < 2
        try:
            found = self._search(f"{before[0]} {fact.question}" if leans else fact.question)
        except Fault as fault:
            log.warning("The suggestion goes ahead without the documents: %s", fault)
            return []
        return [each.passage for each in found]

    def _ask_whole(self, prompt: Prompt, progress: Progress) -> reply.Reply:
        """Only a whole card can be vetted, so there are no drafts."""
        written, _ = whole(self._model.stream(prompt, progress.cancelled), 2 * CARD_CHARS)
        log.debug("The prompter wrote %r", written)
        return reply.read(written)

    def _ask(self, prompt: Prompt, progress: Progress) -> reply.Reply:
        written, shown, card = "", "", reply.Reply()
        try:
            for piece in self._model.stream(prompt, progress.cancelled):
                written += piece.text if isinstance(piece, Words) else ""
                if progress.cancelled.is_set() or len(written) > _LONGEST_REPLY:
                    break
                if (draft := reply.draft(written)) != shown:
                    progress.draft(shown := draft)
            log.debug("The prompter wrote %r", written)
            card = reply.read(written[:_LONGEST_REPLY])
        finally:
            if shown and not card.text:
                progress.draft("")
        return card

    def _prompt(self, fact: Fact, passages: Sequence[Passage]) -> Prompt:
        *earlier, newest = fact.context or (Turn(fact.question),)
        data = {
            # It only grows, so a server need not read it again.
            "earlier": [_as_data(turn, turn.text) for turn in earlier],
            "passages": [
                {"number": number, "document": passage.source.name, "text": passage.headed}
                for number, passage in enumerate(passages, 1)
            ],
            "newest": _as_data(newest, fact.question),
        }
        instructions = self._prompts.with_context(f"{self._persona()}\n\n{self._frame}")
        return Prompt(instructions, quoted(data))


def _calls_for_card(fact: Fact, passages: Sequence[Passage]) -> bool:
    """A small model writes a card for anything or for nothing, so the choice is made for it."""
    if fact.audience is not Audience.TABLE or _OBJECTION.search(fact.question):
        return True
    judged = fact.utterance.judgement
    return bool(passages) and (judged.is_inquiry or judged.public is None)


def _as_data(turn: Turn, text: str) -> dict[str, object]:
    if turn.type:
        return {"your_card": text}
    who = {"speaker": turn.speaker} if turn.speaker else {}
    return {**who, **({"owner": True} if turn.is_own else {}), "said": text[-_LONGEST_TURN:]}


def _used(card: reply.Reply, passages: Sequence[Passage], fact: Fact) -> list[Passage]:
    """A model may cite what it never read, and use what it does not cite, so the words decide."""
    words = stems(card.text)
    added = words - stems(fact.question) or words
    held = [added & stems(passage.headed) for passage in passages]
    used = [at for at, shared in enumerate(held) if shared and at + 1 in card.cited]
    if passages and not used:
        best = max(range(len(held)), key=lambda at: len(held[at]))
        used = [best] if held[best] and len(held[best]) >= _UNCITED_SHARE * len(added) else []
    # No document vouches for a figure that neither it nor the speaker gave.
    given = " ".join([fact.question, *(passages[at].text for at in used)])
    return [] if added_figures(card.text, given) else [passages[at] for at in used]


def _likely_type(card: str, fact: Fact) -> SuggestionType:
    if card.rstrip('"”').endswith("?") or card.startswith("Ask "):
        return SuggestionType.QUESTION
    if "?" in fact.question or fact.utterance.judgement.is_inquiry:
        return SuggestionType.ANSWER
    return SuggestionType.OBJECTION if _OBJECTION.search(fact.question) else SuggestionType.INFO
