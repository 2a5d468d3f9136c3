"""The set phrases, which must never fail. The gate's model recognises all other wordings."""

import re

from carl_kiosk.core.judgement import VoiceCommand
from carl_kiosk.english.words import unaccented

_THAT = r"(?:that|this|it|he|she|they)(?: one)?"
_WHO = r"(?:i|we|he|she|they|mum|mom|dad|gran\w*|nan\w*)"
_CHECK = rf"(?:fact ?|double )?check(?: {_THAT})?|(?:verify|confirm) {_THAT}|really|true or false"
_PHRASES = {
    VoiceCommand.VERIFY: rf"(?:is|was|are|were|am) (?:{_THAT}|{_WHO}|what {_WHO} (?:just )?said)"
    r" (?:really |actually |even )?(?:true|right|correct|so|wrong)(?: about that| or not)?"
    rf"|{_CHECK}|is \w+ right|thats (?:not )?(?:true|right) (?:is|isnt) it"
    r"|(?:eso )?es (?:eso )?(?:verdad|cierto)(?: eso)?"
    r"|(?:est ce que )?cest vrai|stimmt das|klopt dat|(?:isso )?e (?:vero|verdade)",
    VoiceCommand.SETTLE: r"who(?:s| is) right",
    VoiceCommand.ABILITIES: r"what can you do",
    VoiceCommand.ANSWER: rf"(?:do )?you know(?: {_THAT}| the answer)?|any ideas?|tell (?:me|us)"
    rf"|what do you (?:think|reckon|say)|(?:answer|settle) {_THAT}|look {_THAT} up"
    r"|whats the answer|over to you|help (?:me|us) out",
    VoiceCommand.AGAIN: rf"(?:(?:show|say)(?: me| us)?(?: {_THAT}| the last \w+)? )?again"
    rf"|repeat(?: {_THAT})?"
    rf"|(?:put|bring) {_THAT} (?:back(?: up)?|up again)|(?:i|we) (?:missed|didnt see) {_THAT}"
    r"|what was that|what did (?:you|that|it) say|(?:once|one) more(?: time)?|otra vez|encore"
    r"|noch ?(?:ein)?mal|ancora|di nuovo|nog een keer|outra vez|de novo",
    VoiceCommand.THANKS: r"thanks?(?: you)?(?: very much| a lot)?|cheers|well done"
    r"|gracias|merci|danke|grazie|dank je(?: ?wel)?|bedankt|obrigad[oa]",
    VoiceCommand.HELLO: r"hello|hi|good (?:morning|evening)"
    r"|can you hear (?:me|us)|(?:are )?you (?:there|listening|on|awake)"
    r"|hola|bonjour|hallo|ciao|ola",
    VoiceCommand.ATTENTION: "",
}
_PADDING = re.compile(
    r"\b(?:please|(?:can|could|would|will) you(?! (?:hear|do)\b)|for (?:me|us)|now|then|sorry)\b"
    r"|^\W*just\b"
)


#: Of the ways to ask for a check, those to which "That's right" means that the claim is.
_IF_TRUE = re.compile(
    r"(?:is|was) (?:that|this|it) (?:really |actually |even )?(?:true|right|correct|so)"
    rf"|{_CHECK}|(?:eso )?es .*|.*cest vrai|stimmt das|klopt dat|(?:isso )?e (?:vero|verdade)"
)


#: Reactions that claim nothing themselves, so that "that" still means the claim before them.
_DOUBT = re.compile(
    r"(?!no$)(?:(?:no|oh|wow|way|really|seriously|never|surely not|are you sure"
    r"|that cant be (?:right|true)|i (?:dont believe|doubt) (?:it|that|you)) ?){1,4}"
)


def command_in(words: str) -> VoiceCommand | None:
    if (plain := _plain(words)) is None:
        return None
    return next((each for each, form in _PHRASES.items() if re.fullmatch(form, plain)), None)


def is_mere_doubt(words: str) -> bool:
    return bool(_DOUBT.fullmatch(_plain(words) or ""))


def asks_if_true(words: str) -> bool:
    return bool(_IF_TRUE.fullmatch(_plain(words) or ""))


def _plain(words: str) -> str | None:
    """None for mere signs, such as "%", which are no call for attention."""
    letters = re.sub("['ʼ]", "", unaccented(words).casefold())
    if words.strip(" .,!?…") and not re.search(r"\w", letters):
        return None
    return " ".join(re.findall(r"\w+", _PADDING.sub("", letters)))
