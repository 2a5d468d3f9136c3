"""The words of a question that matter, and the words of a sentence that can stand for them."""

import re

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.english.inflection import lemmas
from carl_kiosk.english.questions import ARTICLES, BE, DO, PREPOSITIONS, Question, word_set
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.passage import name_key

FUNCTION_WORDS = (
    ARTICLES
    | BE
    | DO
    | PREPOSITIONS
    | word_set("and or s it its their his her that which who there has have had be been up out")
)
#: These shape a question, and a sentence can answer it without them.
_LIGHT = word_set(
    "called name named term word proper technical known located situated happen happened occur "
    "take get got here come comes your usually normally typically typical standard regulation "
    "altogether total kind type sort use used found go goes mainly mostly average main "
    "famous someone somebody something thing considered regarded they he she when"
)
_SYNONYMS = [
    word_set(group)
    for group in (
        "write author novelist playwright writer",
        "direct director",
        "paint painter",
        "compose composer",
        "invent inventor invention patent",
        "discover discovery discoverer",
        "found founder establish foundation",
        "build construct construction erect complete",
        "make produce secrete synthesize prepare",
        "marry wife husband spouse marriage",
        "shoot assassinate assassin assassination",
        "kill murder assassinate assassin assassination",
        "die death",
        "born birth birthplace",
        "begin start",
        "end finish",
        "introduce coin",
        "sing singer record perform",
        "play star portray",
        "win winner victory",
        "create creator",
        "design designer architect",
        "speak language",
        "live inhabit native habitat",
        "sink sinking",
        "measure measurement",
        "god goddess deity",
        "fear phobia",
        "study specialize specialist",
        "biggest largest",
        "highest tallest",
        "closest nearest",
        "fastest swiftest quickest",
        "run flow",
        "mean meaning translate",
        "eat feed diet",
        "baby young juvenile offspring",
        "movie film",
        "colour color",
        "us usa american america",
        "uk britain british",
        "world earth",
        "person people human",
    )
]
# Reference works say much without a verb.
_IMPLIED = (
    (r"\b(?:novel|novella|play|poem|book|story|tragedy|comedy)\b[^.]{0,30} by\b", "write"),
    (r"\b(?:painting|portrait|fresco)\b[^.]{0,30} by\b", "paint"),
    (r"\b(?:opera|ballet|symphony|concerti|concertos?|suite)\b[^.]{0,30} by\b", "compose write"),
    (r"\b(?:song|single|ballad|hit) by\b", "sing"),
    (r"\bis an? \d{4} (?:[\w-]+ ){0,5}(?:film|novel|song)\b", "release publish"),
    (r"\b(?:first|initially|original|origins?)\b", "originally"),
    (r"\b(?:alloy|consist\w*|composed|mixture|prepared|distilled|brewed|fermented)\b", "make"),
    (r"\b(?:hybrid|offspring)\b", "cross between"),
    (r"\b(?:acronym|abbreviation|initialism|short for)\b", "stand"),
    (r"\b(?:lit\.|literally)", "literally mean"),
)
_DIMENSIONS = {
    "high": "high height tall elevation altitude above rise",
    "tall": "high height tall elevation",
    "long": "long length last take duration live lifespan run flow",
    "deep": "deep depth",
    "wide": "wide width diameter across",
    "far": "distance away from",
    "heavy": "weigh weight mass",
    "fast": "speed velocity",
    "hot": "temperature",
    "cold": "temperature",
    "big": "area size diameter cover",
    "large": "area size diameter cover",
    "thick": "thick thickness",
    "old": "age old",
}
_LONGEST_NAME_WORDS = 7


def words_of(text: str) -> list[str]:
    return name_key(text.replace("(", " ")).split()


def keywords(question: Question) -> list[str]:
    """What a sentence must mention. It need not say "organ" to tell which organ it is."""
    is_sort = question.opening in ("what", "which")
    kind = question.kind[:-1] if is_sort else question.kind
    words = [
        part
        for word in (*kind, *question.clause)
        if word not in _LIGHT or (word == "found" and question.auxiliary == "did")
        for part in words_of(word)
        if part not in FUNCTION_WORDS
    ]
    if "take place" in question.text and "place" in words:
        words.remove("place")
    return list(dict.fromkeys(words))


def query(question: Question) -> Query:
    """The search for a question, with runs of its words as titles: names and long runs first."""
    words = [word.removesuffix("'s").strip(',"') for word in (*question.clause, *question.kind)]
    wanted = set(keywords(question))
    runs = [
        words[start:end]
        for start in range(len(words))
        for end in range(start + 1, min(start + _LONGEST_NAME_WORDS, len(words)) + 1)
        if wanted.intersection(words_of(words[end - 1]))
        and words[start].lower() not in FUNCTION_WORDS
    ]
    runs.sort(key=lambda run: (run[0].islower() or run[-1].islower(), -len(run)))
    subjects = [
        " ".join([*run[:-1], last])
        for run in runs
        for last in (sorted(lemmas(run[-1])) if re.fullmatch("[a-z]+s", run[-1]) else run[-1:])
    ]
    return Query(tuple(dict.fromkeys(subjects)), tuple(keywords(question)))


@talk_cache(2_000)
def meanings(text: str) -> frozenset[str]:
    """Every word that the text holds, in any form, or implies."""
    found = {lemma for word in words_of(text) for lemma in lemmas(word)}
    for pattern, implied in _IMPLIED:
        if re.search(pattern, text):
            found.update(implied.split())
    return frozenset(found)


def names_dimension(question: Question, text: str) -> bool:
    """Whether the text speaks of height, say, when the question asks how tall."""
    measures = _DIMENSIONS.get(question.dimension)
    plain = re.sub(
        r"\b(?:long|high|tall|deep|wid|larg|bigg|old)(?:er|est)\b(?! \w+ \(\d)", "", text
    )
    return measures is None or not meanings(plain).isdisjoint(measures.split())


@talk_cache(2_000)
def alike(word: str) -> frozenset[str]:
    """The word's dictionary forms and their synonyms."""
    # "Largest" is not answered by "large".
    forms = frozenset([word]) if word.endswith("est") else lemmas(word)
    return forms.union(*(group for group in _SYNONYMS if group & forms))
