"""Raised and lowered text: a footnote's mark goes, and a power or a fraction keeps its meaning."""

import re
import unicodedata
from dataclasses import replace

from carl_kiosk.knowledge.formats.blocks import Block, Cell, Heading, Paragraph, holders

# Unicode keeps these four for a program's own use, so no document has them.
_UP, _UP_END, _DOWN, _DOWN_END = "\ufdd0\ufdd1\ufdd2\ufdd3"
RAISED = re.compile(f"{_UP}([^{_UP_END}]*){_UP_END}")
_LOWERED = re.compile(f"{_DOWN}([^{_DOWN_END}]*){_DOWN_END}")
_MARKS = re.compile(f"[{_UP}-{_DOWN_END}]")
_TYPED_UP = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+")
_SPECIAL = re.compile(f"[{_UP}-{_DOWN_END}⁰¹²³⁴-⁹¼-¾⅐-⅞⁄[]")
_BRACKETED = re.compile(r"(?<=\S)(?:\[\^?\d{1,3}\])+")
_FRACTION = re.compile(
    rf"(?:{_UP}(\d+){_UP_END}[/⁄](?:{_DOWN}(\d+){_DOWN_END}|([\d₀-₉]+))|{_UP}(\d+)/(\d+){_UP_END})"
)
_NOTE = re.compile(rf"(?m)^ *{RAISED.pattern}(?=[^\n]*\w)")
_TYPED_MARK = rf"({_UP}[^{_UP_END}]{{1,6}}{_UP_END}|{_TYPED_UP.pattern}|\[\d{{1,3}}\]|[†‡])(?![/⁄])"
_TYPED_NOTE = re.compile(rf"(?s){_TYPED_MARK}(.*?)(?=\n *{_TYPED_MARK}|\Z)")
_CITATION = re.compile(rf"(?<=\S){_TYPED_MARK}")
_SIGN = r"(?:\d+|[a-z]|[ivx]{2,5}|[*†‡§¶#↩↑^]+)"
_MARK = re.compile(rf"[\[(].*[\])]|{_SIGN}(?:[,–\- ]+{_SIGN})*[,)]?")
_BASE = re.compile(r"[$£€]?\d[\d,.]*$")
_ENDING = re.compile(r"(?i)st|nd|rd|th|[®©°ºª+]|tm")
_TAKES_POWER = re.compile(r"(?:(?<![^\W\d])(?:[kcmdµn]?m|ft|yd|mi|mc|[b-zπ])|\d ?in|\d\))$")
_EXPONENT = re.compile(r"[-−–+]?\d+(?:\.\d+)?|[nxk]")
_COUNTS = re.compile(r" (?!(?:is|equals|and|or|plus|minus|times|makes)\b)[^\W\d]{2}")
_SQUARES = {"2": "²", "3": "³"}
#: How far back the number or the unit before a mark is looked for.
_REACH = 24


def raised(text: str) -> str:
    return _between(text, _UP, _UP_END)


def lowered(text: str) -> str:
    return _between(text, _DOWN, _DOWN_END)


def _between(text: str, start: str, end: str) -> str:
    core = _MARKS.sub("", text).strip()
    return text.replace(text.strip(), f"{start}{core}{end}", 1) if core else text


def with_notes_in_place(blocks: list[Block]) -> list[Block]:
    """A note that was typed at the end goes under the heading of the text that cites it."""
    sections: list[list[Block]] = [[]]
    citing: dict[str, list[Block]] = {}

    def name(mark: str) -> str:
        return unicodedata.normalize("NFKC", mark).strip(f"{_UP}{_UP_END}[] ")

    for block in blocks:
        if isinstance(block, Heading) or (isinstance(block, Paragraph) and block.is_bold):
            sections.append([])
        if isinstance(block, Heading) and not (block.text or block.level):
            # What follows are notes that their reader has set apart already.
            citing.clear()
        if citing and isinstance(block, Paragraph) and _TYPED_NOTE.match(block.text):
            for mark, words, _ in _TYPED_NOTE.findall(block.text):
                note = replace(block, text=raised(name(mark)) + words)
                citing.pop(name(mark), sections[-1]).append(note)
            continue
        sections[-1].append(block)
        for each in holders([block]):
            for found in _CITATION.finditer(each.text):
                if not _TAKES_POWER.search(
                    each.text, max(found.start() - _REACH, 0), found.start()
                ):
                    citing[name(found[1])] = sections[-1]
    return [block for section in sections for block in section]


def settle(blocks: list[Block]) -> None:
    """Leave plain text. What a raised figure means depends on the notes that the document has."""
    special = {id(each): each for each in holders(blocks) if _SPECIAL.search(each.text)}.values()
    notes, cited = set(), set()
    for each in special:
        each.text = _with_fractions(each.text)
        notes.update(_NOTE.findall(each.text))
        for mark in RAISED.finditer(each.text):
            before = each.text[max(mark.start() - _REACH, 0) : mark.start()]
            if before[-1:].strip() and not (before[-1].isdigit() or _TAKES_POWER.search(before)):
                cited.add(mark[1])
    uncited = notes - cited

    def plain(mark: re.Match[str]) -> str:
        text, start, end = mark.string, mark.start(), mark.end()
        before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
        return _meaning(before, mark[1], after, is_note=mark[1] in uncited)

    for each in special:
        if isinstance(each, Cell) and RAISED.fullmatch(each.text):
            each.text = each.text[1:-1]
        text = re.sub(rf"(?<=\d){_DOWN}(?=\d)", f"_{_DOWN}", each.text)
        each.text = _MARKS.sub("", RAISED.sub(plain, _LOWERED.sub(r"\1", text)))


def _with_fractions(text: str) -> str:
    def whole(fraction: re.Match[str]) -> str:
        parts = "/".join(filter(None, fraction.groups())) or fraction[0]
        gap = " " * fraction.string[fraction.start() - 1 : fraction.start()].isdigit()
        return gap + unicodedata.normalize("NFKC", parts)

    text = _TYPED_UP.sub(lambda typed: raised(unicodedata.normalize("NFKC", typed[0])), text)
    text = text.replace(_UP_END + _UP, "").replace(_DOWN_END + _DOWN, "")
    text = re.sub("[¼-¾⅐-⅞]", whole, _FRACTION.sub(whole, _BRACKETED.sub("", text)))
    return text.replace("⁄", "/")


def _meaning(before: str, mark: str, after: str, *, is_note: bool) -> str:
    if _ENDING.fullmatch(mark):
        return mark
    if mark in ("o", "O", "0") and before.rstrip()[-1:].isdigit() and re.match(r" ?[CF]\b", after):
        return "°"
    if base := _BASE.search(before) if before[-1:].isdigit() else None:
        if _is_power(before, base[0], mark, after, is_note=is_note):
            return f"^{re.sub('[−–]', '-', mark)}"
        if re.fullmatch(r"[$£€][\d,]+", base[0]) and re.fullmatch(r"\d\d", mark) and not is_note:
            return f".{mark}"
    elif _TAKES_POWER.search(before) and _EXPONENT.fullmatch(mark) and mark != "1":
        return _SQUARES.get(mark) or f"^{re.sub('[−–]', '-', mark)}"
    if not mark or _MARK.fullmatch(mark):
        return " " * (before[-1:].isalnum() and after[:1].isalnum())
    return f" {mark}" if before[-1:].isdigit() else mark


def _is_power(before: str, base: str, mark: str, after: str, *, is_note: bool) -> bool:
    if not _EXPONENT.fullmatch(mark):
        return False
    if mark[0] in "-−–+" or re.search(r"\d ?[×x*·] ?10$", before) or re.match(" ?[=×+]", after):
        return True
    if is_note or mark == "1" or not base.isdigit():
        return False
    # Things are counted in powers of a small number, and nobody squares a year.
    return len(base) < 4 and (1 < int(base) <= 10 or not _COUNTS.match(after))
