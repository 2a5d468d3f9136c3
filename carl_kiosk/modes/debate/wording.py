"""Finding the sentence of a passage that speaks of a claim, and fitting text to one line."""

import re
import textwrap

from carl_kiosk.english.keywords import overlap
from carl_kiosk.knowledge.passage import sentences

LONGEST_RATIONALE = 200


def nearest_sentence(claim: str, passage: str) -> str:
    return max(sentences(passage), key=lambda sentence: overlap(claim, sentence), default="")


def one_line(text: str, longest: int = LONGEST_RATIONALE) -> str:
    """Anybody's text, with nothing in it that steers a terminal or turns a line round."""
    plain = re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text[: 4 * longest])
    line = textwrap.shorten(plain, longest, placeholder="…")
    return plain.strip()[: longest - 1] + "…" if line == "…" else line
