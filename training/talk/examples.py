"""The examples for one pass of training: the rows, as a recogniser and a real table mangle them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks import samples
from carl_kiosk.english.words import WORD, is_english
from carl_kiosk.spot.address import TRAINED_NAME
from training.talk import public
from training.talk.written import Row, written

_YARDSTICK = Path(__file__).parents[2] / "benchmarks" / "cases"
_FILLERS = ("um,", "er,", "uh,", "like,", "erm,")
_THIRD_PERSON = re.compile(r"\b(?:[Hh]e|[Ss]he|Dad|Mum|Grandad|Nan)(?= [a-z])|(?<=[a-z] )him\b")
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
        scored = _scored_subjects()

        def unscored(rows: list[Row]) -> list[Row]:
            return [row for row in rows if row.matter == "chat" or not scored.search(_words(row))]

        self._meals = public.mealtimes(data)
        self._chat = [
            row.turns[-1].rstrip(".?!, ") for row in self._meals if _is_remark(row.turns[-1])
        ]
        self._written = unscored(list(written()))
        self._questions = unscored(list(public.questions(data, self._chat, random)))
        self._claims = unscored(list(public.claims(data, self._chat, random)))
        self._names = public.names(data)
        self._searches = unscored(list(public.searches(data)))

    def for_gate(self) -> list[Row]:
        pick = self._random.sample
        # Most real talk is "Mm" and "Yeah", which is soon learnt.
        longer = [row for row in self._meals if len(row.turns[-1].split()) > 3]
        public_rows = [*pick(self._questions, 400), *pick(self._claims, 500)]
        public_rows += pick(self._searches, 250)
        real = [*pick(longer, 2000), *pick(self._meals, 300)]
        chat = (row for row in (*self._written, *longer) if row.matter == "chat")
        namesakes = pick([*filter(None, map(_about_a_namesake, chat))], 500)
        rows = (*self._written, *public_rows, *real, *namesakes, *self._amid_private_talk(1200))
        return [*map(self._as_heard, rows)]

    def _amid_private_talk(self, count: int) -> Iterator[Row]:
        """Family news before a fact does not make it private, unless the two are connected."""
        random = self._random
        alone = [row for row in self._written if len(row.turns) == 1 and row.subject == "none"]
        alone = [row for row in alone if row.wish == "none" and len(row.turns[0].split()) < 14]
        news = [row.turns[0] for row in alone if row.matter == "chat" and _is_news(row.turns[0])]
        for row in random.choices(alone, k=count):
            first, said = random.choice(news).rstrip("."), row.turns[0]
            joined = f"{first}{random.choice(('. ', '. ', ', and ', ' and '))}{said}"
            earlier = (*random.sample(news, random.randrange(3)), f"{first}.")
            yield replace(row, turns=(joined,) if random.random() < 0.5 else (*earlier, said))

    def for_rewriter(self) -> list[Row]:
        pick = self._random.sample
        facts = [row for row in self._written if row.rewrite]
        rows = [*facts, *pick(self._questions, 800), *pick(self._claims, 500)]
        return [_in_the_talks_case(self._as_heard(self._renamed(row))) for row in rows]

    def _renamed(self, row: Row) -> Row:
        """With a strange name, the rewriter learns to copy and not to recall."""
        rare = [word for word in WORD.findall(row.rewrite or "") if _is_rare(word)]
        if not (row.rewrite and rare and self._random.random() < 0.4):
            return row
        old, new = self._random.choice(rare), self._random.choice(self._names)

        def renamed(text: str) -> str:
            return re.sub(
                rf"(?i)\b{old}\b", lambda was: new if was[0][0].isupper() else new.lower(), text
            )

        return replace(row, turns=tuple(map(renamed, row.turns)), rewrite=renamed(row.rewrite))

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
        elif chance > 0.93:
            turns[-1] = turns[-1].replace("?", ".").replace(",", "")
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


def _about_a_namesake(row: Row) -> Row | None:
    """The same chat, about a person who is called Carl."""
    text, swaps = _THIRD_PERSON.subn(TRAINED_NAME, row.turns[-1], count=1)
    is_apt = swaps and row.wish == "none" and TRAINED_NAME not in row.turns[-1]
    return replace(row, turns=(*row.turns[:-1], text)) if is_apt else None


def _is_news(text: str) -> bool:
    """About the family, and no lead-in to make-believe."""
    is_ours = re.search(r"(?i)\b(?:i|my|we|our|mum|dad)\b.*\.$", text)
    return bool(is_ours) and not re.search(r"(?i)dream|joke|pretend|story|riddle|myth", text)


def _is_rare(word: str) -> bool:
    return len(word) > 3 and word.isalpha() and not is_english(word)


def _in_the_talks_case(row: Row) -> Row:
    """A capital changes a word's tokens, and a small model then misspells it."""
    said = set(WORD.findall(" ".join(row.turns)))

    def as_said(word: re.Match[str]) -> str:
        return word[0].lower() if word[0] not in said and word[0].lower() in said else word[0]

    kinds_and_words = re.split(r"(\b[QCR]: )", row.rewrite or "")
    kinds_and_words[::2] = [WORD.sub(as_said, words) for words in kinds_and_words[::2]]
    return replace(row, rewrite="".join(kinds_and_words))


def _scored_subjects() -> re.Pattern[str]:
    """No fact about the subject of a scored exchange is trained on."""
    cases = (
        case
        for name in ("dev", "test")
        for case in samples.read_rows(_YARDSTICK / f"talk-{name}.jsonl")
    )
    subjects = {case["subject"] for case in cases if case.get("needs")} - {"", "Carl"}
    return re.compile(rf"(?i)\b(?:{'|'.join(map(re.escape, sorted(subjects)))})(?:e?s)?\b")


def _words(row: Row) -> str:
    return row.rewrite or row.turns[-1]


def _is_remark(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Z][\w',]*(?: [\w',]+){3,11}[.!]", text))
