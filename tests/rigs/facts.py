"""Facts as a checker gets them."""

from carl_kiosk.core.facts import Fact, Spot
from carl_kiosk.core.suggestions import Turn
from carl_kiosk.core.talk import Utterance


def asked(question, reply=None, after=None):
    context = (Turn(after),) if after else ()
    return Fact(1, question, reply, Utterance(reply or question), context=context)


def stated(claim):
    return Fact.of(1, Spot.claim(claim, Utterance(claim)))
