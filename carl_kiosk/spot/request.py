"""Words put to Carl directly. They are always checked, so the only question is what they mean."""

import re
from threading import Event

from carl_kiosk.core.facts import Spot, Talk
from carl_kiosk.core.talk import Audience, Utterance

#: Signs that the words lean on earlier talk, or wrap the question in courtesy.
_INDIRECT = re.compile(
    r"\b(?:he|she|it|they|him|her|his|its|their|them|that|there|you|please)\b"
    r"|^(?:and|what about|how about|tell)\b|[.:] "
    r"|^(?!wh|how).*\s(?:who|what|when|where|which|how)\b",
    re.IGNORECASE,
)


def warm_up() -> None:
    """Load the rules, since `interpret` runs on the main thread and must not hold up a frame."""
    interpret(Talk((Utterance("Do you know who built the first bridge there?"),)))


def interpret(talk: Talk) -> Spot:
    """The speaker's own words, unless they do not stand alone and the local rules can mend that."""
    from carl_kiosk.spot.local import LocalSpotter, typed

    (utterance,) = talk.new
    if utterance.audience is not Audience.TYPED and _INDIRECT.search(utterance.text):
        spots = LocalSpotter().spot(talk, Event())
        if len(spots) == 1:
            return Spot(spots[0].question, spots[0].answer, utterance)
    return typed(utterance)
