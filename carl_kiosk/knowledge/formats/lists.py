"""Which item of a list is under which, and what leads in to each."""

import re
from typing import NamedTuple

from carl_kiosk.knowledge.formats import myths
from carl_kiosk.knowledge.formats.blocks import MARKER, Block, Paragraph, Table, is_ended
from carl_kiosk.knowledge.passage import PASSAGE_CHARS, sentences

LONGEST_LEAD = 300
#: A sentence with no more words, above its own items, is their title.
_TITLE_WORDS = 5
#: Numbers that are set flush right start at depths that differ by so much.
_RAGGED = 2
_POINTS_ON = re.compile(r"(?i)\b(?:following|follows|below|these)\b")
_ITEM_END = re.compile(r"[;,](?: and| or)?$")

#: The depth and the words of what introduces each open list. A question's depth is -1.
Leads = list[tuple[int, str]]


class _Item(NamedTuple):
    depth: int
    marker: str
    #: What the markers of one list share: "1.", "(a)" or "•".
    kind: str
    text: str


class Nesting:
    """Markers of a new kind open a list within a list, even with no indent."""

    def __init__(self) -> None:
        self._open: list[_Item] = []

    def place(self, line: str, depth: int) -> tuple[str, int]:
        """The line without its marker, and how many lists it is in."""
        marker = found[0] if (found := MARKER.match(line)) else ""
        text, marker = line[len(marker) :], marker.strip()
        if not (marker or depth):
            self._open.clear()
        elif text:
            item = _Item(depth, marker, self._kind(marker), text)
            self._open[self._level(item) :] = [item]
        return text, len(self._open)

    def _level(self, item: _Item) -> int:
        for level, above in enumerate(self._open):
            is_like = item.kind in (above.kind, "")
            if is_like and abs(above.depth - item.depth) <= _RAGGED * bool(item.marker):
                # Its writer may have forgotten to indent what goes on from a colon.
                is_led = above.text.endswith(":") and not above.text[0].islower()
                if not (is_led and item.text[0].islower()):
                    return level
        # Letters and bullets are usually under numbers, and seldom above them.
        is_outer = item.kind == "1." and self._open and not self._open[-1].text.endswith(":")
        return sum(above.depth <= item.depth - bool(is_outer) for above in self._open)

    def _kind(self, marker: str) -> str:
        # After "h", "i" is a letter.
        earlier = re.sub("[a-z]", lambda letter: chr(ord(letter[0]) - 1), marker)
        is_letter = any(each.marker == earlier for each in self._open)
        pattern = "[a-z]+" if is_letter else r"\b(?![ivx]+\b)[a-z]+"
        return re.sub(r"\d+", "1", re.sub(r"\b[ivx]+\b", "i", re.sub(pattern, "a", marker)))


def led(block: Paragraph, following: Block, leads: Leads) -> list[str]:
    """Its lines, each after the whole chain of its lead-ins. Keeps `leads` up to date."""
    question = [leads.pop()[1]] if leads and leads[-1][0] < 0 else []
    leads[:] = [each for each in leads if each[0] < block.depth]
    prefix = " ".join([*question, *(text for _, text in leads)])
    text, is_item = block.text, bool(leads)
    opens_list = isinstance(following, Paragraph) and following.depth > block.depth
    if opens_list or (isinstance(following, Table) and text.endswith(":")):
        *before, last = sentences(text)
        is_lead = not is_ended(last) or _POINTS_ON.search(last) or myths.disowns(last)
        if is_lead or _is_needed(block, last, following):
            words = last if len(last) <= LONGEST_LEAD else f"…{last[-LONGEST_LEAD:]}"
            leads.append((block.depth, f"{words.rstrip('.:,;—– ')}:"))
            # Its items will say it all, and alone it would be an answer with nothing in it.
            if is_lead and words == last and (opens_list or not re.search(r"\d", last)):
                text = " ".join(before)
    if text and is_item:
        text = _ITEM_END.sub("", text)
        text += "" if is_ended(text) else "."
    # Each of the passages that it will be cut into needs the lead-ins.
    parts = sentences(text) if is_item and len(prefix) + len(text) >= PASSAGE_CHARS else [text]
    return [f"{prefix} {part}".lstrip() for part in parts if part]


def is_fragment(item: Paragraph) -> bool:
    return item.text[0].islower() or not is_ended(item.text)


def _is_needed(block: Paragraph, sentence: str, first: Block) -> bool:
    """Whether the items under a whole sentence mean something else without it."""
    if not isinstance(first, Paragraph) or sentence.endswith("?"):
        return False
    if not block.depth:
        return first.text[0].islower()
    return is_fragment(first) or sentence[0].islower() or len(sentence.split()) <= _TITLE_WORDS
