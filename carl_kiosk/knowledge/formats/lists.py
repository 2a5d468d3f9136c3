"""Which item of a list is under which, and what leads in to each."""

import re
from itertools import pairwise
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
#: These may be an initial or a quantity, so they are markers only in their turn.
_UNSURE = re.compile(r"(?:\d\d?(?:\.\d\d?){1,3}|\(?(?:[A-Z]|[IVX]{2,4})[.)]) ")
_ROMAN = str.split("I II III IV V VI VII VIII IX X XI XII XIII XIV")
_ITEM_END = re.compile(r"[;,:](?: and| or)?$")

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
        #: Whether the last line may lead in to a list.
        self._is_led = False

    def place(self, line: str, depth: int, indent: int) -> tuple[str, int]:
        """The line without its marker, and how many lists it is in."""
        marker = found[0] if (found := MARKER.match(line)) else ""
        if (found := _UNSURE.match(line)) and self._is_due(found[0].strip("(.) ")):
            marker = found[0]
        text, marker = line[len(marker) :], marker.strip()
        self._is_led = not is_ended(line)
        if not (marker or depth):
            self._open = [each for each in self._open if each.depth <= indent]
            return text, len(self._open) + bool(self._open)
        if text:
            item = _Item(depth or indent + 1, marker, self._kind(marker), text)
            self._open[self._level(item) :] = [item]
        return text, len(self._open)

    def _is_due(self, number: str) -> bool:
        above = {each.marker.strip("(.)") for each in self._open}
        stem, _, last = number.rpartition(".")
        if stem:
            is_first = last == "1" and (stem in above or "." in stem)
            return is_first or f"{stem}.{int(last) - 1}" in above
        earlier = {chr(ord(last[0]) - 1), *(a for a, b in pairwise(_ROMAN) if b == last)}
        return bool(earlier & above) or (last in ("A", "I") and self._is_led)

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
        earlier = re.sub("[A-Za-z]", lambda letter: chr(ord(letter[0]) - 1), marker)
        is_letter = any(each.marker == earlier for each in self._open)
        is_roman = not is_letter and re.search(r"(?i)\b[ivx]+\b", marker)
        kind = re.sub(r"(?i)[a-z]+", "i" if is_roman else "a", re.sub(r"\d+", "1", marker))
        return kind.upper() if marker.isupper() else kind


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
            # Alone it would be an answer with nothing in it, but a table keeps only a short one.
            is_repeated = opens_list or is_item or len(last.split()) <= _TITLE_WORDS
            if is_lead and is_repeated and words == last:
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
