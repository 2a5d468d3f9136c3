"""What a word and a sentence are, and which words are English."""

import re
import unicodedata

from carl_kiosk.english.inflection import is_in_dictionary

#: A clitic such as the "s" of "Mars's" is a word of its own.
WORD = re.compile(r"[^\W_]+")
#: A hyphen or colon between figures stays inside its token: a score or a time is no number.
_TOKEN = re.compile(r"\d+(?:[-.:/]\d+)*(?:(?:st|nd|rd|th|s)\b)?|'s\b|[^\W\d_²³]+|[^\s.,;:!?\"…—]")
_FUNCTION_WORDS = """
    a about above after against ago all along also am among an and another any are aren around as at
    be because been before being below between both but by can cannot could couldn d did didn do
    does doesn don down during each either every few for from had hadn has hasn have haven he her
    here hers him his how i if in into is isn it its just ll m many may me might more most much must
    my neither no none nor not of off oh ok okay on one only onto or other our out over own per re s
    same shall she should shouldn since so some such t than that the their them then there these
    they this those though through to too towards under until up upon us ve very via was wasn we
    were weren what when where whether which while who whom whose why will with within without would
    wouldn yeah yes yet you your
"""
#: The words that hold a sentence together, and say nothing of its subject.
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
PREPOSITIONS = ("at", "by", "for", "from", "in", "into", "of", "off", "on", "over", "to", "with")
_SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Dr|St|Mt|Jr|vs)\.)(?<!\bMrs\.)\s+(?![a-z])"
)
_SIGNS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "|": " ", "×": "x", "÷": "/"})
_STROKED = str.maketrans("ŁłØøĐđĦħı", "LlOoDdHhi")


def is_english(word: str) -> bool:
    """Whether it is an ordinary word, and so neither a name nor foreign."""
    word = word.casefold()
    return word in FUNCTION_WORDS or is_in_dictionary(word)


def tokens(text: str) -> tuple[str, ...]:
    """The words, figures and signs, without the punctuation."""
    return tuple(_TOKEN.findall(text))


def unaccented(text: str) -> str:
    """With plain signs, and letters as the search index has them."""
    letters = unicodedata.normalize("NFKD", text.translate(_SIGNS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def for_models(text: str) -> str:
    """The small models have no tokens for a letter with a stroke either, as in Łódź."""
    return unaccented(text).translate(_STROKED)


def sentences(speech: str) -> list[str]:
    return list(filter(None, _SENTENCE_END.split(speech.strip())))
