"""Talk that is not worth a request."""

import re

from carl_kiosk.core.facts import Talk
from carl_kiosk.english.words import WORD

_NOISE = re.compile(
    r"m+|h+m+|m+h+m*|u+[hm]+|e+r+m*|e+h+|a+h+a*|o+h+|o{2,}|(?:ha|he){2,}h?|ha|huh|wow|gosh"
    r"|ok(?:ay)?|well|so|and|really|thanks?|you|please|sorry|pardon|nice|cool|great|good|lovely"
)
#: These say nothing, unless a question is waiting for them.
_REPLY = re.compile(r"yes|yeah|yep|yup|aye|no|nope|nah|right|sure|exactly|true")
#: How many utterances after a question a bare "yes" may still be its answer.
_REPLY_WITHIN = 2


def is_filler(talk: Talk) -> bool:
    """Whether the new utterances are mere "mm, yeah"."""
    for utterance in talk.new:
        may_reply = any(
            fact.answer is None and utterance.number - fact.utterance.number <= _REPLY_WITHIN
            for fact in talk.facts
        )
        for word in WORD.findall(utterance.text.casefold()):
            if not (_NOISE.fullmatch(word) or (_REPLY.fullmatch(word) and not may_reply)):
                return False
    return True
