"""The answer to a question: one model points at it, and another checks that the source says so."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from carl_kiosk.check.local.confidence import Signals
from carl_kiosk.check.local.prose.excerpt import Excerpt, excerpts
from carl_kiosk.check.local.prose.finding import Inquiry
from carl_kiosk.check.local.prose.likeness import agree, is_narrower
from carl_kiosk.check.local.prose.writer import Writer
from carl_kiosk.check.retrieval import Hit
from carl_kiosk.core.facts import LONGEST_BANNER
from carl_kiosk.english.figures import has_figure, is_a_date
from carl_kiosk.english.inflection import can_be
from carl_kiosk.english.keywords import names_and_figures, overlap, stems
from carl_kiosk.english.precision import with_its_hedge
from carl_kiosk.english.words import FUNCTION_WORDS, WORD, is_english, unaccented
from carl_kiosk.models.entailer import Entailer
from carl_kiosk.models.reader import Reader, Span

_MOST_READ = 4
#: Reranker scores: the least that is read, and how far behind the best a passage may be.
_RELEVANT, _WITHIN = -2.0, 4.0
#: A namesake's passage that is no further behind is as likely to be the one meant.
_AS_RELEVANT = 1.0
#: Below this margin, the reader is sure that the passage holds no answer.
_NO_ANSWER = -7.0
_MOST_TRIED, _MOST_KEPT = 3, 2
#: The share of a question's words that a sentence must have, to be quoted for it.
_QUOTABLE = 1 / 3
#: In log-odds. A statement that follows less surely is not shown, and its source is quoted.
_FOLLOWS = 1.0
_LONGEST_STATED_WORDS = 12
_NOT_OF_TIME = re.compile(r"(?i)(?:where|who|why|how (?:did|does|do|was|were|is|are))\b")
_GUESS = re.compile(r"(?i)\b(?:probably|possibly|perhaps|reportedly|supposedly|allegedly)\b")
#: "In most Romance languages, the day is named after Jupiter."
_OF_SOME = re.compile(r"\w+ (?:most|some|many|several|certain|other|a few) [^,]+,")
_NAME = r"(?:the )?[A-Z][\w.'-]*(?: [A-Z][\w.'-]*)*"
_LISTED_AFTER = re.compile(rf"(?:(?:, {_NAME})+,?)? (?:and|or) {_NAME}")
_LISTED_BEFORE = re.compile(r"\w [A-Z][\w.'-]* (?:and|or) (?:the )?$")


@dataclass(frozen=True, slots=True)
class Find:
    """The words that the reader pointed at."""

    value: str
    span: Span
    excerpt: Excerpt
    #: As the inquiry has it, unless the sentence is from one of the owner's documents.
    doubt: float = 0.0

    @property
    def strength(self) -> float:
        """An article opens with what is central and settled, and goes on to the exceptions."""
        hit = self.excerpt.hit
        return self.span.margin / 2 + hit.score + 3 * bool(hit.name) / (1 + hit.passage.position)


@dataclass(frozen=True, slots=True)
class Answer:
    find: Find
    banner: str
    signals: Signals


class Answerer:
    def __init__(self, reader: Reader, writer: Writer, entailer: Entailer) -> None:
        self._reader = reader
        self._writer = writer
        self._entailer = entailer

    def finds(self, question: str, inquiry: Inquiry) -> list[Find]:
        """What the best passages offer, the best borne out first."""
        hits, explain = inquiry.hits(question), inquiry.explain
        least = max(_RELEVANT, max((hit.score for hit in hits), default=0) - _WITHIN)
        relevant = [hit for hit in hits[:_MOST_READ] if hit.score >= least]
        titles = ", ".join(dict.fromkeys(f"“{hit.passage.title}”" for hit in relevant))
        explain(f"For “{question}” Carl read {titles or 'nothing, as no passage bears on it'}.")
        finds = [find for hit in relevant if (find := self._find(question, hit))]
        finds = [
            x if x.excerpt.hit.passage.is_own else replace(x, doubt=inquiry.doubt) for x in finds
        ]
        for find in finds:
            explain(f"It found “{find.value}” in “{find.excerpt.sentence}”")

        def backing(find: Find) -> float:
            return find.strength + 2 * len(_allies(question, find, finds))

        finds.sort(key=backing, reverse=True)
        if finds and any(_is_a_namesakes(question, finds[0], each) for each in finds[1:]):
            explain("Several people have that surname, and the answer depends on which is meant.")
            return []
        # The reader is often least sure of an article's opening, which is most often right.
        return finds[:1] + sorted(finds[1:], key=lambda each: not each.excerpt.opens_article)

    def answers(self, question: str, finds: Sequence[Find], *, is_sole: bool) -> Iterator[Answer]:
        """The first finds as banners. Unless it `is_sole`, a statement would claim too much."""
        tried = (self._answer(question, find, finds, is_sole=is_sole) for find in finds)
        for answer in islice(filter(None, islice(tried, _MOST_TRIED)), _MOST_KEPT):
            yield answer
            is_backed = answer.signals["allies"] or not answer.find.excerpt.hit.passage.position
            if answer.signals["entails"] >= _FOLLOWS and is_backed:
                return

    def _answer(
        self, question: str, find: Find, finds: Sequence[Find], *, is_sole: bool
    ) -> Answer | None:
        value, excerpt = _in_full(question, find), find.excerpt
        is_short = len(value.split()) <= _LONGEST_STATED_WORDS
        statement = self._writer.statement(question, value) if is_short else None
        meaning = statement or f"{question} {value}."
        inference = self._entailer.infer(excerpt.premise, meaning)
        quote = _quoted(question, find)
        is_whole = not _is_partial(find, " ".join([question, *(each.value for each in finds)]))
        is_flat = is_sole and is_whole and not _is_hedged(quote or "", question)
        if is_stated := bool(is_flat and statement and inference.entails >= _FOLLOWS):
            banner = _with_capitals(meaning, excerpt) if question[1:].islower() else meaning
        elif quote:
            # What it leaves out of its passage, the table cannot see.
            banner, inference = quote, self._entailer.infer(quote, meaning)
        else:
            return None
        signals = _signals(question, find, finds)
        signals |= {"entails": min(max(inference.entails, -6), 6), "quoted": not is_stated}
        return Answer(find, banner, signals) if len(banner) <= LONGEST_BANNER else None

    def _find(self, question: str, hit: Hit) -> Find | None:
        for span in self._reader.read(question, hit.text):
            # A span may run on from the title into the text.
            is_astride = span.start < len(hit.heading) < span.end - 2
            value = _tidied(hit.text[len(hit.heading) : span.end] if is_astride else span.text)
            if span.margin > _NO_ANSWER and _may_answer(question, value):
                holding = [each for each in excerpts(hit) if value in each.sentence]
                # A title's brackets only tell it from its namesakes: "Chablis (Burgundy)".
                if not holding and value in hit.passage.title.removeprefix(hit.subject):
                    continue
                # An answer may be the title itself, of which every sentence speaks.
                among = excerpts(hit) if value in hit.heading or not holding else holding
                best = max(among, key=lambda each: overlap(f"{question} {value}", each.sentence))
                return None if is_narrower(best.sentence, question) else Find(value, span, best)
        return None


def _may_answer(question: str, value: str) -> bool:
    """The reader offers the day of a death for its place or its manner, if that is all there is."""
    is_misplaced = _NOT_OF_TIME.match(question) and is_a_date(value)
    return bool(stems(value) - stems(question)) and not is_misplaced


def _is_a_namesakes(question: str, best: Find, other: Find) -> bool:
    """Whether the other is as good an answer for another bearer of the name: "Kate Chopin"."""
    ours, theirs = best.excerpt.hit, other.excerpt.hit
    first, their_first = (unaccented(hit.subject).partition(" ")[0] for hit in (ours, theirs))
    is_surname = ours.name.istitle() and ours.subject.endswith(f" {ours.name}")
    is_shared = ours.name == theirs.name and theirs.subject.endswith(ours.name)
    is_rival = first != their_first and theirs.score >= ours.score - _AS_RELEVANT
    return is_surname and is_shared and is_rival and not agree(question, best.value, other.value)


def _quoted(question: str, find: Find) -> str | None:
    """The source's own sentence, if it shows both the answer and what was asked."""
    quote = find.excerpt.quote(f"{question} {find.value}") or ""
    has_names = names_and_figures(question) & stems(find.excerpt.hit.text) <= stems(quote)
    is_apt = has_names and overlap(question, quote) >= _QUOTABLE
    return quote if is_apt and overlap(find.value, quote) == 1 else None


def _is_partial(find: Find, at_issue: str) -> bool:
    """Whether the value is one of a list ("Bolivia and Peru"), or describes a thing at issue."""
    before, _, after = find.excerpt.sentence.partition(find.value)
    if find.value[0].isupper():
        return bool(_LISTED_AFTER.match(after) or _LISTED_BEFORE.search(before))
    described = re.match(r" [a-z]+", after)
    return bool(described and stems(described[0]) & stems(at_issue) and not has_figure(find.value))


def _is_hedged(sentence: str, question: str) -> bool:
    """Whether it is a guess, holds only of some, or hedges the verb: "traditionally made"."""
    asked = stems(question)
    return bool(_GUESS.search(sentence) or _OF_SOME.match(sentence)) or any(
        can_be(adverb, "RB") and adverb.endswith("ly") and can_be(verb, "VBN")
        for adverb, verb in pairwise(WORD.findall(sentence))
        if stems(verb) & asked and not stems(adverb) & asked
    )


def _tidied(words: str) -> str:
    """Without a bracket that the reader cut through, or punctuation at its ends."""
    if words.count("(") != words.count(")"):
        words = re.split(r"[()]", words.lstrip("("))[0]
    return words.strip(' ,.;:"“”')


def _allies(question: str, find: Find, finds: Sequence[Find]) -> list[Find]:
    return [each for each in finds if each is not find and agree(question, each.value, find.value)]


def _in_full(question: str, find: Find) -> str:
    """A figure with its hedge, a noun with its "a", and a surname with its one bearer's name."""
    hit = find.excerpt.hit
    if has_figure(find.value.partition(" ")[0]):
        return with_its_hedge(find.value, find.excerpt.sentence)
    if named := re.search(rf"\b(?:called|known as) (an? {re.escape(find.value)})", hit.text):
        return named[1]
    names = set(re.findall(rf"\b[A-Z][a-z]+ {re.escape(find.value)}\b", hit.text))
    is_sure = question.lower().startswith("who") and names == {hit.subject}
    return hit.subject if is_sure else find.value


def _with_capitals(statement: str, excerpt: Excerpt) -> str:
    """With a capital on each word that the passage never writes without one."""
    written = excerpt.hit.passage.text
    common = FUNCTION_WORDS.union(WORD.findall(written))
    within = re.findall(r"(?<=[\w,] )[A-Z]\w+|[A-Z]\w+(?= [A-Z])", written)
    within += (word for word in WORD.findall(excerpt.hit.subject) if not is_english(word))
    names = {name.lower(): name for name in within if name.lower() not in common}
    return WORD.sub(lambda word: names.get(word[0], word[0]), statement)


def _signals(question: str, find: Find, finds: Sequence[Find]) -> dict[str, float]:
    hit, allies = find.excerpt.hit, _allies(question, find, finds)
    rivals = [each for each in finds if each is not find and each not in allies]
    return {
        "relevance": hit.score,
        "margin": min(find.span.margin, 12),
        "doubt": find.doubt,
        "linked": overlap(question, hit.name),
        "in_lead": 1 / (1 + hit.passage.position),
        "allies": len(allies),
        "other_articles_agree": any(
            x.excerpt.hit.passage.title != hit.passage.title for x in allies
        ),
        "rivals": len(rivals),
        "rival_lead": max([-8, *(each.strength - find.strength for each in rivals)]),
        "is_name": not find.value.islower() and not has_figure(find.value),
        "answer_words": min(len(find.value.split()), 8),
        "question_words": min(len(stems(question)), 8),
    }
