"""The one sentence that goes on the screen."""

import re
from collections.abc import Sequence

from carl_kiosk.check.local.reading.answers import is_modifier
from carl_kiosk.check.local.reading.candidates import Clue, without_asides
from carl_kiosk.check.local.reading.terms import FUNCTION_WORDS, meanings, words_of
from carl_kiosk.check.local.reading.topic import Topic
from carl_kiosk.english.numbers import in_figures
from carl_kiosk.english.questions import PREPOSITIONS, Question, Wanted
from carl_kiosk.english.statements import state
from carl_kiosk.knowledge.passage import name_key

MAX_BANNER_CHARS = 200
_GLANCE_CHARS = 120
_PLAIN_KEYWORDS = 3

_QUALIFIER = r"\b(?:primarily|mainly|mostly|chiefly|partly|sometimes|including|such as)"
_LONG_FIGURE = re.compile(r"(?<![.\d])[1-9]\d{4,15}\b")
_CAPITALISED_WITHIN = re.compile(r'(?:(?<=[\w,] )|(?<="))[A-Z]\w+')
_PEOPLE = re.compile(
    r"(?:an? |the )?(?:[A-Z]\w+(?:ian|ish|ese|can)|French|Dutch|Greek|German|Swiss)"
)
_LEANS_BACK = re.compile(
    r"(?:[^,]{0,40}, )?(?:it|its|he|his|she|her|they|their|this|these|those|however|but|such|other"
    r"|another|also|thus|therefore|then|later|there\w+|for example|in addition|instead"
    r"|all of these|by contrast|both|here|meanwhile)\b",
    re.IGNORECASE,
)
#: A dictionary's gloss that needs no article, and was given one.
_A_OR_AN = re.compile(r"(?<= is )an? (?=among |any\w* |something |someone |one of )")
_DEBRIS = re.compile(r"[][()]|[a-z]\.:|\w\. [A-Z][a-z]+ [a-z]| {2}|: [A-Z]|:$")
#: All of a long opening up to its verb: "Augusta Ada King, Countess of Lovelace, born Byron,".
_OTHER_NAMES = re.compile(r"^(?!The |An? |In )[^,]+,.*?,(?= (?:is|was) )")
#: What is left by a cut in the middle of a list or a clause.
_BROKEN_OFF = re.compile(r"(?:, [a-z]+|\b(?:when|of|in|on|by|for|from|to|with|and))$")
_CONCESSION = re.compile(r"(?:Although|Though|While|Despite) [^,]+, (?=the |[A-Z]\w+ [a-z])")
_AFTERTHOUGHT = re.compile(
    r",? (?:who|which)\b|, (?:\w+ing|with|and|but|where|while|whom|primarily|best known)\b"
    r"| and (?=(?:was|is|has|had|\w+ing|\w+ly) )| that is (?=famous|known)"
)


def stating(question: Question, answer: str, clue: Clue) -> str | None:
    """The question turned into a statement, where that is fair to the source."""
    # Without its qualifier, "primarily of copper" would claim too much.
    words = re.escape(answer)
    qualified = re.search(rf"{_QUALIFIER} (?:\w+ ){{0,2}}{words}|of {words} with\b", clue.sentence)
    after = clue.sentence.partition(answer)[2]
    is_object = question.wanted is Wanted.PLACE or question.clause[-1] in PREPOSITIONS
    if is_object and (is_modifier(after) or (after[:1] == " " and _PEOPLE.fullmatch(answer))):
        return None
    said = _LONG_FIGURE.sub(
        lambda figure: in_figures(int(figure[0])), _in_mid_sentence(answer, clue)
    )
    statement = None if qualified else state(question, said)
    if statement and len(statement) <= MAX_BANNER_CHARS:
        return statement
    return None


def with_names(question: Question, statement: str, clue: Clue) -> str:
    """The statement with a capital on each word that the passage never writes without one."""
    written = clue.passage.text
    common = FUNCTION_WORDS.union(re.findall(r"\w+", written))
    named = _CAPITALISED_WITHIN.findall(written)
    names = {name.lower(): name for name in named if name.lower() in set(question.clause) - common}
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), statement)


def is_clumsy(topic: Topic, answer: str) -> bool:
    """Whether the source is likely to put it better than a statement would."""
    is_description = topic.question.wanted in (Wanted.THING, Wanted.PLACE) and answer.islower()
    return len(topic.weights) > _PLAIN_KEYWORDS or (is_description and " " in answer)


def _in_mid_sentence(answer: str, clue: Clue) -> str:
    """The answer without a capital that it owes only to opening its sentence."""
    first = answer.split()[0]
    if first.istitle() and re.search(
        rf"\b[Tt]he {re.escape(answer)}(?:[,.]| is\b| \()", clue.passage.text
    ):
        return f"the {answer}"
    is_one_name = any(word[0].isupper() for word in answer.split()[1:])
    is_common = first in ("The", "A", "An", "About", "Around", "Over", "In", "On", "At") or (
        not is_one_name
        and re.search(rf"\b{re.escape(first.lower())}\b", f"{clue.subject} {clue.passage.text}")
    )
    opens = clue.text.removeprefix(f"{clue.subject}: ").startswith(answer)
    keeps_capital = first == "The" and clue.subject.startswith(answer)
    return answer[0].lower() + answer[1:] if opens and is_common and not keeps_capital else answer


def quoting(question: Question, clue: Clue, answer: str = "") -> str | None:
    """The sentence without asides and with its subject named, if it then stands alone."""
    sentence = without_asides(clue.resolved).partition(";")[0].rstrip(". ")
    if len(sentence) >= MAX_BANNER_CHARS and clue.opens_article:
        sentence = _OTHER_NAMES.sub(lambda _: clue.subject, sentence, count=1)
    if (concession := _CONCESSION.match(sentence)) and answer and answer not in concession[0]:
        rest = sentence[concession.end() :]
        sentence = rest[0].upper() + rest[1:]
    if _LEANS_BACK.match(sentence) or not sentence[:1].isalnum():
        return None
    # A dictionary says "Sonnet is a verse form", and the question shows that it takes an article.
    noun = re.search(rf"\ban? {re.escape(clue.subject.lower())}\b", question.text)
    if noun and sentence.lower().startswith(f"{clue.subject.lower()} is "):
        sentence = noun[0].capitalize() + sentence[len(clue.subject) :]
    verb = re.search(r" (?:is|are|was|were|won|became|began) ", sentence)
    cuts = [cut.start() for cut in _AFTERTHOUGHT.finditer(sentence, verb.end())] if verb else []
    cuts = [cut for cut in cuts if not _BROKEN_OFF.search(sentence[:cut])]
    quotes = [sentence[:end] for end in (*cuts, len(sentence)) if end < MAX_BANNER_CHARS]
    quote = _to_the_point(question, quotes, answer) if quotes else ""
    if not quote or name_key(answer) not in name_key(quote) or _DEBRIS.search(quote):
        return None
    if clue.link and meanings(clue.link.name).isdisjoint(meanings(quote)):
        # Whoever asked about tofu may not know it as bean curd.
        alias, subject = clue.link.name, re.escape(clue.subject)
        if alias in clue.passage.aliases and len(quote) + len(alias) + 4 <= MAX_BANNER_CHARS:
            quote = re.sub(rf"(?i)\b{subject}\b", lambda it: f"{it[0]} ({alias})", quote, count=1)
    # "The planet's rings are ice" does not say which planet.
    names = (clue.subject, clue.link.name) if clue.link else ("",)
    is_named = any(meanings(quote).issuperset(_telling(name)) for name in names)
    return f"{_A_OR_AN.sub('', quote)}." if is_named else None


def _to_the_point(question: Question, quotes: Sequence[str], answer: str) -> str:
    """Of ever longer cuts of a sentence, the longest brief one that still holds the answer."""
    needed = meanings(f"{question.text} {answer}") & meanings(quotes[-1]) - FUNCTION_WORDS
    whole = [quote for quote in quotes if needed <= meanings(quote) and answer in quote]
    brief = [quote for quote in whole if len(quote) <= _GLANCE_CHARS]
    return (brief[-1:] or whole[:1] or quotes[-1:])[0] if answer else quotes[-1]


def _telling(name: str) -> list[str]:
    """The words that identify a name: all of "Qing dynasty", but only "Curie" of "Marie Curie"."""
    return words_of(name)[-1:] if name.istitle() else words_of(name)
