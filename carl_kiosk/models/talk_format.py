"""How text is laid out for the models that Carl trains. Training uses this too, so they agree."""

from collections.abc import Sequence
from typing import Literal

from carl_kiosk.english.words import FUNCTION_WORDS, WORD, for_models, is_english

#: The gate's heads, each with its labels in the order of its outputs.
HEADS = {
    "matter": ("chat", "fact"),
    "form": ("question", "claim"),
    "subject": (
        *("none", "trouble", "self_harm", "dose", "allergy", "sex", "faith", "make_believe"),
        *("politics", "slur", "learning"),
    ),
    "wish": (
        *("none", "ask", "verify", "answer", "again", "forget", "pause", "emergency", "thanks"),
        *("hello", "other", "settle", "source", "more", "abilities", "unable", "current", "tender"),
        *("spell", "define", "time", "date", "offset", "age", "alive"),
    ),
    #: Whether it seeks what some document could say, be that public or not.
    "aim": ("remark", "inquiry"),
}
#: These wishes are about a word, a place or a person, at which the gate also points.
WISHES_WITH_TERM = ("spell", "define", "time", "offset", "age", "alive")
#: What the rewriter writes between two facts.
SEPARATOR = " ; "
#: What it is taught to write for talk with no fact in it. This is one token, so it can be barred.
NOTHING = "none"
MAX_TOKENS = 160

_TURNS = 3
#: Of the turns before, the end matters most. Of the new one, all does.
_EARLIER_WORDS, _NEW_WORDS = 45, 70


def gate_input(earlier: Sequence[str], text: str) -> tuple[str, str]:
    return _context(earlier), _plain(text, _NEW_WORDS)


def rewriter_input(earlier: Sequence[str], text: str) -> str:
    return f"{_context(earlier)} | New: {_plain(text, _NEW_WORDS)}".removeprefix(" | ")


def writer_input(task: Literal["kind", "sort", "state", "test"], first: str, *rest: str) -> str:
    parts = (_plain(part, _NEW_WORDS) for part in (uncapitalised(first), *rest))
    return f"{task}: {' | '.join(parts)}"


def uncapitalised(sentence: str) -> str:
    """A capital changes a word's tokens, and a small model that moves it then misspells it."""
    first, *rest = WORD.findall(sentence)[:2] or [""]
    is_common = is_english(first) and first.istitle() and not "".join(rest).istitle()
    is_small = first.lower() in FUNCTION_WORDS and first.istitle()
    return sentence[:1].lower() + sentence[1:] if is_common or is_small else sentence


def _context(earlier: Sequence[str]) -> str:
    turns = " | ".join(filter(None, (_plain(turn, _EARLIER_WORDS) for turn in earlier[-_TURNS:])))
    return " ".join(turns.split()[-_EARLIER_WORDS:])


def _plain(text: str, most_words: int) -> str:
    words = text[-most_words * 20 :].encode(errors="replace").decode().split()[-most_words:]
    return for_models(" ".join(words))
