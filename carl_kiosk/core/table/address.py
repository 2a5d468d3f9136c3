"""Telling words spoken to Carl from words about somebody of that name."""

import re
from dataclasses import dataclass
from itertools import islice

from carl_kiosk.core.table.names import Mention, mentions
from carl_kiosk.core.table.voice_commands import VoiceCommand, wish_in


@dataclass(frozen=True, slots=True)
class Request:
    wish: VoiceCommand
    #: The utterance without the name.
    words: str
    #: False if the name was only like Carl's, or the words may be about its namesake.
    is_sure: bool
    #: What was said first, in the same breath: "Bats are blind. Carl, is that true?"
    preamble: str = ""


MOST_MENTIONS = 8
#: These are obeyed wherever the name stands, and whatever is said next.
_ORDERS = (VoiceCommand.VERIFY, VoiceCommand.ANSWER, VoiceCommand.AGAIN)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")

_CALL = r"hey|hi|hiya|hello|ok|okay|oi|oye|yo|um+|uh+|erm?|excuse me"
_LEAD_IN = re.compile(
    rf"(?i)^[\s¿¡\"“]*(?:(?:{_CALL}|so|and|but|oh|ah|well|(?:all ?)?right|now|then|yes|yeah|no"
    r"|(?:go|come|hang|hold) on|wait|look|listen|sorry|please|dear|thanks|thank you|actually"
    r"|anyway|(?:a |quick )?question(?: for you)?)\b\W*)*"
)
_ENDEARMENT = re.compile(r"(?i)^(?:mate|love|dear|buddy|pal),\s*")
_CALLING = re.compile(rf"(?i)[\s¿¡]*(?:(?:{_CALL})\b\W*)*")
_WH = r"(?:(?:in|on|at|for|from|about|roughly|exactly) )?(?:what|when|where|which|why|how|who)"
_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|can|could|will|would|should)"
_WH_QUESTION = re.compile(rf"(?i){_WH}s?\b")
#: "Was Bach German", but not what is left of "Carl was in bed".
_YES_OR_NO = re.compile(
    rf"(?i){_AUXILIARY} (?!(?:(?-i:[a-z]+(?:ing|ed|ly))|not|never|always|still|just|so|very"
    r"|too|be|been|got|gonna|in|on|at|to|off|out)\b)"
)
_COMMAND = (
    r"(?:tell|convert|define|spell|name|explain|calculate|settle|look up|(?:find|work) out"
    r"|(?:remind|give|show) (?:me|us))"
)
_ASKING = re.compile(rf"(?i)(?:{_WH}s?|{_COMMAND})\b")
#: Openings that cannot have the name as their subject, so they need no comma after it.
_TO_SOMEONE = re.compile(
    rf"(?i)(?!who.{{0,40}}\b(?:lives?|works?)\b)(?:{_WH}s?|{_AUXILIARY} you|do|are"
    rf"|is (?:it true|this)|{_COMMAND}|please|any idea|quick question|true or false"
    r"|(?:i|we)(?:'d| was| were| would)? (?:wonder\w*|(?:need|want|like) to know))\b"
)
#: "Carl twelve times nine", "Carl capital of Peru".
_CLIPPED = re.compile(r"(?i)\w+ (?:times|plus|minus|divided|percent|squared|(?<!s )of)\b|\d")
#: "Carl, my brother, keeps bees", "Carl, Anna and I", "Carl, he's always late".
_ASIDE = re.compile(
    r"(?i:(?:my|our|your|his|her|their|the|who|whose|from|of|on|at|however|apparently|bless)\b[^,]*,"
    r"|(?:he|his|she|her)\b)|[A-Z]\w+(?:, [A-Z]\w+)*,? and (?:I|me|the|my|our|[A-Z]\w+)\b"
)
#: Words that make the name which follows a person spoken of, or quoted words.
_SPEAKS_OF = re.compile(
    rf"(?i)\b(?:(?:my|our|your|his|her|their)(?: [\w-]+){{1,2}},?|(?:said|says|goes|went),?"
    rf"|(?:{_AUXILIARY}|to|with|for|from|about|at|of|on|by|like|than|and|or|up|if|when|where|who"
    r"|ask\w*|tell\w*|told|show\w*|call\w*|named|see|saw|seen|know|met|meet|g[ei]ts?|got|give"
    r"|gave|invit\w+|uncle|cousin|king|prince|mr|poor|old|little|young|the|a)|\w+['’]s)$"
)
#: What ties a question to the people at the table.
_PERSONAL = re.compile(
    r"(?i)\b(?:i|me|my|we|us|our|you|your|he|him|his|she|her|they|them|their|this|that|these"
    r"|those|it|here|today|tonight|tomorrow|yesterday)\b"
)
#: Said to a Carol or a Kyle as readily as to Carl.
_EVERYDAY = re.compile(r"(?i)(?:really|what was that|i missed \w+)\W*")
#: What follows a name that is the subject of its sentence.
_PREDICATE = re.compile(
    r"(?i)(?:\w+(?<!s)s|\w+(?<!e)ed|\w+ly|said|had|did|would|will|can|could|should|must|might"
    r"|\w+(?<!do)n['’]t|never|always|and|or|who|forgot|told|took|got|went|kept|fell|left|lost)\b"
    r"(?! (?:you|we|i|that|this|there a)n?y?\b|\W*$)"
)
_NO_PREDICATE = re.compile(
    r"(?i)(?:this|its|hes|shes|thats|theres|lets|oops|yes|\w+ly \w+(?<!s|d) )\b"
)


def addressed(text: str, name: str) -> Request | None:
    """The request, if the words are put to someone of that name."""
    found = islice(mentions(text, name), MOST_MENTIONS)
    requests = filter(None, (_closed(each) or _opened(each) for each in found))
    # Of "Carl! Carl, what's a quark?", the second.
    return max(
        requests, key=lambda r: (r.wish is not VoiceCommand.ATTENTION, r.is_sure), default=None
    )


def is_spoken_to(mention: Mention) -> bool:
    """Whether the name calls somebody, and is neither the subject nor the object of a verb."""
    lead = _LEAD_IN.sub("", _SENTENCE_BREAK.split(f"{mention.before} ")[-1]).strip()
    is_subject = bool(_PREDICATE.match(mention.after)) and not _NO_PREDICATE.match(mention.after)
    if _SPEAKS_OF.search(lead):
        # "That's about my boss, Carl", but not "My brother, Carl, forgets everything".
        return lead.endswith(",") and not is_subject
    if mention.mark or not mention.after:
        # "Forget Carl." and "Stop Carl!" are about somebody.
        is_object = len(lead.split()) == 1 and not lead.endswith(",") and "help" not in lead.lower()
        return not is_object and (mention.is_exact or not lead)
    return not is_subject and (mention.is_exact or not lead)


def is_impersonal(words: str) -> bool:
    """Whether it is a question that a stranger could answer."""
    asks = _WH_QUESTION.match(words) or (_YES_OR_NO.match(words) and words.endswith("?"))
    return bool(asks) and len(words.split()) > 2 and not _PERSONAL.search(words)


def _opened(mention: Mention) -> Request | None:
    """The name comes first, and the request after it."""
    *sentences, lead = _SENTENCE_BREAK.split(f"{mention.before} ")
    words, lead = _ENDEARMENT.sub("", mention.after), _LEAD_IN.sub("", lead).strip()
    if lead and (not mention.is_exact or _SPEAKS_OF.search(lead)):
        return None
    first = _SENTENCE_BREAK.split(words, maxsplit=1)[0]
    if (wish := wish_in(first)) in _ORDERS:
        if not _is_order(mention, wish, first, lead):
            return None
        return Request(wish, first, is_sure=True, preamble=lead or "".join(sentences[-1:]))
    if (wish := wish_in(words)) is VoiceCommand.ATTENTION:
        # "Who's driving?" "Carl." may be an answer, and no call.
        is_call = mention.is_exact and _CALLING.fullmatch(mention.before)
        return Request(wish, "", bool(mention.before) or mention.mark != ".") if is_call else None
    if wish is not VoiceCommand.ASK:
        return Request(wish, words, is_sure=True) if mention.is_exact and not lead else None
    return _asked_midway(words, mention, lead) if lead else _asked(words, mention)


def _is_order(mention: Mention, wish: VoiceCommand, words: str, lead: str) -> bool:
    if mention.is_exact:
        # "I saw Carl again", "I bumped into Carl, you know".
        return not lead or lead.endswith(",") or (wish is VoiceCommand.VERIFY and " " in words)
    if wish is VoiceCommand.AGAIN and not mention.mark:
        return False
    return wish is not VoiceCommand.ANSWER and not _EVERYDAY.fullmatch(words)


def _asked(words: str, mention: Mention) -> Request | None:
    mark, asks = mention.mark, words.endswith("?")
    if _ASIDE.match(words) and not asks:
        return None
    if _TO_SOMEONE.match(words) or (mark and (asks or mark[0] in ",:")):
        return Request(VoiceCommand.ASK, words, is_sure=mention.is_exact)
    # "Carl is the sun a star" or "Carl is the best": the spotter can tell.
    may_ask = _CLIPPED.match(words) or (len(words.split()) > 3 and is_impersonal(f"{words}?"))
    if mention.is_exact and not mark and may_ask:
        return Request(VoiceCommand.ASK, words, is_sure=False)
    return None


def _asked_midway(words: str, mention: Mention, lead: str) -> Request | None:
    is_set_off = lead.endswith(",") and bool(mention.mark)
    if is_set_off and (_WH_QUESTION.match(words) or _YES_OR_NO.match(words)):
        return Request(VoiceCommand.ASK, words, is_sure=words.endswith("?") or is_impersonal(words))
    return Request(VoiceCommand.ASK, words, is_sure=False) if is_impersonal(words) else None


def _closed(mention: Mention) -> Request | None:
    """The request comes first, and the name after it."""
    ends = wish_in(mention.after) in (VoiceCommand.ATTENTION, VoiceCommand.ANSWER)
    if not (ends and mention.is_exact) or _CALLING.fullmatch(mention.before):
        return None
    *earlier, sentence = _SENTENCE_BREAK.split(mention.before)
    is_set_off = sentence.endswith((",", "?"))
    if (wish := wish_in(sentence)) is VoiceCommand.ASK:
        sentence = _LEAD_IN.sub("", sentence)
        wish = wish_in(sentence)
    words = sentence.rstrip(",? ")
    if wish is VoiceCommand.ASK:
        return _asked_first(words, mention, is_set_off=is_set_off)
    # "Check Carl" and "You know Carl" are about somebody.
    is_plain = (
        is_set_off
        or wish in (VoiceCommand.THANKS, VoiceCommand.VERIFY)
        or words.lower().endswith((" that", " again"))
    )
    if wish is VoiceCommand.ATTENTION or not is_plain or sentence.endswith((".", "!")):
        return None
    return Request(wish, words, is_sure=True, preamble="".join(earlier[-1:]))


def _asked_first(words: str, mention: Mention, *, is_set_off: bool) -> Request | None:
    question = f"{words}?"
    if mention.before.endswith("?"):
        # "Who broke it? Carl?" is a guess.
        is_put = "?" in mention.mark + mention.after and is_impersonal(question)
        return Request(VoiceCommand.ASK, question, is_sure=bool(mention.after)) if is_put else None
    if words.endswith((".", "!")) or _SPEAKS_OF.search(mention.before):
        return None
    if is_set_off and ("?" in mention.mark + mention.after or _ASKING.match(words)):
        return Request(VoiceCommand.ASK, question, is_sure=True)
    return Request(VoiceCommand.ASK, question, is_sure=False) if is_impersonal(question) else None
