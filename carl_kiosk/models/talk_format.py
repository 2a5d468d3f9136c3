"""How talk is laid out for the gate and the rewriter. Training uses this too, so they agree."""

import unicodedata
from collections.abc import Sequence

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
        *("hello", "other"),
    ),
}
#: What the rewriter writes between two facts.
SEPARATOR = " ; "
MAX_TOKENS = 160

_TURNS = 3
#: Of the turns before, the end matters most. Of the new one, all does.
_EARLIER_WORDS, _NEW_WORDS = 45, 70
_SIGNS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "|": " ", "×": "x", "÷": "/"})


def gate_input(earlier: Sequence[str], text: str) -> tuple[str, str]:
    return _context(earlier), _plain(text, _NEW_WORDS)


def rewriter_input(earlier: Sequence[str], text: str) -> str:
    return f"{_context(earlier)} | New: {_plain(text, _NEW_WORDS)}".removeprefix(" | ")


def unaccented(text: str) -> str:
    """The rewriter has no tokens for most accented letters."""
    letters = unicodedata.normalize("NFKD", text.translate(_SIGNS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _context(earlier: Sequence[str]) -> str:
    turns = " | ".join(filter(None, (_plain(turn, _EARLIER_WORDS) for turn in earlier[-_TURNS:])))
    return " ".join(turns.split()[-_EARLIER_WORDS:])


def _plain(text: str, most_words: int) -> str:
    words = text[-most_words * 20 :].encode(errors="replace").decode().split()[-most_words:]
    return unaccented(" ".join(words))
