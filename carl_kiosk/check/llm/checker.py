"""Checking by a language model: with its own search, or over Carl's evidence."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from carl_kiosk.check import Progress
from carl_kiosk.check.llm.bearing import bearing_out
from carl_kiosk.check.llm.gate import MAX_REPLY_CHARS, Gate
from carl_kiosk.check.llm.referee import Referee
from carl_kiosk.config.prompts import Prompts
from carl_kiosk.core.facts import Fact, Outcome, Source, Verdict
from carl_kiosk.core.wording import Phrase
from carl_kiosk.english.quoting import quoted
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.net.language_model import Grounding, LanguageModel, Prompt, ToolUse, Words

if TYPE_CHECKING:
    # Importing it loads the libraries of the local models, which an all-cloud Carl never loads.
    from carl_kiosk.check.llm.research import Research

log = logging.getLogger(__name__)

#: A small model runs where reading takes most of the time.
_MOST_READ_IF_SMALL = 3
#: One that writes more is copying its prompt.
_LONGEST_SMALL_REPLY = 300
_SHOWN = (Outcome.ANSWER, Outcome.CORRECTION)

_SEARCHED = Phrase("{engine}, with a search")
_UNSEARCHED = Phrase("{engine}, without a search")


class ModelChecker:
    def __init__(
        self,
        model: LanguageModel,
        prompts: Prompts,
        engine: str,
        research: "Research | None" = None,
        *,
        is_small: bool = False,
        referee: Referee | None = None,
    ) -> None:
        """Raises Mistake if one of the owner's prompts cannot be read."""
        self._model = model
        self._prompts = prompts
        self._engine = engine
        self._research = research
        self._referee = referee
        self._is_small = is_small
        self._most_chars = _LONGEST_SMALL_REPLY if is_small else MAX_REPLY_CHARS
        names = ("check", "evidence") if research else ("check",)
        self._instructions = "\n\n".join(prompts.text(name, is_small=is_small) for name in names)
        self._verify, self._find = prompts.text("verify"), prompts.text("find")

    def check(self, fact: Fact, progress: Progress) -> Verdict:
        if self._research:
            verdict = self._over_evidence(self._research, fact, progress)
        else:
            verdict = self._ask(fact, (), progress)
            if _states_a_fact(verdict) and not verdict.sources:
                name = _SEARCHED if verdict.grounded else _UNSEARCHED
                source = Source(name.format(engine=self._engine.capitalize()))
                verdict = replace(verdict, sources=(source,))
        return replace(verdict, engine=self._engine)

    def _over_evidence(self, research: "Research", fact: Fact, progress: Progress) -> Verdict:
        # A small model cannot be trusted even to copy the calculator's result.
        if self._is_small and (exact := research.exact(fact)):
            return exact
        most_read = _MOST_READ_IF_SMALL if self._is_small else None
        if not (passages := research.passages(fact)[:most_read]):
            return Verdict(Outcome.UNVERIFIABLE)
        # Only a whole sentence can be held against the evidence, so there are no drafts.
        verdict = self._ask(fact, passages, Progress(cancelled=progress.cancelled))
        if verdict.outcome is Outcome.DROPPED:
            return verdict
        sentence = fact.answer if verdict.outcome is Outcome.CORRECT else verdict.text
        sources = bearing_out(sentence, fact, passages) if sentence else ()
        if not (sources and self._is_upheld(verdict, fact, passages)):
            return Verdict(Outcome.UNVERIFIABLE)
        return Verdict(verdict.outcome, verdict.text if _states_a_fact(verdict) else "", sources)

    def _is_upheld(self, verdict: Verdict, fact: Fact, passages: Sequence[Passage]) -> bool:
        if self._referee is None:
            return True
        if verdict.outcome is Outcome.CORRECT:
            return self._referee.follows(fact.answer or "", passages)
        is_needless = verdict.outcome is Outcome.CORRECTION and not self._referee.refutes(
            verdict.text, fact.wording
        )
        return not is_needless and self._referee.follows(verdict.text, passages)

    def _ask(self, fact: Fact, passages: Sequence[Passage], progress: Progress) -> Verdict:
        draft = _Draft(progress.draft)
        verdict = Verdict(Outcome.DROPPED)
        try:
            if not progress.cancelled.is_set():
                verdict = self._read(self._prompt(fact, passages), fact, progress, draft)
        finally:
            if verdict.outcome not in _SHOWN:
                draft.show("")
        return verdict

    def _read(self, prompt: Prompt, fact: Fact, progress: Progress, draft: "_Draft") -> Verdict:
        gate = Gate(fact.question, fact.answer, most_chars=self._most_chars)
        sources: dict[Source, None] = {}
        queries: dict[str, None] = {}
        suggestions = None
        for piece in self._model.stream(prompt, progress.cancelled):
            match piece:
                case Words(text):
                    gate = gate.after(text)
                case ToolUse():
                    gate = replace(gate, reply="")
                case Grounding():
                    sources |= dict.fromkeys(piece.sources)
                    queries |= dict.fromkeys(piece.queries)
                    suggestions = piece.suggestions or suggestions
            if progress.cancelled.is_set() or gate.is_overrun:
                break
            draft.show(gate.draft())
        if progress.cancelled.is_set():
            return Verdict(Outcome.DROPPED)
        log.debug("The checker wrote %r", gate.reply)
        return replace(
            gate.verdict(),
            sources=tuple(sources),
            grounded=bool(sources or queries),
            queries=tuple(queries),
            suggestions=suggestions,
        )

    def _prompt(self, fact: Fact, passages: Sequence[Passage]) -> Prompt:
        evidence = "\n".join(_numbered(*each) for each in enumerate(passages, 1))
        heard = f"Question: {quoted(fact.question)}"
        if fact.answer is not None:
            heard += f"\nUser's Answer: {quoted(fact.answer)}"
        request = self._find if fact.answer is None else self._verify
        text = "\n\n".join(filter(None, (evidence, heard, request)))
        return Prompt(self._prompts.with_context(self._instructions), text)


class _Draft:
    """The banner's text so far. `tell` is called only when it changes."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._text = ""

    def show(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self._tell(text)


def _numbered(number: int, passage: Passage) -> str:
    dated = f" (as of {passage.source.as_of})" if passage.source.as_of else ""
    return f"Passage {number}: " + quoted(f"{passage.title}{dated}: {passage.headed}")


def _states_a_fact(verdict: Verdict) -> bool:
    """Whether the model wrote the verdict's sentence: an answer, a correction or a near miss."""
    return bool(verdict.text) and verdict.outcome is not Outcome.CORRECT
