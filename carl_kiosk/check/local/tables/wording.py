"""From speech to a plain form, and phrasings to match against it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from carl_kiosk.english.numbers import to_digits

_SLIPS = {
    r"\b(what|where|who|when|it|that|there)s\b": r"\1's",
    r"\b(is|are|was|does|do|did|has|have)nt\b": r"\1 not",
    r"n't\b": " not",
    r"'re\b": " are",
    r"'ve\b": " have",
    r"\bi'?m\b": "i am",
    r"(?<=s)'(?= )|'s\b": " 's",
    r"(?<=[a-z])\.(?=[a-z]\b)": "",
    r"(?<!\d)[./]|[./](?!\d)|'(?!s\b)|[^\w./'%]|_": " ",
    r"\b(?:um+|uh+|erm?|actually|exactly|really|definitely|obviously|basically|of course)\b": " ",
}
_OPENING = re.compile(
    r"(?:(?:well|so|oh|ok|okay|and|but|hey|carl|hang on|apparently|surely|maybe|probably"
    r"|(?:no|yes|yeah|nah)(?! moons| it is$| it 's not$| it is not$)"
    r"|i (?:think|(?:always )?thought|reckon|believe|guess|heard|read|bet"
    r"|am (?:pretty |fairly |quite )?(?:sure|certain))"
    r"(?: that(?! 's| is))?|(?:did |do )?you know(?: that)?|does any(?:one|body) know|i wonder"
    r"|technically|every(?:one|body) knows(?: that)?"
    r"|(?:can you )?(?:tell|remind) me|is it true that) )+"
)
_CLOSING = re.compile(
    r"(?: (?:(?:is|are|was|does|do|has) not (?:it|they|he|she|there)|innit|right|i think|i reckon"
    r"|i believe|you know|again|anyway|then|though|surely|apparently|please|carl|now|these days))+$"
)
_REPLY_OPENING = re.compile(
    r"^(?:is (?:not )?it|(?:it|that|there|they) (?:'s|is|are|has|must be|would be)(?: got)?) "
)
_YES = re.compile(r"(yes|yeah|yep|yup)( it is| they are| it does)?|it is|they are|it does")
_NO = re.compile(r"no|nope|nah|(no )?(it|they) (is|'s|are|does) not")


def plain(text: str) -> str:
    """Lower case, digits, a free-standing "'s", and no punctuation, hedges or tag question."""
    text = unicodedata.normalize("NFKD", to_digits(text).replace("’", "'").lower())
    text = "".join(letter for letter in text if not unicodedata.combining(letter))
    for slip, mended in _SLIPS.items():
        text = re.sub(slip, mended, text)
    text = " ".join(text.split())
    if opening := _OPENING.match(text):
        text = text[opening.end() :]
    return _CLOSING.sub("", text)


def short_reply(answer: str) -> str:
    """The value alone, without an "it's" before it."""
    return _REPLY_OPENING.sub("", answer)


def yes_or_no(answer: str) -> bool | None:
    return True if _YES.fullmatch(answer) else False if _NO.fullmatch(answer) else None


def is_negated(text: str) -> bool:
    return re.search(r"\b(?:not|never|nor|neither)\b", text) is not None


def affirmed(statement: str) -> str:
    """The statement that an "is not" denies, or else the statement itself."""
    return re.sub(r"(?<= )(is|'s|are) not ", r"\1 ", statement, count=1)


def alternatives(question: str) -> list[str]:
    """The yes-or-no questions that "Is a whale a fish or a mammal?" may stand for."""
    first, _, second = question.partition(" or ")
    return [first, *_ending_in(first, second)] if second else []


def chosen(question: str, reply: str) -> list[str]:
    """The yes-or-no questions that a reply to such a choice may say yes to."""
    first, _, second = question.partition(" or ")
    if second and first.endswith(f" {reply}"):
        return [first]
    return _ending_in(first, second) if f" {second}".endswith(f" {reply}") else []


def _ending_in(question: str, ending: str) -> list[str]:
    words = question.split(" ")
    return [" ".join([*words[:-count], ending]) for count in (1, 2, 3)]


def as_statements(question: str) -> Iterator[str]:
    """What a yes-or-no question may assert: its verb is tried after each word in turn."""
    verb, *words = re.sub(r"^(\w+) not ", r"\1 ", question).split(" ")
    if verb in ("do", "does"):
        yield " ".join(words)
    elif verb in ("is", "are", "was", "has"):
        for place in range(1, len(words)):
            yield " ".join([*words[:place], verb, *words[place:]])


def matches(phrasings: Sequence[str], text: str) -> Iterator[re.Match[str]]:
    """Each phrasing that fits the whole text, with its groups `subject` and `value`.

    A phrasing is a regular expression in which {s} and {v} stand for those groups, "is" also
    matches "'s", "what" also "which", and "has" also "have" and "has got".
    """
    return filter(None, (_compiled(phrasing).fullmatch(text) for phrasing in phrasings))


@cache
def _compiled(phrasing: str) -> re.Pattern[str]:
    for word, pattern in (
        (r"\bis\b", "(?:is|'s)"),
        (r"\bwhat\b", "(?:what|which)"),
        (r"\bhas\b", "(?:(?:has|have|'s) got|has|have)"),
        (r"\{s}", "(?P<subject>.+?)"),
        (r"\{v}", "(?P<value>.+?)"),
    ):
        phrasing = re.sub(word, pattern, phrasing)
    return re.compile(phrasing)
