"""Telling the language of words that came without one: typed, or from a service."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from carl_kiosk.audio.speech import Speech
from carl_kiosk.core.languages import CODES, ENGLISH, standard
from carl_kiosk.core.talk import Utterance
from carl_kiosk.english.words import is_english
from carl_kiosk.hear import Hearer

#: Common in English and in no other language, unlike "is", "was", "in" and "a".
_ENGLISH_WORD = re.compile(
    r"\b(?:the|and|that|this|what|who|which|when|where|why|how|does|did|were|you|your|they|she|it"
    r"|his|with|from|than|there|many|much|about|would|yes|yeah|\w+n't)\b",
    re.IGNORECASE,
)
#: Text is English if one word in this many is among those.
_ONE_IN = 10
#: Names belong to every language, and so tell nothing. A sentence's first word may be none.
_NAME = re.compile(r"\b[A-Z]\w+ (?:d[aeiou]|del|v[ao]n)(?= [A-Z])|(?<=[\w,] )[A-Z][\w'’-]*")
_WORD = re.compile(r"[^\W\d_]+")
#: How many times likelier than the first language another must be: a listed one, and any other.
_LISTED_ODDS = 3
_UNLISTED_ODDS = 10
_TELLING_CHARACTERS = 400
_SMALL_LETTERS = 3
_LAST_LATIN = "\u024f"


def language_of(text: str, languages: Sequence[str]) -> str:
    """One of the table's languages, unless the text is plainly in another.

    Text that tells too little, such as a name or a figure, is in English if that is one of
    them, and else in the first.
    """
    nameless = _NAME.sub("", text[:_TELLING_CHARACTERS])
    # Nearly all English is settled here, which spares the identifier's memory.
    if ENGLISH in languages and _is_plainly_english(nameless):
        return ENGLISH
    if all(len(word) == 1 and word.isascii() for word in _WORD.findall(nameless)):
        return ENGLISH if ENGLISH in languages else languages[0]
    likelihoods: dict[str, float] = dict(_identifier().rank(nameless))

    def weighed(code: str) -> float:
        odds = 1 if code == languages[0] else _LISTED_ODDS if code in languages else _UNLISTED_ODDS
        return likelihoods.get(standard(code), 0.0) / odds

    return max(sorted(CODES), key=weighed)


def labelled(utterance: Utterance, languages: Sequence[str]) -> Utterance:
    if utterance.language or not utterance.final:
        return utterance
    return replace(utterance, language=language_of(utterance.text, languages))


class LabellingHearer:
    """Gives a language to the words of a hearer that names none."""

    def __init__(self, hearer: Hearer, languages: Sequence[str]) -> None:
        self._hearer = hearer
        self._languages = languages

    def hear(self, speech: Speech) -> Iterator[Utterance]:
        return (labelled(utterance, self._languages) for utterance in self._hearer.hear(speech))

    def rest(self) -> None:
        self._hearer.rest()


def _is_plainly_english(nameless: str) -> bool:
    words = _WORD.findall(nameless)
    if len(_ENGLISH_WORD.findall(nameless)) * _ONE_IN >= len(words):
        return True
    # The first word may be a name too, so only its alphabet counts.
    unknown = [word for word in words[1:] if not is_english(word)]
    # Other languages show in their small words. A long one may be a name, typed in lower case.
    may_be_names = all(word.isascii() and len(word) > _SMALL_LETTERS for word in unknown)
    has_english = not unknown or any(map(is_english, words))
    return words[0][0] <= _LAST_LATIN and may_be_names and has_english


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
