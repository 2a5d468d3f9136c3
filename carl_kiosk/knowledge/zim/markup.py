"""MediaWiki's HTML, old and new, without what a reader's eye would skip."""

import re
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

#: Stands where a formula was. A sentence with such a hole in it is of no use.
HOLE = "\ufffc"

_SKIPPED_TAGS = frozenset(
    """aside audio blockquote figcaption figure figure-inline footer nav noscript rt script style
    video""".split()  # noqa: SIM905
)
_SKIPPED_CLASSES = frozenset(
    """IPA ambox catlinks dablink ext-phonos gallery geo-default geo-inline geo-inline-hidden
    geo-multi-punct geo-nondefault hatnote infobox-caption metadata mw-editsection mw-ref
    mw-references-wrap navbox noexcerpt noprint quotebox refbegin reference references reflist
    rellink rt-commentedText shortdescription side-box sidebar sistersitebox sortkey thumb
    thumbcaption toc vertical-navbox zim-footer""".split()  # noqa: SIM905
)
_HIDDEN = re.compile(r"display\s*:\s*none")
_BREAKING_TAGS = ("br", "div", "li", "p", "dd", "dt", "tr")
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")

_RESIDUE = re.compile(
    r"[\u00ad\u200b-\u200f\u2060\ufeff]|\[(?:\d+|[a-z]|note \d+|citation needed)\]"
)
#: What a pronunciation leaves behind: "Paris (French: ) is", "Bach (; 1685–1750) was".
_LEFTOVERS = (
    (r"(?<=[(;]) ?(?:[A-Za-z ]{1,40}: ?[,;]? ?){1,3}(?=[;)])", ""),
    (r"\([ ,;]+", "("),
    (r"[ ,;]+\)", ")"),
    (r" ?\(\)| (?=[,;.](?: |$))", ""),
)
_SIGNS_OF_LEFTOVERS = ("()", "( ", "(,", "(;", " )", ",)", ";)", ":)", ":;", " ,", " ;", " .")


def parse(html: bytes) -> Element | None:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(html, parser)
    except etree.LxmlError:
        return None


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def strip(element: Element) -> None:
    """Empty all within the element that is not its own text, such as notes and captions."""
    waiting = list(element)
    while waiting:
        child = waiting.pop()
        names = classes(child)
        if child.tag == "math" or "mwe-math-element" in names:
            _empty(child, HOLE)
        elif (
            child.tag in _SKIPPED_TAGS
            or not _SKIPPED_CLASSES.isdisjoint(names)
            or child.get("role") in ("note", "navigation")
            or (child.tag == "table" and element.tag != "table")
            or _HIDDEN.search(child.get("style", ""))
        ):
            _empty(child, "")
        elif child.tag == "sup" and re.fullmatch(r"[-−]?\d+", power := raw_text(child)):
            # Or else 10 to the 24th would read 1024.
            _empty(child, power.translate(_RAISED))
        else:
            waiting += child


def raw_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def lines(element: Element) -> list[str]:
    """The element's text, in the lines that a browser would show."""
    for child in element.iterdescendants(*_BREAKING_TAGS):
        child.text = f"\u2028{child.text or ''}"
        child.tail = f"\u2028{child.tail or ''}"
    return [line for each in raw_text(element).split("\u2028") if (line := _tidy(each))]


def _empty(element: Element, text: str) -> None:
    tail = element.tail
    element.clear()
    element.tag, element.text, element.tail = "span", text, tail


def _tidy(text: str) -> str:
    text = " ".join(_RESIDUE.sub("", text).split())
    if any(sign in text for sign in _SIGNS_OF_LEFTOVERS):
        for pattern, replacement in _LEFTOVERS:
            text = re.sub(pattern, replacement, text)
    return text.strip()
