"""Where Carl's name stands in an utterance, and the words that are left without it."""

import re
from dataclasses import dataclass

from carl_kiosk.core.table.names import Mention, mentions
from carl_kiosk.english.inflection import can_be
from carl_kiosk.english.words import FUNCTION_WORDS, WORD

#: The name that the gate and the rewriter were trained on, and one that they know as a person's.
TRAINED_NAME, _OTHER_NAME = "Carl", "Paul"
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")
_HAIL = re.compile(r"(?i)\b(?:hey|hi|hiya|hello|ok|okay|oi|oye|yo|excuse me)\b")
_LEAD_IN = re.compile(
    r"(?i)^[\s¿¡\"“]*(?:(?:hey|hi|hiya|hello|ok|okay|oi|oye|yo|um+|uh+|erm?|excuse me|so|and|but"
    r"|oh|well|(?:all ?)?right|now|then|(?:go|come|hang|hold) on|wait|sorry|please)\b\W*)*"
)


@dataclass(frozen=True, slots=True)
class Address:
    #: The request, without the name.
    words: str
    #: False if it only sounds like the name.
    is_exact: bool
    #: Whether the name opens or closes its sentence, and is set off as a call is.
    is_call: bool
    #: The punctuation after the name.
    mark: str
    #: What was said first, in the same breath: "Bats are blind. Carl, is that true?"
    preamble: str = ""
    #: Whether the name comes first. A last one may be whose: "Have you met my cousin, Carl?"
    opens: bool = False


def address_in(text: str, name: str) -> Address | None:
    found = filter(None, map(_address, mentions(text, name)))
    # Of "Carl! Carl, what's a quark?", the second.
    return max(
        reversed(list(found)), key=lambda each: (each.is_exact, bool(each.words)), default=None
    )


def as_trained(text: str, name: str) -> str:
    """The text as it would be if Carl went by its usual name."""
    exact = [each for each in mentions(text, name) if each.is_exact]
    parts, end = [], 0
    for start, stop in (mention.span for mention in exact):
        parts.append(text[end:start])
        end = stop
    others = (
        re.sub(rf"(?i)\b{TRAINED_NAME}\b(?!['’])", _OTHER_NAME, p) for p in [*parts, text[end:]]
    )
    return TRAINED_NAME.join(others)


def _is_a_person(mention: Mention) -> bool:
    """Whether a surname or a past tense follows, as in "Carl Sagan" and "Carl rang"."""
    found = None if mention.mark else WORD.match(mention.after)
    if not found or (word := found[0].lower()) in FUNCTION_WORDS or can_be(word, "VB"):
        return False
    return found[0].istitle() or can_be(word, "VBD")


def _address(mention: Mention) -> Address | None:
    if mention.is_reported or _is_a_person(mention):
        return None
    *earlier, sentence = _SENTENCE_BREAK.split(f"{mention.before} ")
    lead, preamble = _LEAD_IN.sub("", sentence).strip(), "".join(earlier[-1:])
    if not lead and (mention.after or not earlier):
        is_call = bool(mention.mark) or not mention.after
        mark = mention.mark
        if sentence.strip() and not mention.after:
            # "Hey Carl." is a call, and "And Carl?" is not.
            mark = "!" if _HAIL.search(sentence) else "."
        return Address(mention.after, mention.is_exact, is_call, mark, preamble, opens=True)
    if not mention.is_exact:
        # "A good call" is no address.
        return None
    if not mention.after:
        words = (lead or preamble).rstrip(", ") + ("?" if lead and "?" in mention.mark else "")
        return Address(words, True, lead.endswith(","), mention.mark, preamble if lead else "")
    return Address(f"{lead} {mention.after}", True, False, mention.mark, preamble)
