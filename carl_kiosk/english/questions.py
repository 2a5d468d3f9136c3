"""The parts of a question that opens with who, what, which, when, where or how."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from carl_kiosk.english.inflection import can_be

MAX_QUESTION_CHARS = 200


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


BE = word_set("is are was were")
DO = word_set("do does did can")
ARTICLES = word_set("a an the")
PREPOSITIONS = word_set("of in on at to for from by with into as about through")

_DIMENSIONS = "high|tall|long|deep|wide|old|far|big|large|heavy|fast|hot|cold|thick|often"
_OPENING = re.compile(
    rf"(?:({'|'.join(sorted(PREPOSITIONS))}) )?"
    rf"(whom?|what|which|when|where|how (?:many|much|{_DIMENSIONS})) (.+)",
    re.IGNORECASE,
)


def _fronted(asked: re.Match[str]) -> str:
    """The question word goes first in such as "Lima is in which country"."""
    subject = re.sub(r"^(?:An?|The) ", lambda article: article[0].lower(), asked[1])
    return f"{asked[4]} {asked[2]} {subject} {asked[3]}"


# Spoken turns of phrase, and the plain forms that the rules know.
_PLAINER: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\b(who|what|when|where)'s\b", r"\1 is"),
    (r"(?<=\w),? (?:actually|exactly|really|again|anyway|roughly|then)\b", ""),
    (r"\bbiggest\b", "largest"),
    (r"^what does (.+) mean,? literally$", r"what does \1 literally mean"),
    (r"^what is the literal (?:meaning|translation) of (.+)", r"what does \1 literally mean"),
    (r"^during (?=wh)", "in "),
    (r"^(?!wh|how\b)(.+) (is|are|was|were) (called|known as)(?: the| an?)?$", r"what \2 \1 \3"),
    (r"^whereabouts\b", "where"),
    (r"^(?!wh|how\b)(.+?)'s (an? .+ what)$", r"\1 is \2"),
    (r" what and what$", " what"),
    (r"^(?!wh|how\b)(.+?) (is|are|was|were) (.+) ((?:what|which)(?: \w+){0,2})$", _fronted),
    (r"^what (is|was) the name of (the .+)", r"what \1 \2 called"),
    (r"^what is the (?:name|word|term) for (.+)", r"what is \1 called"),
    (r"^what do (?:you|they|we) call (.+)", r"what is \1 called"),
    (r"^who (?:was|is) it (?:that )?(.+) (was|is) (\w+ \w+)$", r"who \2 \1 \3"),
    (r"^who (?:was|is) (?:it|th[ea]t? (?:guy|bloke|man|woman|person|one)) (?:that|who) ", "who "),
    (r"^(wh\w+(?: \w+)?) (?:was|is) it that ", r"\1 "),
    (r"\bhas (.+) got$", r"does \1 have"),
    (r"^(how many .+) has ((?:an? |the )?\w+)$", r"\1 does \2 have"),
    (r"\bhave (.+) got$", r"do \1 have"),
)
_TIMES = word_set("year date century decade month day")


class Wanted(Enum):
    PERSON = auto()
    TIME = auto()
    PLACE = auto()
    COUNT = auto()
    MEASURE = auto()
    THING = auto()


@dataclass(frozen=True, slots=True)
class Question:
    """In (preposition) which (opening) city (kind) was (auxiliary) Mozart born (clause)?"""

    text: str
    preposition: str
    opening: str
    kind: tuple[str, ...]
    #: Empty when the answer is the subject of a plain verb, as in "Who wrote Emma?"
    auxiliary: str
    clause: tuple[str, ...]

    @property
    def wanted(self) -> Wanted:
        if self.opening == "when" or (self.opening in ("what", "which") and self.head in _TIMES):
            return Wanted.TIME
        if self.opening.startswith("how"):
            return Wanted.COUNT if self.opening == "how many" else Wanted.MEASURE
        if self.opening.startswith("who"):
            return Wanted.PERSON
        return Wanted.PLACE if self.opening == "where" else Wanted.THING

    @property
    def head(self) -> str:
        """The noun that says what sort of thing the answer is, if the question has one."""
        return self.kind[-1].lower() if self.kind else ""

    @property
    def dimension(self) -> str:
        """The "tall" of "How tall is it?"."""
        return self.opening.removeprefix("how ") if self.wanted is Wanted.MEASURE else ""


def parse(text: str) -> Question | None:
    """The question's parts. None for any other text, a "why" or a yes-or-no question included."""
    if len(text) > MAX_QUESTION_CHARS:
        return None
    text = " ".join(text.replace("’", "'").split()).rstrip("?.! ")
    for spoken, plain in _PLAINER:
        text = re.sub(spoken, plain, text, flags=re.IGNORECASE)
    if not (match := _OPENING.fullmatch(text)):
        return None
    opening, words = match[2].lower(), match[3].split()
    verb = _first_verb(opening, words)
    if verb is None:
        return None
    auxiliary = words[verb] if words[verb] in BE | DO else ""
    clause = tuple(words[verb + bool(auxiliary) :])
    if not clause:
        return None
    tidy = f"{text[0].upper()}{text[1:]}?"
    return Question(tidy, (match[1] or "").lower(), opening, tuple(words[:verb]), auxiliary, clause)


def _first_verb(opening: str, words: list[str]) -> int | None:
    # Many nouns can be verbs ("How many time zones does..."), so an early auxiliary decides.
    for place, word in enumerate(words[:5]):
        if word in BE | DO:
            return place
        if word in ("that", "who", "which") or opening.startswith("who"):
            break
    needs_noun = opening in ("which", "how many")
    for place in range(needs_noun, min(len(words), 5)):
        is_after_plural = place > 0 and can_be(words[place - 1], "NNS")
        tags = ("VBD", "VBZ", "VBP") if opening == "how many" or is_after_plural else ("VBD", "VBZ")
        # In "Which nations border Peru?", the word that might be a verb is the noun.
        following = words[place + 1] if place + 1 < len(words) else ""
        is_noun = opening in ("what", "which") and can_be(words[place], "NNS")
        if is_noun and can_be(following, "VBP") and following not in PREPOSITIONS:
            continue
        if can_be(words[place], *tags):
            return place
    return None
