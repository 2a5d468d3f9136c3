"""Holding a rewrite to the talk: its names, numbers and negations must be the speaker's own."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from carl_kiosk.english.inflection import can_be, lemmas, root
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.words import FUNCTION_WORDS, PREPOSITIONS, WORD, for_models, is_english

_NOT = r"not|never|nor|without|cannot|\w+n['’]t|(?:is|are|do|does|did|was|were|ca|has|have)nt"
_NEGATION = re.compile(rf"(?i)\b(?:{_NOT}|no|none)\b")
#: How a speaker begins to take something back.
SECOND_THOUGHT = "sorry|wait|hang on|i mean|or rather|actually"
_NO = rf"(?:(?<=\w )no|(?-i:^No))(?! (?:{SECOND_THOUGHT})\b)"
#: What follows in its clause is denied. The "no" of "no, wait" and a tag's "isn't it" deny nothing.
DENIAL = re.compile(rf"(?i)(?:\b(?:{_NOT})|{_NO})(?=((?: +[\w'’-]+){{1,6}}))")
#: An aside of a word or two does not end a clause: "not, you know, birds".
_FILLER = re.compile(r"(?i), (?:u[hm]|erm?|like|well|you know|I mean|in fact|of course),")
_ADVERBS = frozenset({"even", "really", "actually", "ever", "quite", "exactly", "got"})
_THREE_WORDS = re.compile(r"\b(?=(\w+) ([^\W\d]+) (\w+))")
_OPERATOR = rf"(?:(?:than|{'|'.join(PREPOSITIONS)}) )"
_GAP = re.compile(rf"\b(?=(\w+) ({_OPERATOR}?)(\w+))")
_FIGURE = re.compile(r"\d+(?:[.,/]\d+)*")
_SIGNS = {"add": "+", "plus": "+", "less": "-", "minus": "-", "times": "x", "divided": "/"}
_SYMBOL_LETTERS = 4
#: How alike a word must be to one in the talk to be taken for its respelling.
_RESPELT = 75
#: The words that a question may need of its own. A claim has no such need.
_ASKING = """
    name called mean word term plural first surname stand besides long time times divided plus minus
"""


def grounded(draft: str, earlier: Sequence[str], words: str, *, is_question: bool) -> str | None:
    """The draft with the talk's own spellings, or None if it says what the talk did not."""
    talk = " . ".join([*earlier[-3:], words])[-4000:]
    text, added = in_own_words(draft, talk)
    if set(map(_key, added)).difference(_ASKING.split() if is_question else ()):
        return None
    text = _with_operators(_with_modifiers(text, words), words)
    is_same_sum = not _signs(words) or _signs(text) <= _signs(talk)
    is_alike = is_same_sum and _counts_alike(text, words, talk) and _negates_alike(text, words)
    return text if is_alike else None


def in_own_words(draft: str, talk: str) -> tuple[str, list[str]]:
    """A model's draft with the spellings of what it was given, and the words that it added."""
    spellings = {_key(word): str(word) for word in WORD.findall(talk)}
    stems = {stem for key in spellings for stem in lemmas(key)}
    added: list[str] = []

    def restored(found: re.Match[str]) -> str:
        word, key = found[0], _key(found[0])
        if key in spellings:
            # A symbol's capitals have a meaning: a Gb is neither a GB nor a gb.
            is_symbol = len(key) <= _SYMBOL_LETTERS and not is_english(key)
            is_recased = is_symbol and not (spellings[key].islower() or word in talk)
            return word if spellings[key].isascii() and not is_recased else spellings[key]
        if key in FUNCTION_WORDS or key[0].isdigit() or not stems.isdisjoint(lemmas(key)):
            return word
        is_name = not is_english(key) or (word[0].isupper() and found.start() > 0)
        if is_name and (
            like := process.extractOne(
                key, list(spellings), scorer=fuzz.ratio, score_cutoff=_RESPELT
            )
        ):
            return spellings[like[0]]
        added.append(word)
        return word

    return WORD.sub(restored, draft), [*added, *re.findall("<unk>", draft)]


def negations(text: str) -> int:
    return len(_NEGATION.findall(text))


def _key(word: str) -> str:
    return for_models(word).casefold()


def _with_modifiers(text: str, words: str) -> str:
    """Put back a word that was dropped from within a phrase, as "south" from "of south sudan"."""
    kept = set(map(_key, WORD.findall(text)))
    for before, word, after in _THREE_WORDS.findall(words):
        is_name = word.istitle() and not is_english(word)
        if _key(word) not in {*kept, *FUNCTION_WORDS} and (is_name or _may_narrow(word.lower())):
            gap = rf"(?i)\b({re.escape(before)}) (?={re.escape(after)}\b)"
            text = text if _key(after) in FUNCTION_WORDS else re.sub(gap, rf"\1 {word} ", text)
    return text


def _with_operators(text: str, words: str) -> str:
    """After a figure, the small words are the speaker's own: a third off is not a third of."""
    for gap in _GAP.finditer(words) if _figures(words) else ():
        before, between, after = gap.groups()
        if _figures(words[: gap.end(1)]) and _figures(words[gap.start(3) :]):
            text = re.sub(rf"(?i)\b({before}) {_OPERATOR}(?={after}\b)", rf"\1 {between}", text)
    return text


def _may_narrow(word: str) -> bool:
    return word != "like" and can_be(word, "JJ", "JJS", "NN")


def _counts_alike(text: str, words: str, talk: str) -> bool:
    """A figure that is repeated, as in a long sum, must be repeated as often as it was said.

    Nor may one from the turns before take the place of one of these words' own.
    """
    ours, theirs = _figures(text), _figures(words)
    said = _figures(talk)
    is_miscounted = any(
        n > 1 and not theirs[figure] <= n <= said[figure] for figure, n in ours.items()
    )
    # "One" is as often a pronoun, which a rewrite may well drop.
    borrowed, dropped = ours - theirs, set(theirs - ours) - {"1"}
    return set(ours) <= {*said, "1"} and not (is_miscounted or (borrowed and dropped))


def _signs(text: str) -> set[str]:
    return {_SIGNS[word] for word in map(_key, WORD.findall(text)) if word in _SIGNS}


def _figures(text: str) -> Counter[str]:
    return Counter(each.replace(",", "") for each in _FIGURE.findall(to_digits(text)))


def _negates_alike(text: str, words: str) -> bool:
    """A word that both have is denied in both, or in neither."""
    answer = text.rpartition("?")[2]
    if _NEGATION.search(answer) and not _NEGATION.search(words) and answer == text:
        return False
    shared = set(map(_root, WORD.findall(answer))) & set(map(_root, WORD.findall(words)))
    return _denied(answer, shared) == _denied(words, shared)


def _denied(text: str, among: set[str]) -> set[str]:
    """After each negation, the first telling word that is among those: "no longer a PLANET"."""
    after = (map(_key, WORD.findall(each)) for each in DENIAL.findall(_FILLER.sub("", text)))
    telling = ([_root(w) for w in each if w not in FUNCTION_WORDS | _ADVERBS] for each in after)
    return {next((word for word in each if word in among), "") for each in telling} - {""}


def _root(word: str) -> str:
    return root(_key(word))
