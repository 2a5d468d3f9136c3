"""A source's own sentence, cut down for the screen."""

import re

from carl_kiosk.check.local.repair.lines import Line
from carl_kiosk.check.local.repair.terms import forms_in, is_small

MAX_BANNER_CHARS = 200

_LEANS_BACK = re.compile(
    r"(?:It|Its|He|His|She|Her|They|Their|This|These|That|Such|However|But|Other|Another|Both)\b"
)
_POINTS_BACK = re.compile(r"\b(?:this|these|therefore|however|also(?! known| called)|latter)\b")
_AFTERTHOUGHT = re.compile(
    r";|,? (?:who|which|where|whose)\b"
    r"|, (?:[a-z]+ing|with|but|although|while|and (?:is|was|has|the|it)|(?:best |also )?known)\b"
)
_VERB = re.compile(r" (?:is|are|was|were|has|have|had|[a-z]+ed) ")


def quote(line: Line, keep_to: int = 0) -> str | None:
    """The line up to its first afterthought past `keep_to`, if it then stands alone."""
    text = line.text
    verb = _VERB.search(text)
    if not (verb and text[0].isupper()) or _LEANS_BACK.match(text) or _POINTS_BACK.search(text):
        return None
    cut = _AFTERTHOUGHT.search(text, max(keep_to, verb.end()))
    # The verb may belong to an aside, as in "Rome, founded in 753 BC, which...".
    if cut and text.count(",", 0, verb.end()) % 2 == 0:
        text = text[: cut.start()]
    elif not text.endswith("."):
        return None
    text = text.rstrip(".,: ")
    subject = {word for word in forms_in(line.link or line.subject) if not is_small(word)}
    is_named = not line.link or subject & forms_in(text)
    return f"{text}." if is_named and len(text) < MAX_BANNER_CHARS else None
