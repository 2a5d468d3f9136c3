"""The writer: what a question wants, what would test a claim, and an answer as a sentence."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from carl_kiosk.check.local.prose.likeness import counted, qualifiers
from carl_kiosk.english.faithful import in_own_words, negations
from carl_kiosk.english.figures import has_figure
from carl_kiosk.english.inflection import can_be, inflected, is_in_dictionary, lemmas
from carl_kiosk.english.keywords import names_and_figures, stems
from carl_kiosk.english.precision import Hedge, hedge_in
from carl_kiosk.english.prose import capitalised, with_article
from carl_kiosk.english.words import FUNCTION_WORDS, PREPOSITIONS, WORD
from carl_kiosk.models.t5 import T5, Draft
from carl_kiosk.models.talk_format import SEPARATOR, writer_input

#: The least mean log-probability of a sentence's tokens. Below it, the grammar is often wrong.
_FLUENT = -0.25
#: A kind that rules out an answer or a correction is taken only at this probability.
_SURE = 0.9
_DRAFTS = 3
_PARTLY = re.compile(r"(?i)\b(?:all|every\w*|always|only|just|most|many|much|usually|often)\b")
_TENSES = {"did": "VBD", "does": "VBZ"}
#: Without it, "Which language did he write in?" gives "He wrote Telugu".
_STRANDED = re.compile(rf"(?i)^(?:what|which) .* ({'|'.join(PREPOSITIONS)})\W*$")
_STAMMER = re.compile(r"(?i)\b([a-z]+(?: [a-z]+)*) \1\b")


class Kind(StrEnum):
    #: It has a single answer, for good.
    ONE = "one"
    #: Many answers are right, or many such claims can be true at once.
    SEVERAL = "several"
    CHANGES = "changes"
    #: It is about this household, or leaves unsaid which thing it means.
    HERE = "here"
    DEFINITION = "define"
    YES_OR_NO = "claim"
    DENIAL = "not"


@dataclass(frozen=True, slots=True)
class Reply:
    question: str
    said: str
    #: Whether the question has a verb of its own, and so may ask beside the claim's point.
    is_loose: bool = False


@dataclass(frozen=True, slots=True)
class Sense:
    """What the writer makes of a question or a claim."""

    kind: Kind
    #: The term to define, what a yes would assert, or what is denied.
    words: str = ""
    #: From 0 to 1, how likely it seemed that it has no single lasting answer.
    doubt: float = 0.0
    may_be_private: bool = False

    @property
    def has_one_answer(self) -> bool:
        return self.kind not in (Kind.SEVERAL, Kind.DEFINITION)

    @property
    def is_for_documents(self) -> bool:
        return self.kind in (Kind.CHANGES, Kind.HERE)


class Writer:
    def __init__(self, model: T5, is_fluent: Callable[[str], bool] = bool) -> None:
        self._model = model
        self._is_fluent = is_fluent

    def of_question(self, question: str) -> Sense:
        return _sense(self._model.write(writer_input("kind", question)), question)

    def of_claim(self, claim: str) -> Sense:
        return _sense(self._model.write(writer_input("sort", claim)), claim)

    def replies(self, claim: str) -> list[Reply]:
        """The questions that the claim answers, each with the claim's own answer."""
        for draft in self._drafts(writer_input("test", claim)):
            parts = dict.fromkeys(draft.line.split(SEPARATOR))
            if replies := [reply for part in parts if (reply := _reply(part, claim))]:
                return replies
        return []

    def statement(self, question: str, answer: str) -> str | None:
        """In their own words, with all of the answer and all that narrows the question."""
        given = f"{question} {answer}"
        without_aside = answer.partition(" (")[0]
        needed = stems(f"{without_aside} {counted(question)}") | names_and_figures(question)
        for draft in self._drafts(writer_input("state", question, answer)):
            text, added = in_own_words(_in_its_tense(draft.line, question), given)
            is_whole = needed <= stems(text) and qualifiers(question) <= qualifiers(text)
            is_whole &= {*_STRANDED.findall(question)} <= {*WORD.findall(text)}
            is_whole &= not has_figure(answer) or hedge_in(answer) in (Hedge.NONE, hedge_in(text))
            extra = (*names_and_figures(text) - stems(given), *qualifiers(text) - qualifiers(given))
            is_likely = draft.score >= _FLUENT and not ("?" in text or _STAMMER.search(text))
            statement = f"{capitalised(_with_an(text)).rstrip('.')}."
            if is_whole and is_likely and not (added or extra) and self._is_fluent(statement):
                return statement
        return None

    def _drafts(self, text: str) -> Iterator[Draft]:
        """The first nearly always serves, and the others take twice as long."""
        yield from self._model.write(text)
        yield from self._model.write(text, _DRAFTS)


def _in_its_tense(statement: str, question: str) -> str:
    """A small model may drop the "did" of "When did it sink?", and leave the verb as it was."""
    words, asked = WORD.findall(statement), WORD.findall(question)
    helper = next((word for word in asked if word in _TENSES), None)
    if not helper or helper in words:
        return statement
    after = asked[asked.index(helper) + 2 :]
    verbs = [word for word in after if word not in FUNCTION_WORDS and can_be(word, "VB")]
    is_tensed = any(
        can_be(w, _TENSES[helper]) and lemmas(w) & {*verbs, "be", "have"} for w in words
    )
    if is_tensed or len(verbs) != 1 or "have" in after:
        return statement
    return re.sub(rf"\b{verbs[0]}\b", inflected(verbs[0], _TENSES[helper]), statement, count=1)


def _with_an(text: str) -> str:
    return re.sub(r"\ba ([a-z]{2,})", lambda noun: with_article(noun[1]), text)


def _sense(drafts: list[Draft], text: str) -> Sense:
    line, score = drafts[0] if drafts else ("", 0)
    label, _, draft = line.partition(": ")
    kind = next((kind for kind in Kind if kind == label), Kind.SEVERAL)
    if kind in (Kind.DEFINITION, Kind.YES_OR_NO, Kind.DENIAL):
        words, added = in_own_words(draft, text)
        # "Can't penguins fly?" and "Not all birds fly" have no plain opposite.
        is_plain = negations(text) == (kind is Kind.DENIAL) and not negations(words)
        is_plain &= not (kind is Kind.DENIAL and _PARTLY.search(text))
        is_faithful = is_plain and words and not added and names_and_figures(text) <= stems(words)
        return Sense(kind, words) if is_faithful else Sense(Kind.HERE, "", 1, may_be_private=True)
    doubt = 0 if kind is Kind.ONE else math.exp(score)
    return Sense(kind if doubt >= _SURE else Kind.ONE, "", doubt, may_be_private=kind is Kind.HERE)


def _is_plain(word: str) -> bool:
    return word.islower() and is_in_dictionary(word)


def _reply(part: str, claim: str) -> Reply | None:
    draft, _, value = part.rpartition("? ")
    (question, added), (said, strange) = in_own_words(draft, claim), in_own_words(value, claim)
    # It may add a plain word, such as "country", and must keep all that narrows the claim.
    is_fair = not strange and all(map(_is_plain, added)) and stems(said) <= stems(claim)
    is_whole = stems(question) & stems(claim) and qualifiers(claim) <= qualifiers(part)
    is_open = stems(said) - stems(question)
    reply = Reply(f"{capitalised(question)}?", said, any(can_be(word, "VBD") for word in added))
    return reply if is_fair and is_whole and is_open else None
