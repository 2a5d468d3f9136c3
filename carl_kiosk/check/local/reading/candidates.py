"""Choosing the few sentences that the reranker and the reader are given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from carl_kiosk.check.local.reading import answers, terms
from carl_kiosk.check.local.reading.topic import Link, Topic
from carl_kiosk.english.questions import Question, Wanted
from carl_kiosk.knowledge.passage import Passage, name_key, sentences
from carl_kiosk.models.reader import Span

LEAD_PASSAGES = 3
#: The share of the question that a sentence must cover, with its title.
_COVERED_IF_LINKED = 0.55
_COVERED_OTHERWISE = 0.65

_ASIDE = re.compile(r" ?\([^()]*\)")
_DAY = r"(?:\d\d? [A-Z][a-z]+ |[A-Z][a-z]+ \d\d?, )?\d{3,4}(?: BCE?)?"
_LIFESPAN = re.compile(rf"[(;,] ?({_DAY}) ?[-–] ?({_DAY})\)|\bborn (?:[^()]*?[;,] )??({_DAY})\)")
#: A count with a date on it is still changing.
_SO_FAR = re.compile(
    r"\b(?:as of|so far|to date|currently|confirmed|known(?! as)|in \d{4})\b", re.IGNORECASE
)
_OF_WORDS = re.compile(r"\b(?:mean|meaning|stand|short|name|word|called|known)\b")


@dataclass(frozen=True)
class Clue:
    sentence: str
    passage: Passage
    link: Link | None = None
    opens_article: bool = False

    @property
    def subject(self) -> str:
        return self.passage.title.partition(" (")[0]

    @cached_property
    def resolved(self) -> str:
        """The sentence, with its subject in place of an opening pronoun."""
        pronoun, _, rest = self.sentence.partition(" ")
        # Deeper in an article, a pronoun may stand for anything.
        if self.passage.position >= LEAD_PASSAGES:
            return self.sentence
        if pronoun in ("It", "He", "She"):
            return f"{self.subject} {rest}"
        return f"{self.subject}'s {rest}" if pronoun in ("Its", "His", "Her") else self.sentence

    @cached_property
    def text(self) -> str:
        """What the models read."""
        sentence = self.resolved
        named = re.search(rf"\b{re.escape(self.subject)}s?\b", sentence, re.IGNORECASE)
        # The models do not know that "bean curd" is the question's "tofu".
        is_known = not self.link or self.link.name in name_key(f"{self.subject} {sentence}")
        alias = f" ({self.link.name})" if self.link and not is_known else ""
        if named:
            return f"{sentence[: named.end()]}{alias}{sentence[named.end() :]}"
        return f"{self.subject}{alias}: {sentence}"

    def may_answer_at(self, start: int) -> bool:
        """Whether an answer may begin here. Past the lead, not in the title that `text` adds."""
        is_prefixed = self.text.endswith(f": {self.resolved}")
        in_title = is_prefixed and start < len(self.subject)
        return not in_title or self.passage.position < LEAD_PASSAGES

    @cached_property
    def title_words(self) -> frozenset[str]:
        return terms.meanings(f"{self.passage.title} {self.link.name if self.link else ''}")

    @cached_property
    def words(self) -> frozenset[str]:
        return terms.meanings(self.sentence) | self.title_words


def without_asides(sentence: str) -> str:
    return _ASIDE.sub("", _ASIDE.sub("", sentence)).replace(' ""', "").replace(" ,", ",")


def find_clues(topic: Topic, results: Sequence[Sequence[Passage]]) -> list[Clue]:
    """The sentences that cover most of the question, the most promising first."""
    clues: dict[str, Clue] = {}
    for passages in results:
        for passage, link in topic.linked(passages):
            for clue in _clues_in(topic, passage, link):
                clues.setdefault(clue.text, clue)
    return sorted(clues.values(), key=lambda clue: -promise(topic, clue))


def promise(topic: Topic, clue: Clue) -> float:
    """A cheap score for ordering the sentences, by coverage, link and place in the article.

    An article opens with what is central and settled, and goes on to exceptions and history.
    """
    named = topic.coverage(clue.title_words) if clue.link else 0.0
    place = clue.opens_article + (clue.passage.position < LEAD_PASSAGES)
    is_chief = bool(clue.link and not clue.link.rank)
    return 6 * topic.coverage(clue.words) + named + is_chief + place * (0.75 if is_chief else 0.4)


def _clues_in(topic: Topic, passage: Passage, link: Link | None) -> Iterator[Clue]:
    question = topic.question
    needed = _COVERED_IF_LINKED if link else _COVERED_OTHERWISE
    for place, sentence in enumerate(sentences(passage.text)):
        opens = passage.position == place == 0
        if opens and link and (life := _life(question, passage, sentence)):
            sentence = life
        # Asides distract the reader, so they stay only where the answer may be in one.
        wordings = [without_asides(sentence), sentence]
        if _OF_WORDS.search(question.text) and '"' in sentence:
            wordings.reverse()
        clues = [
            Clue(text, passage, link, opens)
            for text in dict.fromkeys(wordings)
            if answers.may_hold_answer(question, text)
        ]
        if question.wanted is Wanted.COUNT and question.auxiliary not in ("did", "was", "were"):
            clues = [clue for clue in clues if not _SO_FAR.search(clue.sentence)]
        best = max(clues, key=lambda clue: topic.coverage(clue.words), default=None)
        if best and topic.coverage(best.words) >= needed:
            yield best


def _life(question: Question, passage: Passage, opening: str) -> str | None:
    """The dates in "Jane Austen (1775–1817) was", spelt out for a question about one of them."""
    dates = _LIFESPAN.search(opening)
    if question.wanted is not Wanted.TIME or not dates:
        return None
    name, asked = passage.title.partition(" (")[0], terms.meanings(question.text)
    if "born" in asked:
        return f"{name} was born in {dates[1] or dates[3]}."
    return f"{name} died in {dates[2]}." if "die" in asked and dates[2] else None


def subject_of(topic: Topic, clue: Clue) -> Iterator[Span]:
    """The subject of a definition that the question repeats, which the reader often passes over."""
    start = clue.text.lower().find(clue.subject.lower())
    is_named = topic.question.wanted in (Wanted.PERSON, Wanted.THING) and not clue.link
    if is_named and clue.opens_article and start >= 0 and not topic.missing(clue.words):
        yield Span(clue.text[start : start + len(clue.subject)], start, 0.5, 0.0)
