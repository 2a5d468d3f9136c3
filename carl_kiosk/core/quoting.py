"""How much of what was said may be shown: the words about the fact, and none beside them."""

import re

from carl_kiosk.core.facts import Fact, Spot

#: Words that neither tell anything of the speaker nor change what is claimed.
_IDLE = """
    a actually an and anyway apparently are bet believe but can could course did do does er erm
    got guess has have he heard her hey his i is it its just know me mean of oh ok okay please
    pretty re read really reckon s she so sure tell that the their there they think though uh um
    us ve was well were yeah yes you
"""
_IDLE_WORDS = frozenset(_IDLE.split())


def is_whole_of(fact: Fact | Spot) -> bool:
    """Whether the fact is all that its utterance says."""
    return _words(fact.utterance.text) <= _words(fact.wording) | _IDLE_WORDS


def quotation(fact: Fact) -> str:
    """The words as they were heard, or else the clause that the spotter cut out of them."""
    return fact.utterance.text if is_whole_of(fact) else fact.answer or fact.question


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r"n['’]t\b", " not", text.casefold())))
