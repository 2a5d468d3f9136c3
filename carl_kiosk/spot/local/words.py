"""What one word is, and the names and noun phrases that words make."""

import re
from collections.abc import Callable, Sequence

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.spot.local import vocabulary as v
from carl_kiosk.spot.local.lexicon import lexicon

_RARE_COUNT = 12
_NAME_TAGS = ("NNP", "NNPS")
_NAME_LINKS = v.word_set("of the de da van von la del")
_CLOSED_CLASSES = v.AUXILIARIES - {"may"} | v.WH | v.ARTICLES | v.THIRD_PERSONS | v.SPEAKERS


@talk_cache(4096)
def bare(word: str) -> str:
    """The word without punctuation or a possessive ending."""
    return word.strip(".,;:!?\"'()").removesuffix("'s")


def plain(text: str) -> list[str]:
    return [bare(word).lower() for word in text.split()]


@talk_cache(4096)
def tag(word: str) -> str:
    """The word's most usual part of speech in lower case, guessed if the word is unknown."""
    word = bare(word).lower()
    if is_number(word):
        return "CD"
    if not word[:1].isalpha():
        return "SYM"
    if known := lexicon().tags.get(word):
        return known
    if word.capitalize() in lexicon().tags:
        return lexicon().tags[word.capitalize()]
    endings = (("ly", "RB"), ("ed", "VBN"), ("ss", "NN"), ("us", "NN"), ("s", "NNS"))
    return next((guess for ending, guess in endings if word.endswith(ending)), "NN")


def is_number(word: str) -> bool:
    word = bare(word).lower().lstrip("£$€-")
    return word[:1].isdigit() or all(part in v.NUMBERS for part in word.split("-"))


def is_year(word: str) -> bool:
    return bool(re.fullmatch(r"(?:1\d|20)\d\ds?", bare(word)))


def is_noun(word: str) -> bool:
    return tag(word).startswith(("NN", "FW")) and bare(word).lower() not in v.VAGUE


def is_content(word: str) -> bool:
    lower = bare(word).lower()
    open_class = tag(word).startswith(("NN", "VB", "JJ", "CD", "FW"))
    return open_class and lower not in v.VAGUE and lower not in _CLOSED_CLASSES


def is_rare(word: str) -> bool:
    """Whether it is a noun that ordinary prose seldom needs."""
    word = bare(word).lower()
    counts = lexicon().counts
    count = max(counts.get(word, 0), counts.get(word.removesuffix("s"), 0))
    return len(word) > 3 and is_noun(word) and word not in v.HOUSEHOLD and count < _RARE_COUNT


def may_be_verb(word: str) -> bool:
    """Whether a word such as "flows" or "bark", usually a noun, also conjugates."""
    word = bare(word).lower()
    stem = re.sub(r"e?s$|e$", "", word)
    forms = (f"{stem}ed", f"{stem}ing", f"{stem}{stem[-1:]}ed", f"{word}ed", f"{stem[:-1]}ied")
    return any(lexicon().tags.get(form, "").startswith(("VB", "JJ")) for form in forms)


def is_name(words: Sequence[str], index: int) -> bool:
    """Capitals tell, except on the first word and in text that has none."""
    word = bare(words[index])
    lower = word.lower()
    if not word[:1].isalpha() or lower in v.WEEKDAYS or lower in v.VAGUE or word == "I":
        return False
    if word[0].isupper() and index > 0:
        return True
    if lower in _CLOSED_CLASSES or is_number(word):
        return False
    tags = lexicon().tags
    if word[0].isupper():
        starts_name = len(words) > 1 and words[1][:1].isupper() and is_content(word)
        if starts_name or (lower not in tags and word not in tags and tag(word) != "NNS"):
            return True
        return tags.get(word) == "NNP" and (lower not in v.HOUSEHOLD)
    if any(other[:1].isupper() and other != "I" for other in words[1:]):
        return False
    return _is_uncapitalised_name(words, index)


def _is_uncapitalised_name(words: Sequence[str], index: int) -> bool:
    word, tags = bare(words[index]), lexicon().tags
    located = index > 0 and words[index - 1] in ("in", "to", "from")
    if is_unknown(word):
        # One strange word may be anything, but two together are a name: "machu picchu".
        neighbours = [*words[max(index - 1, 0) : index], *words[index + 1 : index + 2]]
        return located or any(is_unknown(other) or tag(other) == "NNP" for other in neighbours)
    if word not in tags:
        return tags.get(word.capitalize(), tags.get(word.upper())) in (*_NAME_TAGS, "JJ")
    also_a_name = tags.get(word.capitalize()) in _NAME_TAGS
    return tags[word] in _NAME_TAGS or (located and also_a_name and is_rare(word))


def is_known_name(word: str) -> bool:
    """Whether the lexicon has the word as a name and as nothing else."""
    tags = lexicon().tags
    return tags.get(word.lower(), tags.get(word.capitalize())) in _NAME_TAGS


def is_unknown(word: str) -> bool:
    word = bare(word).lower()
    forms = (word, word.capitalize(), word.removesuffix("s"))
    return word.isalpha() and not any(form in lexicon().tags for form in forms)


def runs(length: int, belongs: Callable[[int], bool]) -> list[slice]:
    found: list[slice] = []
    for index in filter(belongs, range(length)):
        start = found.pop().start if found and found[-1].stop == index else index
        found.append(slice(start, index + 1))
    return found


def names(words: Sequence[str]) -> list[slice]:
    """Where the names are, with "Statue of Liberty" as one."""
    found: list[slice] = []
    for run in runs(len(words), lambda index: is_name(words, index)):
        linked = found and set(words[found[-1].stop : run.start]) <= _NAME_LINKS
        linked = linked and words[found[-1].stop : run.start] != ["the"]
        found.append(slice(found.pop().start if linked else run.start, run.stop))
    return found


def numbers(words: Sequence[str]) -> list[slice]:
    """Where the numbers are, with "a hundred and ten" as one."""

    def belongs(index: int) -> bool:
        if words[index] == "and" and 0 < index < len(words) - 1:
            return words[index - 1] in ("hundred", "thousand") and is_number(words[index + 1])
        if words[index] == "a" and index < len(words) - 1:
            return bare(words[index + 1]) in ("hundred", "thousand", "million", "billion")
        return is_number(words[index])

    return runs(len(words), belongs)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def pattern(expression: str) -> re.Pattern[str]:
    """A pattern that ignores case. A line break in it, with its indent, counts for nothing."""
    return re.compile(re.sub(r"\n *", "", expression), re.IGNORECASE)
