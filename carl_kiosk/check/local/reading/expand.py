"""An answer in full: "James Chadwick" where the sentence that was read says only "Chadwick"."""

import re
from collections.abc import Sequence

from carl_kiosk.check.local.reading import terms
from carl_kiosk.check.local.reading.candidates import Clue
from carl_kiosk.english.inflection import can_be
from carl_kiosk.english.questions import Question, Wanted

_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|(?:Nov|Dec)ember)"
_DAY = rf"(?:\d\d? {_MONTH}|{_MONTH} \d\d?,)"
_NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)?"
#: The "South Dakota" of "the Black Hills in South Dakota", unless it opens a list.
_REGION = re.compile(rf"(?:,| in| of) {_NAME}(?=[.;]|, (?!and |or |[A-Z])|$)")


def in_full(question: Question, answer: str, clue: Clue, agreeing: Sequence[str]) -> str:
    """The fullest form of the answer. `agreeing` are like answers from other sentences."""
    is_one = question.clause[0] in ("a", "an") and question.clause[-1] == "called"
    if is_one and can_be(answer, "NN"):
        return f"{'an' if re.match('[aio]|e(?![uw])', answer) else 'a'} {answer}"
    if question.opening == "when":
        dates = {each for each in agreeing if re.fullmatch(rf"{_DAY} {re.escape(answer)}", each)}
        return dates.pop() if len(dates) == 1 else answer
    if question.wanted is Wanted.PLACE:
        region = _REGION.match(clue.sentence.partition(answer)[2])
        is_news = region and terms.meanings(question.text).isdisjoint(
            terms.words_of(region[0])[-1:]
        )
        return answer + region[0] if region and is_news and answer[-1:].isalpha() else answer
    name = answer.removeprefix("the ").removeprefix("The ")
    if " " in name or not name.istitle() or question.wanted not in (Wanted.PERSON, Wanted.THING):
        return answer
    whole = _whole_name(question, name, clue, agreeing)
    return answer if whole == name else f"{answer.removesuffix(name).lower()}{whole}"


def _whole_name(question: Question, name: str, clue: Clue, agreeing: Sequence[str]) -> str:
    escaped = re.escape(name)
    if question.wanted is Wanted.PERSON:
        if clue.subject.endswith(f" {name}") and clue.subject.istitle():
            return clue.subject
        longer = rf"(?:[A-Z](?:\w+|\.) ){{1,2}}{escaped}\b"
        named = set(re.findall(rf"(?<=[a-z,] ){longer}", clue.passage.text))
        named = named or {each for each in agreeing if re.fullmatch(longer, each)}
    else:
        others = (each.removeprefix("the ") for each in (*agreeing, *clue.passage.aliases))
        named = {each for each in others if re.fullmatch(rf"{escaped} [A-Z][a-z]+", each)}
    return named.pop() if len(named) == 1 else name
