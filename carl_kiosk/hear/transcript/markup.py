"""Taking out of a caption or a message whatever nobody said."""

import html
import re

#: Stands for words that the transcriber could not make out.
UNHEARD = "[inaudible]"
#: Follows the name of a WebVTT voice. No line of text holds one.
VOICE_END = "\0"
_UNSAID = re.compile(r"<(s|del|strike|rt)>[^<]*</\1>|\{\\[^{}]*\}", re.IGNORECASE)
_BREAK = re.compile(r"<br ?/?>|\[br\]|\\[Nn]", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_TAG = re.compile(r"</?[^\W\d_][^<>]*>|<[\d:.]+>")
_ASIDE = re.compile(r"\[([^\[\]]*)\]")
_UNCLEAR = re.compile(r"(?i)inaudible|unintelligible|indistinct|indiscernible|unclear|crosstalk")
#: An editor's brackets around these are part of the sentence, and may turn its sense.
_TELLING = re.compile(r"(?i)not?|never|\w+n['’]t|\d[\d,.]*")
#: Mid-sentence, round brackets hold speech, unless they are in capitals.
_DESCRIPTION = re.compile(
    r"(?:^|(?<=[.?!])) ?\((?!not?\)|never\))[^()]*\)|\([A-Z][A-Z ,'-]+(?<!NOT)\)"
    r"|^\*[a-z ]+\*$|[♪♫][^♪♫]*[♪♫]*"
)
#: Such as "Transcribed by https://otter.ai". Without an address, it could be a reply.
_CREDIT = re.compile(r"(?i)(?:transcri|sub|caption|sync)[\w &]{0,30} by:? \S*\w\.[a-z]{2,}\S*")
_STRUCK = re.compile(r"(?<!\S)~(?=\S)[^~]*(?<=\S)~(?!\w)")
_STRESSED = re.compile(r"(?<![\w*])([*_])(?=\S)([^*_]+)(?<=\S)\1(?![\w*])")
_ATTACHMENT = re.compile(r"^\S+\.\w{2,4} \([^()]+\)$|^null$|^(This|You) [\w ]*deleted[\w ]*\.?$")


def shown(line: str) -> list[str]:
    """The lines that a player shows for this one. Each voice starts one, with its name."""
    line = _VOICE.sub(f"\n\\1{VOICE_END}", _BREAK.sub("\n", _UNSAID.sub("", line)))
    text = html.unescape(_TAG.sub("", line)).replace("\\h", " ")
    return [" ".join(words) for each in text.split("\n") if (words := each.split())]


def spoken(text: str) -> str:
    """Without descriptions of sounds, songs, and the transcriber's credit."""
    if _CREDIT.fullmatch(text):
        return ""
    return " ".join(_DESCRIPTION.sub(" ", _ASIDE.sub(_aside, text).strip()).split())


def typed(message: str) -> str:
    """Without a chat's own notes, its marks for stress, and what was struck out."""
    text = _ATTACHMENT.sub("", _TAG.sub("", message).strip())
    return " ".join(_STRESSED.sub(r"\2", _STRUCK.sub("", text)).split())


def _aside(found: re.Match[str]) -> str:
    if _UNCLEAR.search(found[1]):
        return UNHEARD
    return found[1] if _TELLING.fullmatch(found[1]) else ""
