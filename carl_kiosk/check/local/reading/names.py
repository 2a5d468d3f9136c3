"""Definitions, other names and abbreviations, from an article's opening and with no model."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from carl_kiosk.check.local.reading import banner, terms
from carl_kiosk.check.local.reading.candidates import Clue
from carl_kiosk.english.inflection import can_be, lemmas
from carl_kiosk.english.questions import Question
from carl_kiosk.knowledge.passage import Passage, name_key, sentences

_NAME = r"[A-Z][\w.-]*"
_WORD = r"(?!(?:the|an?|in|on|for|at)\b)[\w-]+"
_TERM = rf"{_WORD}(?: (?!called|for\b|like\b|of\b|in\b|from\b)\w+(?<!ed)){{0,2}}"
_ASKS_FOR_DEFINITION = re.compile(
    rf"What (?:is|are) (?:an? )?({_TERM})\?"
    rf"|What does (?:the (?:word|term) )?({_TERM}?)(?: literally)? mean\?"
    rf"|What is the (?:meaning|definition) of (?:an? |the word )?({_TERM})\?"
    rf"|What does an? ({_WORD}(?:ist|ian|er|or)) (?:do|study|make|measure)\?"
    rf"|(?:Who|What) (?:is|was|were|are) (?:the )?({_NAME}(?: (?:\w+ )?{_NAME})+)\?"
    rf"|(?:Who (?:was|were)|What (?:is|was) the) (?:the )?({_NAME})\?"
)
_ASKS_FOR_SYNONYM = re.compile(
    r"What is (?:another|the (?:proper|real|medical|technical|anatomical|fancy|other)) "
    r"(?:name|word|term) for ((?:the |an? |your )?)([a-z -]+)\?"
)
_ASKS_FOR_EXPANSION = re.compile(
    r"What (?:does|do|is) (?:the (?:letters|initials) |the |an? )?([A-Za-z.]{2,12}) "
    r"(?:stand for|short for)\?|What is the full form of ([A-Za-z.]{2,12})\?"
)
_LITERALLY = re.compile(r"""\b(?:literally|lit\.)(?: meaning| means)?[,:]? ["“']([\w -]{3,60})""")
_MINOR = "of|and|the|for|by|in|on|de"

#: A banner, and the clue on which it rests.
Explanation = tuple[str, Clue]


def asked_about(question: Question) -> str | None:
    """The name in "What is a quokka?" or "Who was Marie Curie?", but not in "Who is Dave?"."""
    for form in (_ASKS_FOR_SYNONYM, _ASKS_FOR_EXPANSION, _ASKS_FOR_DEFINITION):
        if match := form.fullmatch(question.text):
            return match[match.lastindex or 0]
    return None


def explain(question: Question, name: str, passages: Sequence[Passage]) -> Explanation | None:
    """Answer from what a search found on the name that `asked_about` gave."""
    if _ASKS_FOR_EXPANSION.fullmatch(question.text):
        return next(_expansions(name.replace(".", ""), passages), None)
    clues = [_opening(each) for each in openings_of(name, passages)]
    if synonym := _ASKS_FOR_SYNONYM.fullmatch(question.text):
        return next(_synonyms("the " if synonym[1] else "", name, clues), None)
    literal = _literal_meanings(name, clues) if "mean" in question.text else ()
    defined = () if "literally" in question.clause else _definitions(question, name, clues)
    return next(chain(literal, defined), None)


def openings_of(name: str, passages: Sequence[Passage]) -> list[Passage]:
    """The opening of each article of that name, in the singular too."""
    keys = set(map(name_key, spellings(name)))
    return [
        passage
        for passage in passages
        if passage.position == 0
        and not keys.isdisjoint(map(name_key, (passage.title, *passage.aliases)))
    ]


def spellings(name: str) -> tuple[str, ...]:
    start, _, last = re.sub(r"^an? ", "", name).rpartition(" ")
    forms = sorted(lemmas(last)) if last.islower() and last.endswith("s") else ()
    return tuple(dict.fromkeys(f"{start} {form}".strip() for form in (last, *forms)))


def _opening(passage: Passage) -> Clue:
    return Clue("".join(sentences(passage.text)[:1]), passage, opens_article=True)


def _definitions(question: Question, name: str, clues: Sequence[Clue]) -> Iterator[Explanation]:
    if name.islower():
        is_bare = question.auxiliary != "does" and question.clause[0] not in ("a", "an", "the")
        if is_bare and _is_idiom(name):
            return
        # A common noun is only a loose alias of another: "clay" is one of "mud".
        own = [each for each in clues if each.passage.title.lower() in spellings(name)]
        is_alias = len(clues) == 1 and name in clues[0].passage.aliases and not _is_idiom(name)
        clues = own or (clues if is_alias else [])
    else:
        # "A Zeus is a genus of fishes" is not what a question about a name is after.
        clues = [each for each in clues if name.isupper() or not re.match(r"An? ", each.sentence)]
        # An older source still says "is" of somebody who has since died.
        if question.auxiliary == "was":
            clues.sort(key=lambda each: " was " not in each.sentence)
    for clue in clues:
        if "refer to" not in clue.sentence and (text := banner.quoting(question, clue)):
            if terms.meanings(name).isdisjoint(terms.meanings(text)):
                subject = re.escape(clue.subject)
                text = re.sub(rf"(?i)\b{subject}\b", rf"\g<0> ({name})", text, count=1)
            if len(text) <= banner.MAX_BANNER_CHARS:
                yield text, clue


def _literal_meanings(name: str, clues: Sequence[Clue]) -> Iterator[Explanation]:
    for clue in clues:
        if (gloss := _LITERALLY.search(clue.sentence)) and name_key(clue.subject) == name_key(name):
            yield f"{name[0].upper()}{name[1:]} literally means “{gloss[1]}”.", clue


def _is_idiom(words: str) -> bool:
    """Whether this is an idiom such as "What's wrong?", which wants no definition."""
    return can_be(words.split()[-1], "JJ", "RB", "VBG", "VBN")


def _synonyms(article: str, name: str, clues: Sequence[Clue]) -> Iterator[Explanation]:
    for clue in clues:
        other = clue.subject.lower()
        if name_key(other) != name_key(name):
            yield f"Another name for {article}{name} is {article}{other}.", clue


def _expansions(letters: str, passages: Sequence[Passage]) -> Iterator[Explanation]:
    """Words with the right initials, in a passage that gives the abbreviation too."""
    initials = rf"[ -](?:(?:{_MINOR}) )*".join(rf"{letter}[\w']+" for letter in letters)
    # "Deoxyribonucleic acid (DNA)" has too few words for its initials.
    bracketed = re.compile(rf"(?:An? |The )?({letters[0]}[\w -]+) \({letters}[);,]", re.IGNORECASE)
    for passage in passages:
        about = "; ".join((passage.title, *passage.aliases, passage.text))
        if passage.position or not re.search(rf"(?i)\b{letters}\b", about.replace(".", "")):
            continue
        is_named = bool(openings_of(letters, [passage]))
        spelt = re.search(rf"(?i)\b({initials})\b", about) if is_named else None
        spelt = spelt or bracketed.match(passage.text)
        if spelt and letters.lower() not in terms.words_of(spelt[1]):
            words = spelt[1].lower() if spelt[1][1:].islower() else spelt[1]
            yield f"{letters.upper()} stands for {words}.", _opening(passage)
