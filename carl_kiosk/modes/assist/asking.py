"""Whether an utterance really asks for something that a document could say."""

import re

from carl_kiosk.modes.assist.words import telling_words

_WH = r"(?:what|which|who|whom|whose|when|where|why|how)"
_HELPER = r"(?:is|are|was|were|do|does|did|can|could|will|would|should|may|must|has|have|am)"
_SUBJECT = r"(?:i|you|we|he|she|it|they|there|this|that|the|an?|my|your|our)"
_SENTENCE_END = re.compile(r"(?<=[?!])\s+|(?<=\w{3}\.)\s+(?=[A-Z])")
_OPENERS = re.compile(
    r"(?i)^(?:(?:so|and|but|well|oh|ok|okay|right|now|hey|sorry|wait|hang on|erm?|um|uh)\b\W*)+"
)
#: A recogniser may leave out the question mark.
_IN_QUESTION_ORDER = re.compile(
    rf"(?i)(?:\w+ (?=wh))?(?:{_WH}(?:'s|(?: (?!{_SUBJECT}\b)\w+){{0,3}} {_HELPER})"
    rf"|(?!do |have ){_HELPER} {_SUBJECT}|(?:do|have) (?:i|you|we|they))\b"
)
_REQUEST = re.compile(
    rf"(?i)\b(?:wonder(?:ing)?|(?:tell|remind) (?:me|us)|(?:like|want|need) to know),?"
    rf" (?=(?:{_WH}|if|whether|about)\b)"
)
#: "Nice day, isn't it?" wants only a nod.
_TAG = re.compile(
    rf"(?i)\w,? (?:{_HELPER}(?:n't)?|won't|can't|ain't) (?:i|you|we|he|she|they|there)\W*$"
    rf"|\w(?:, {_HELPER}| {_HELPER}n't) it\W*$|, (?:right|eh|yeah|you know)\W*$"
)
_OFFER = re.compile(r"(?i)\b(?:(?:do|did) you (?:want|fancy)|would you like|shall (?:i|we))\b")
_ASKS = re.compile(rf"(?i)\b{_WH}\b")
#: One word of substance is enough only where it is the very thing asked about.
_ABOUT_ONE_THING = re.compile(
    r"(?i)(?:(?:what|who)(?:'s| is| are| was| were)|how much (?:is|are)) (?:an? |the |your )?\S+$"
    r"|what does \S+ mean\W*$|how (?:do (?:i|you|we) \w+|does \S+ work)\W*$"
)


def question_in(text: str) -> str | None:
    """The last real question in the words, without the chatter before it."""
    sentences = (_OPENERS.sub("", each) for each in _SENTENCE_END.split(text.replace("’", "'")))
    return next((each for each in reversed([*sentences]) if _is_real_question(each)), None)


def _is_real_question(sentence: str) -> bool:
    if _OFFER.search(sentence):
        return False
    if _REQUEST.search(sentence) or _IN_QUESTION_ORDER.match(sentence):
        asks = not sentence.endswith("!")
    else:
        is_worded_so = _ASKS.search(sentence) or re.search(rf"(?i)(?:^|, ){_HELPER} ", sentence)
        wants_a_nod = _TAG.search(sentence) and not _ASKS.match(sentence)
        asks = "?" in sentence and bool(is_worded_so) and not wants_a_nod
    return asks and len(telling_words(sentence)) >= (1 if _ABOUT_ONE_THING.match(sentence) else 2)
