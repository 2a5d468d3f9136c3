"""One page of a ZIM file, read into passages."""

import copy
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import unquote

from carl_kiosk.knowledge.passage import PASSAGE_CHARS, cut, sentences
from carl_kiosk.knowledge.zim import infobox, markup
from carl_kiosk.knowledge.zim.markup import Element

#: More than all but a few of Wikipedia's articles hold.
_MOST_CHARS = 120_000
_MOST_SENSES = 100
_BACK_MATTER = re.compile(
    r"(?i)references|(foot)?notes( and references)?|citations|sources|bibliography|see also"
    r"|further reading|external links|other websites|related pages|works cited|gallery"
)
_DISAMBIGUATION_MARK = re.compile(
    rb'id="(?:disambig|disambigbox|setindexbox)"|class="[^"]{0,80}\bdmbox|PageProp/disambiguation'
)
#: The editions that keep only each lead have lost the mark.
_DISAMBIGUATION_WORDS = re.compile(
    r"\b(?:(?:may|can|might|could) (?:also )?(?:refer to|mean|stand for)|refers to)[^.]{0,40}:$"
)
_WHOLE_SENTENCE = re.compile(r"[A-Z](?:\S* ){7}.*[.!?]")


@dataclass(frozen=True, slots=True)
class Page:
    #: Pages are equal by title: some files hold an article twice, under two paths.
    title: str
    #: Its passages: the lead, the infobox, then the rest. A page that is no article has none.
    texts: tuple[str, ...] = field(default=(), compare=False)
    url: str | None = field(default=None, compare=False)
    edited: str | None = field(default=None, compare=False)
    #: The paths that a disambiguation page lists.
    senses: tuple[str, ...] = field(default=(), compare=False)
    #: The path to which the page only sends its reader on, and whether to one section of it.
    forward: tuple[str, bool] | None = field(default=None, compare=False)


def read_page(path: str, title: str, html: bytes) -> Page:
    root = markup.parse(html)
    if root is None:
        return Page(title)
    if href := _refresh(root):
        return Page(title, forward=(_resolve(path, href), "#" in href))
    url, edited = _origin(root)
    boxes = (each for each in root.iter("table") if "infobox" in markup.classes(each))
    box = copy.deepcopy(next(boxes, None))
    body = root.find(".//body")
    if body is None:
        return Page(title)
    markup.strip(body)
    lead, rest = _paragraphs(body)
    if (
        title.endswith("(disambiguation)")
        or _DISAMBIGUATION_MARK.search(html)
        or any(map(_DISAMBIGUATION_WORDS.search, lead[:1]))
    ):
        links = [_resolve(path, link.get("href", "")) for link in body.iter("a")]
        return Page(title, senses=tuple(dict.fromkeys(links))[:_MOST_SENSES])
    facts = infobox.facts(box, title, lead[0]) if box is not None and lead else []
    texts = (text for each in (*lead, *facts, *rest) for text in _passages(_usable(each)) if text)
    return Page(title, tuple(texts), url, edited)


def _refresh(root: Element) -> str | None:
    """A ZIM's own redirects cannot name a section, so those that do are small pages."""
    for meta in root.iterfind("head/meta[@http-equiv]"):
        if found := re.fullmatch(r"(?i)\s*0\s*;\s*url=['\"]?(.+?)['\"]?", meta.get("content", "")):
            return found[1]
    return None


def _resolve(path: str, href: str) -> str:
    relative = unquote(href.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def _origin(root: Element) -> tuple[str | None, str | None]:
    """The page's address on the web, and the date of its last edit, which the footer gives."""
    link = root.find("head/link[@rel='canonical']")
    url = "" if link is None else link.get("href", "")
    edited = None
    for anchor in root.iterfind(".//a[@title]"):
        if found := re.fullmatch(r"Last edited on (\d{4}(-\d\d){0,2})", anchor.get("title", "")):
            edited = found[1]
    return url if url.startswith(("https://", "http://")) else None, edited


def _paragraphs(body: Element) -> tuple[list[str], list[str]]:
    """The prose before the first heading, and the prose after it."""
    lead: list[str] = []
    rest: list[str] = []
    size, is_lead, is_back_matter = 0, True, False
    for element in body.iter("h2", "p", "li"):
        if element.tag == "h2":
            is_lead = False
            is_back_matter = bool(_BACK_MATTER.fullmatch(markup.raw_text(element).strip()))
        elif not is_back_matter and next(element.iterancestors("li"), None) is None:
            text = " ".join(markup.lines(element))
            # Most items of a list mean nothing without the line that introduces them.
            if text and (element.tag == "p" or _WHOLE_SENTENCE.fullmatch(text)):
                (lead if is_lead else rest).append(text[: _MOST_CHARS - size])
                if (size := size + len(text)) >= _MOST_CHARS:
                    break
    return lead, rest


def _passages(paragraph: str) -> Iterable[str]:
    """Finding the ends of sentences is the slowest part of reading, so it is done only at need."""
    return [paragraph] if len(paragraph) <= PASSAGE_CHARS else cut(paragraph)


def _usable(paragraph: str) -> str:
    """Without the sentences that held a formula, or that lead into a list or a quotation."""
    if markup.HOLE not in paragraph and not paragraph.endswith(":"):
        return paragraph
    return " ".join(
        each for each in sentences(paragraph) if markup.HOLE not in each and not each.endswith(":")
    )
