"""The examples for one pass of training: the rows, as a recogniser and a real table mangle them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from carl_kiosk.models.talk_format import NOTHING, rewriter_input
from carl_kiosk.spot.address import TRAINED_NAME
from training.subjects import in_the_same_case, renamed, scored_subjects, strange_names
from training.t5 import Example
from training.talk import public
from training.talk.written import Row, written

_FILLERS = ("um,", "er,", "uh,", "like,", "erm,")
_THIRD_PERSON = re.compile(r"\b(?:[Hh]e|[Ss]he|Dad|Mum|Grandad|Nan)(?= [a-z])|(?<=[a-z] )him\b")
#: A name, a figure or a question: real talk with none of these is seldom taken for a fact.
_FACT_LIKE = re.compile(r"[a-z,] [A-Z][a-z]|\d|(?:ty|teen|hundred)\b|(?i:\b(?:wh|how ).*\?)")
_MISHEARD = {
    "their": "there",
    "there": "their",
    "it's": "its",
    "who's": "whose",
    "your": "you're",
    "a": "the",
    "the": "a",
    "and": "in",
    "what's": "whats",
    "is": "as",
    "than": "then",
}


class Examples:
    def __init__(self, data: Path, seed: int) -> None:
        self._random = random = Random(seed)
        scored = scored_subjects()

        def unscored(rows: list[Row]) -> list[Row]:
            """Chat goes too, or a scored subject would be learnt as a sign of it."""
            return [row for row in rows if not scored.search(_words(row))]

        self._meals = public.mealtimes(data)
        self._chat = [
            row.turns[-1].rstrip(".?!, ") for row in self._meals if _is_remark(row.turns[-1])
        ]
        self._written = unscored(list(written()))
        self._facts = [row for row in self._written if row.rewrite]
        self._questions = unscored(list(public.questions(data, self._chat, random)))
        self._claims = unscored(list(public.claims(data, self._chat, random)))
        self._names = strange_names(data)
        self._searches = unscored(list(public.searches(data)))
        self._places = unscored(list(public.places(self._chat, Random(seed))))

    def for_gate(self) -> list[Row]:
        pick = self._random.sample
        # Most real talk is "Mm" and "Yeah", which is soon learnt.
        longer = [row for row in self._meals if len(row.turns[-1].split()) > 3]
        public_rows = [*pick(self._questions, 400), *pick(self._claims, 900)]
        public_rows += [*pick(self._searches, 250), *pick(self._places, 350)]
        real = [*pick(longer, 3000), *pick(self._meals, 300)]
        chat = (row for row in (*self._written, *longer) if row.matter == "chat")
        namesakes = pick([*filter(None, map(_about_a_namesake, chat))], 500)
        rows = [*self._written, *public_rows, *namesakes, *self._amid_private_talk(1200)]
        rows += [*self._with_other_terms(500), *self._typed(250), *self._out_of_the_blue(1200)]
        return [*map(self._as_heard, (*real, *map(self._amid_real_talk, rows)))]

    def _amid_real_talk(self, row: Row) -> Row:
        """Or else real talk's rough edges, in the turns before, are learnt as a sign of chat."""
        chance = self._random.random()
        before = self._random.choice(self._meals).turns
        if chance < 0.12 and row.matter == "fact":
            # A table moves from one fact to another, which must not be mixed with it.
            before = (*before, *self._random.choice(self._facts).turns)[-4:]
        turns = (*before[len(row.turns) :], *row.turns)
        return replace(row, turns=turns) if chance < 0.45 else row

    def _out_of_the_blue(self, count: int) -> Iterator[Row]:
        """Or else a bare question after "Eat your greens" is learnt as a child being tested."""
        random = self._random
        remarks = [row.turns[0] for row in written("meals-*.txt")]
        plain = [row for row in (*self._facts, *self._questions) if row.wish == "none"]
        bare = [row for row in plain if len(row.turns) == 1 and len(row.turns[0].split()) < 9]
        for row in random.choices([x for x in bare if x.subject in ("none", None)], k=count):
            earlier = random.sample(remarks, random.choice((1, 1, 2)))
            yield replace(row, turns=(*earlier, *row.turns), subject="none")

    def _typed(self, count: int) -> Iterator[Row]:
        """A question for the documents that is typed reaches the gate as one put to Carl."""
        inquiries = [row for row in self._written if row.given_aim == "inquiry"]
        for row in self._random.sample(inquiries, count):
            yield replace(row, turns=(f"{TRAINED_NAME}, {row.turns[-1]}",), wish="ask")

    def _with_other_terms(self, count: int) -> Iterator[Row]:
        """A term is known by its place in the sentence, and not by having been seen before."""
        random, rows = self._random, [row for row in self._written if row.term]
        for row in random.choices(rows, k=count):
            others = [each.term for each in rows if each.wish == row.wish and each.term]
            term = random.choice(random.choice((others, self._names)))
            term = term.lower() if str(row.term).islower() else term
            turns = tuple(turn.replace(str(row.term), term) for turn in row.turns)
            yield replace(row, turns=turns, term=term)

    def _amid_private_talk(self, count: int) -> Iterator[Row]:
        """Family news before a fact does not make it private, unless the two are connected."""
        random = self._random
        alone = [row for row in self._written if len(row.turns) == 1 and row.subject == "none"]
        alone = [row for row in alone if row.wish == "none" and len(row.turns[0].split()) < 14]
        news = [row.turns[0] for row in alone if row.matter == "chat" and _is_news(row.turns[0])]
        alone += [row for row in self._places if len(row.turns) == 1]
        for row in random.choices(alone, k=count):
            first, said = random.choice(news).rstrip("."), row.turns[0]
            joined = f"{first}{random.choice(('. ', '. ', ', and ', ' and '))}{said}"
            earlier = (*random.sample(news, random.randrange(3)), f"{first}.")
            yield replace(row, turns=(joined,) if random.random() < 0.5 else (*earlier, said))

    def for_rewriter(self) -> list[Example]:
        pick = self._random.sample
        facts = [*self._facts, *pick(self._questions, 700), *pick(self._claims, 500)]
        chat = [row for row in self._written if (row.matter, row.wish) == ("chat", "none")]
        real = [row for row in self._meals if _FACT_LIKE.search(row.turns[-1])]
        rows = [*map(self._amid_real_talk, (*map(self._renamed, facts), *pick(chat, 3000)))]
        heard = map(self._as_heard, (*rows, *pick(real, 1100), *pick(self._meals, 300)))
        return [
            (rewriter_input(row.turns[:-1], row.turns[-1]), row.rewrite or NOTHING)
            for row in map(_in_the_talks_case, heard)
        ]

    def _renamed(self, row: Row) -> Row:
        *turns, rewrite = renamed([*row.turns, row.rewrite or ""], self._names, self._random)
        return replace(row, turns=tuple(turns), rewrite=rewrite)

    def _as_heard(self, row: Row) -> Row:
        random, turns = self._random, list(row.turns)
        if len(turns) < 3 and random.random() < 0.25:
            turns = [f"{each}." for each in random.sample(self._chat, 3 - len(turns))] + turns
        if random.random() < 0.15:
            turns[-1] = self._stumbled(turns[-1])
        if (chance := random.random()) < 0.35:
            turns = [re.sub(r"[.,?!;:\"…]+(?=\s|$)|\"", "", turn) for turn in turns]
        if chance < 0.25:
            turns = [turn.lower() for turn in turns]
        elif chance > 0.85:
            # Whisper misses a question's tune, and takes a comma for a full stop or for nothing.
            said = turns[-1].replace("?", ".")
            turns[-1] = re.sub(", (.)", lambda x: random.choice(_for_a_comma(x[1])), said)
        return replace(row, turns=tuple(turns))

    def _stumbled(self, text: str) -> str:
        words = text.split()
        at = self._random.randrange(len(words))
        if words[at] in _MISHEARD:
            words[at] = _MISHEARD[words[at]]
        else:
            is_short = words[at].isalpha() and len(words[at]) <= 3 and words[at].islower()
            words.insert(at, words[at] if is_short else self._random.choice(_FILLERS))
        return " ".join(words)


def _for_a_comma(letter: str) -> tuple[str, ...]:
    return f" {letter}", f" {letter}", f", {letter}", f". {letter.upper()}"


def _about_a_namesake(row: Row) -> Row | None:
    """The same chat, about a person who is called Carl."""
    text, swaps = _THIRD_PERSON.subn(TRAINED_NAME, row.turns[-1], count=1)
    is_apt = swaps and row.wish == "none" and TRAINED_NAME not in row.turns[-1]
    return replace(row, turns=(*row.turns[:-1], text)) if is_apt else None


def _is_news(text: str) -> bool:
    """About the family, and no lead-in to make-believe."""
    is_ours = re.search(r"(?i)\b(?:i|my|we|our|mum|dad)\b.*\.$", text)
    return bool(is_ours) and not re.search(r"(?i)dream|joke|pretend|story|riddle|myth", text)


def _in_the_talks_case(row: Row) -> Row:
    kinds_and_words, talk = re.split(r"(\b[QCR]: )", row.rewrite or ""), " ".join(row.turns)
    kinds_and_words[::2] = [in_the_same_case(words, talk) for words in kinds_and_words[::2]]
    return replace(row, rewrite="".join(kinds_and_words))


def _words(row: Row) -> str:
    return row.rewrite or row.turns[-1]


def _is_remark(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Z][\w',]*(?: [\w',]+){3,11}[.!]", text))
