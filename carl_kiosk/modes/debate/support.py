"""Confirming a claim from a whole passage.

The repair gate confirms only what one sentence says outright, since the table has no use for more.
A debate shows true claims too. The model's agreement, unlike its dissent, is seldom wrong.
"""

import re

from carl_kiosk.check.local.repair.claim import read_claim
from carl_kiosk.check.local.repair.findings import Entails
from carl_kiosk.check.local.repair.terms import is_small
from carl_kiosk.core.facts import Fact
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.modes.debate.wording import overlap

_LEAST_OVERLAP = 0.65
_SURE = 0.95
#: To the model, one of the first is as good as the first.
_RANK = re.compile(r"\b(?:first|second|third|last|only|most|least|\w{3,}est|all|every|always)\b")
_NAME_OR_FIGURE = re.compile(r"(?<!^)\b[A-ZÀ-Þ]\w+|\d+(?:\.\d+)?")


def confirmation(fact: Fact, passage: str, model: Entails) -> str | None:
    """The claim as a sentence, if the passage has all its names and figures, and entails it."""
    claim = read_claim(fact.question, fact.answer)
    if not (claim and claim.believed) or claim.is_negated or claim.may_have_changed:
        return None
    if _RANK.search(claim.text):
        return None
    needed = [word for word in _NAME_OR_FIGURE.findall(to_digits(claim.text)) if not is_small(word)]
    has_all = not needed or overlap(" ".join(needed), to_digits(passage)) == 1
    if not has_all or overlap(claim.text, passage) < _LEAST_OVERLAP:
        return None
    sentence = f"{claim.text}."
    return sentence if model.infer(passage, sentence).entails >= _SURE else None
