"""Reading: the answer to a question, from prose.

A wrong answer mostly comes from a sentence about something else, which a model reads as readily
as the right one. So code links the subject and picks a few sentences, the models rank those and
point at a few words, and a fitted scale weighs all that speaks for and against those words.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Protocol

from carl_kiosk.check.local.checker import Explain
from carl_kiosk.check.local.confidence import Scale, Signals
from carl_kiosk.check.local.reading import answers, banner, kinds, names, replies, signals, terms
from carl_kiosk.check.local.reading import filters as aptness
from carl_kiosk.check.local.reading.candidates import Clue, find_clues, promise, subject_of
from carl_kiosk.check.local.reading.expand import in_full
from carl_kiosk.check.local.reading.scope import is_timeless_and_public
from carl_kiosk.check.local.reading.signals import Find
from carl_kiosk.check.local.reading.topic import Topic, with_capitals
from carl_kiosk.core.facts import Outcome, Verdict
from carl_kiosk.english.questions import Question, Wanted, parse
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.knowledge.sources import Sources
from carl_kiosk.models.entailer import Inference
from carl_kiosk.models.reader import Span

_MAX_RANKED = 8
_MAX_READ = 4
#: Reranker scores: the least that is read, and how far behind the best a sentence may be.
_RELEVANT = -1.0
_WITHIN = 5.0
#: Below this margin, the reader is sure that the sentence holds no answer.
_NO_ANSWER = -7.0
#: Unless a statement follows from its source this surely, the source is quoted instead.
_FOLLOWS = 0.6
#: Below this, it is not shown even for want of a quotation.
_MAY_FOLLOW = 0.15
_PLAIN_CHARS = 90
_LIKELY = 0.5
_MAX_REPLY_WORDS = 8


class Ranks(Protocol):
    def scores(self, query: str, passages: Sequence[str]) -> list[float]: ...


class Reads(Protocol):
    def read(self, question: str, text: str) -> list[Span]: ...


class Infers(Protocol):
    def infer(self, premise: str, hypothesis: str) -> Inference: ...


@dataclass(frozen=True, slots=True)
class Candidate:
    """A banner that Carl might show."""

    question: Question
    text: str
    #: The short answer within it. A definition has none.
    answer: str
    clue: Clue
    signals: Signals


class Reading:
    def __init__(
        self, sources: Sources, reranker: Ranks, reader: Reads, entailer: Infers, scale: Scale
    ) -> None:
        self._sources = sources
        self._reranker = reranker
        self._reader = reader
        self._entailer = entailer
        self._scale = scale

    def weigh(self, question: str, answer: str | None, explain: Explain) -> Verdict | None:
        """Answer a question, or judge the reply that it got. A bare claim is left alone."""
        if not (candidates := self.candidates(question, explain)):
            return None
        best = max(candidates, key=self._confidence)
        outcome = Outcome.ANSWER if answer is None else self._judge(answer, best, candidates)
        if not outcome:
            explain(f"The reply is neither borne out nor ruled out by “{best.text}”")
            return None
        shown = self._plainest(best, candidates)
        return Verdict(
            outcome,
            shown.text,
            (shown.clue.passage.source,),
            passage=shown.clue.passage.text,
            confidence=self._confidence(best),
        )

    def candidates(self, text: str, explain: Explain) -> list[Candidate]:
        """Every answer that the evidence offers, not yet weighed."""
        question = parse(text)
        if question is None or not terms.keywords(question):
            return []
        if question.text[1:].islower():
            # The rules know a name by its capitals. This search stays on the device.
            found = self._sources.search(terms.query(question))
            question = parse(with_capitals(question.text, found)) or question
        if not is_timeless_and_public(question) or not terms.keywords(question):
            explain("The question is about the household, or about something that changes.")
            return []
        results = self._sources.search(replace(terms.query(question), text=question.text))
        if name := names.asked_about(question):
            if defined := self._defined(question, name, results):
                explain(f"Took the meaning of “{name}” from “{defined.clue.passage.title}”.")
                return [defined]
            if " " not in name:
                explain(f"No article says what “{name}” is.")
                return []
        topic = Topic(question)
        clues = [each for each in find_clues(topic, results) if aptness.is_apt(topic, each)]
        finds = list(self._read(topic, clues, explain))
        if signals.is_ambiguous(topic, finds):
            explain("Several places bear that name, and the question does not say which.")
            return []
        current = [find for find in finds if not signals.is_superseded(question, find, finds)]
        return [each for find in current if (each := self._candidate(topic, find, current, clues))]

    def _confidence(self, candidate: Candidate) -> float:
        return self._scale.confidence(defaultdict(float, candidate.signals))

    def _plainest(self, best: Candidate, candidates: Sequence[Candidate]) -> Candidate:
        """The best candidate or, if that is long, the shortest likely one with the same answer."""
        if len(best.text) <= _PLAIN_CHARS or not best.answer:
            return best
        alike = [
            each
            for each in candidates
            if replies.agree(best.question, each.answer, best.answer)
            and terms.meanings(best.answer) - terms.FUNCTION_WORDS <= terms.meanings(each.text)
            and self._confidence(each) >= min(_LIKELY, self._confidence(best))
        ]
        return min(alike, key=lambda each: len(each.text), default=best)

    def _defined(
        self, question: Question, name: str, results: Sequence[Sequence[Passage]]
    ) -> Candidate | None:
        passages = list(chain.from_iterable(results))
        if not (explained := names.explain(question, name, passages)):
            return None
        text, clue = explained
        senses = [each.source for each in names.openings_of(name, passages)]
        other_senses = max(senses.count(clue.passage.source) - 1, 0)
        return Candidate(question, text, "", clue, {"definition": 1, "other_senses": other_senses})

    def _read(self, topic: Topic, clues: Sequence[Clue], explain: Explain) -> Iterator[Find]:
        question, clues = topic.question, clues[:_MAX_RANKED]
        if not clues:
            explain(f"No sentence speaks of enough of these: {', '.join(topic.weights)}.")
            return
        linked = dict.fromkeys(f"“{clue.passage.title}”" for clue in clues if clue.link)
        explain(f"Linked the question to {', '.join(linked) or 'no article'}.")
        scores = self._reranker.scores(question.text, [clue.text for clue in clues])
        least = max(_RELEVANT, max(scores) - _WITHIN)
        relevant = [each for each in zip(scores, clues, strict=True) if each[0] >= least]
        relevant.sort(key=lambda scored: -scored[0] - promise(topic, scored[1]))
        explain(f"Of the {len(clues)} likeliest sentences, {len(relevant)} bear on it.")
        for score, clue in relevant[:_MAX_READ]:
            for span in (*self._reader.read(question.text, clue.text), *subject_of(topic, clue)):
                answer = answers.phrase(question, span, clue.text)
                if answer and span.margin > _NO_ANSWER and clue.may_answer_at(span.start):
                    explain(f"Read “{answer}” in “{clue.text}”")
                    yield Find(clue, score, span, answer)
                    break
            else:
                explain(f"Found no answer of the right type in “{clue.text}”")

    def _candidate(
        self, topic: Topic, find: Find, finds: Sequence[Find], clues: Sequence[Clue]
    ) -> Candidate | None:
        question, clue = topic.question, find.clue
        others = [each for each in finds if each is not find]
        alike = [
            each.answer for each in others if replies.agree(question, each.answer, find.answer)
        ]
        statement = banner.stating(question, find.answer, clue)
        quote = banner.quoting(question, clue, find.answer)
        follows = self._entailer.infer(clue.text, statement).entails if statement else 0.0
        is_fair = follows >= _FOLLOWS and not banner.is_clumsy(topic, find.answer)
        text = statement if is_fair else quote or (statement if follows >= _MAY_FOLLOW else None)
        if not text:
            return None
        kind = kinds.sought(question)
        fits = kinds.is_of_kind(kind, find.answer, self._openings(find.answer)) if kind else None
        if fits is False and kinds.is_strict(kind) and text == statement:
            return None
        measured = signals.measure(topic, find, others, clues) | {
            "follows": follows,
            "no_statement": not statement,
            "quoted": text == quote,
            "right_kind": fits is True,
            "wrong_kind": fits is False and text == statement,
        }
        if text == statement:
            # The sentence alone cannot entail what other sentences add, so that comes last.
            text = (
                banner.stating(question, in_full(question, find.answer, clue, alike), clue) or text
            )
        return Candidate(
            question, banner.with_names(question, text, clue), find.answer, clue, measured
        )

    def _openings(self, name: str) -> list[Passage]:
        found = self._sources.search(Query(names.spellings(name), ()))
        return names.openings_of(name, list(chain.from_iterable(found)))

    def _judge(
        self, reply: str, best: Candidate, candidates: Sequence[Candidate]
    ) -> Outcome | None:
        question, reply = best.question, replies.bare(reply)
        if not (best.answer and 0 < len(reply.split()) <= _MAX_REPLY_WORDS):
            return None
        if replies.is_unsure(reply):
            return None
        if replies.agree(question, reply, best.answer):
            is_right = replies.is_right(question, reply, best.answer, best.clue.text)
            return Outcome.CORRECT if is_right else Outcome.UNVERIFIABLE
        # A reply that any passage bears out may be one of several right answers.
        if any(replies.agree(question, reply, each.answer) for each in candidates):
            return None
        if replies.is_mentioned(reply, best.clue.passage.text):
            return None
        if question.wanted in (Wanted.TIME, Wanted.COUNT, Wanted.MEASURE):
            if replies.is_near(question, reply, best.answer):
                return Outcome.UNVERIFIABLE
            is_wrong = replies.differ(question, reply, best.answer)
        else:
            is_wrong = not best.signals["one_of_a_list"] and replies.are_rivals(
                question, reply, self._openings(reply), best.answer, self._openings(best.answer)
            )
        return Outcome.CORRECTION if is_wrong else None
