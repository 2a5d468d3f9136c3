"""Blocks as lines that can each be understood alone, with their headings and lead-ins."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from carl_kiosk.english.words import FUNCTION_WORDS
from carl_kiosk.knowledge.formats import lists, myths, quizzes, tables
from carl_kiosk.knowledge.formats.blocks import (
    LEAST_HEADING,
    Block,
    Heading,
    Paragraph,
    Table,
    is_ended,
)
from carl_kiosk.knowledge.passage import sentences

LONGEST_HEADING = 100
_BODY_POINTS = 12
#: How many words a line may have and still be taken for a heading, in plain type and in bold.
_HEADING_WORDS = {False: 5, True: 12}
_VERB = re.compile(r"(?i)\b(?:is|are|was|were|has|have|had|must|may|can|will|shall|should)\b")
_SUBJECT = re.compile(r"(?:The|An?|Each|Every|All|Any|It|This|These|They|We|You|If|When|There)\b")
#: A denial, a figure that is no chapter's number, or words that run on as a sentence does.
_FACT = re.compile(r"\b(?:[Nn]ot?|[Nn]ever)\b|(?:\w \w+|:) \S*\d|[$£€]\d|(?: [a-z]+){5}")
_END = Heading("", 0)


class Line(NamedTuple):
    #: The headings that it stands under.
    section: str
    text: str
    page: int


def tidied(blocks: Iterable[Block]) -> list[Block]:
    """With the lists and headings that were only typed to look like them."""
    found: list[Block] = []
    #: The paragraph that leads in, and then the items that follow it with no bullets.
    run: list[Paragraph] = []
    for block, following in pairwise(chain(_separate(quizzes.without_choices(blocks)), [_END])):
        if not isinstance(block, Paragraph) or block.depth:
            run = []
        elif run and _is_item(block.text, run):
            block.depth = _depth(block.text, run)
            run.append(block)
            if not block.depth:
                # Under the wrong lead-in, or none, it could say the opposite of what was meant.
                continue
        elif _looks_like_heading(block, following):
            rise = min(int(max(block.size - _BODY_POINTS, 0) // 2), LEAST_HEADING - 1)
            level = LEAST_HEADING + (not block.is_bold) - rise
            block, run = Heading(block.text, level, block.page), []
        else:
            run = [block] if _leads_in(block.text, following) else []
        found.append(block)
    return found


def own_title(blocks: list[Block]) -> Heading | None:
    """The first heading, if all the others are under it."""
    headings = [block for block in blocks if isinstance(block, Heading) and block.text]
    if not headings or not any(headings[0] is block for block in blocks[:3]):
        return None
    is_top = all(other.level > headings[0].level for other in headings[1:])
    return headings[0] if is_top and len(headings[0].text) <= LONGEST_HEADING else None


def subtitle(blocks: list[Block], title: Heading | None) -> str:
    """An opening line that is no sentence and heads no section, but may speak for them all."""
    match [block for block in blocks[:3] if block is not title]:
        case [Heading() as line, Heading() as below, *_] if below.level <= line.level:
            return line.text
        case [Paragraph(text, depth=0), Heading() | Paragraph(depth=0) | Table(), *_]:
            return "" if is_ended(text) or text[-1] in ":,;" else text
    return ""


def lines(blocks: list[Block], title: Heading | None = None) -> Iterator[Line]:
    """Of blocks that are tidied. Every passage has the `title`, so no section repeats it."""
    headings: list[Heading] = []
    leads: lists.Leads = []
    section, is_denied = "", False
    for before, block, following in zip([_END, *blocks], blocks, [*blocks[1:], _END], strict=False):
        found: Iterable[tables.Line]
        if isinstance(block, Heading):
            headings = [each for each in headings if each.level < block.level]
            section, is_denied = _section(headings, title)
            if _says_something(block, following) and not myths.disowns(block.text):
                yield Line(section, myths.believed(block.text, is_denied=is_denied), block.page)
            headings += [block] if block.text else []
            section, is_denied = _section(headings, title)
            found, leads = (), _heading_as_lead(block, following)
        elif isinstance(block, Table):
            if leads and isinstance(before, Paragraph) and before.text.endswith(":"):
                caption = " ".join([*(text for _, text in leads), block.caption])
                block = replace(block, caption=caption.rstrip(": "))
            found, leads = tables.lines(block, _inside), []
        else:
            found = [("", text, block.page) for text in lists.led(block, following, leads)]
        for label, text, page in found:
            denied = is_denied or myths.disowns(label) or any(myths.disowns(x) for _, x in leads)
            under = ": ".join(filter(None, (section, label[:LONGEST_HEADING])))
            yield Line(under, myths.believed(text, is_denied=denied), page)
        if _ends_label(block, following, headings, title):
            headings.pop()
            section, is_denied = _section(headings, title)


def _ends_label(
    block: Block, following: Block, headings: list[Heading], title: Heading | None
) -> bool:
    """Among true headings, a short line in plain type heads only what comes next."""
    if isinstance(block, Heading) or len(headings) < 2 or headings[-2] is title:
        return False
    is_label = headings[-1].level > LEAST_HEADING and not myths.disowns(headings[-1].text)
    return is_label and not (isinstance(following, Paragraph) and following.depth)


def _inside(blocks: list[Block]) -> list[str]:
    found = lines(tidied(blocks))
    return [": ".join(filter(None, (line.section, line.text))) for line in found if line.text]


def _section(headings: list[Heading], title: Heading | None) -> tuple[str, bool]:
    texts = [each.text for each in headings if each is not title and not myths.disowns(each.text)]
    section = ": ".join(text.rstrip(":")[:LONGEST_HEADING] for text in texts[-3:])
    return section, myths.is_denied([each.text for each in headings])


def _heading_as_lead(heading: Heading, following: Block) -> lists.Leads:
    if not (isinstance(following, Paragraph) and 0 < len(heading.text) <= lists.LONGEST_LEAD):
        return []
    if heading.text.endswith("?"):
        # The answer may be no more than "No."
        return [(-1, heading.text)]
    if following.depth and (lists.is_fragment(following) or heading.text.endswith(":")):
        return [(0, f"{heading.text.rstrip(':')}:")]
    return []


def _says_something(heading: Heading, following: Block) -> bool:
    if not heading.text:
        return False
    if isinstance(following, Heading) and following.level <= heading.level:
        return True
    if heading.text.endswith(("?", ":")) or _heading_as_lead(heading, following):
        return False
    has_fact = _VERB.search(heading.text) or _FACT.search(heading.text)
    return bool(has_fact) or is_ended(heading.text) or len(heading.text) > LONGEST_HEADING


def _separate(blocks: Iterable[Block]) -> Iterator[Block]:
    """A paragraph for each line that was ended on purpose, without its bullet."""
    nesting = lists.Nesting()
    for block in blocks:
        if isinstance(block, Table):
            layout = tables.layout_of(block)
            yield from tables.stacked(block) if layout is None else _separate(layout)
        elif isinstance(block, Heading):
            nesting = lists.Nesting()
            yield replace(block, text=" ".join(block.text.split()))
        else:
            text = re.sub(
                r"(?<=[^\s.!?:])[ \t]*\n[ \t]*(?=(?!o )[a-z](?![ivx]{0,3}[.)] ))", " ", block.text
            )
            for whole in filter(str.strip, text.split("\n")):
                line, depth = nesting.place(" ".join(whole.split()), block.depth, block.indent)
                if line:
                    yield replace(block, text=line, depth=depth)


def _leads_in(text: str, following: Block) -> bool:
    """With a colon, or as "Do not pack the following." and "Each Cub needs" do without one."""
    if text.endswith(":") or not isinstance(following, Paragraph) or is_ended(following.text):
        return text.endswith(":")
    is_cut = not is_ended(text) and following.text[0].islower() and not text[0].islower()
    return is_cut or text.endswith(("following.", "follows."))


def _depth(text: str, run: list[Paragraph]) -> int:
    """With no bullets, only a colon or a change of case shows an inner list. 0 if in doubt."""
    if len(run) == 1:
        return 1
    first, above = run[1], run[-1]
    if not above.depth or (text.endswith(":") and not text[0].islower()):
        return 0
    if above.text.endswith(":"):
        return above.depth + 1
    if text[0].islower() != first.text[0].islower():
        return 2 if above.depth <= 2 else 0
    return int(above.depth == 1 or above.text[0].islower() != text[0].islower())


def _is_item(text: str, run: list[Paragraph]) -> bool:
    """Whether a paragraph with no bullet may still go on with a list."""
    if text[0].islower() or len(run) == 1:
        return text[0].islower() or not text.endswith(":")
    if text.endswith(":"):
        return not is_ended(run[1].text) and _is_order(run[1].text) and _is_order(text)
    if run[-1].text.endswith(":"):
        return True
    is_like = any(
        not x.text[0].islower() and is_ended(text) == is_ended(x.text) for x in (run[1], run[-1])
    )
    return is_like and len(text.split()) <= 12 and not (_VERB.search(text) or _SUBJECT.match(text))


def _is_order(text: str) -> bool:
    """Such as "Bring these:", which may open a list of its own, or go on from "Never:"."""
    from carl_kiosk.english.inflection import can_be

    verb, _, rest = text.lower().partition(" ")
    is_verb = bool(rest) and verb not in FUNCTION_WORDS and can_be(verb, "VB")
    return is_verb and text[0].isupper() and not _VERB.search(text)


def _looks_like_heading(block: Paragraph, following: Block) -> bool:
    text = block.text
    if text.endswith("?"):
        is_answered = isinstance(following, Paragraph) and not following.text.endswith("?")
        return is_answered and len(text) <= LONGEST_HEADING and len(sentences(text)) == 1
    if len(text.split()) > _HEADING_WORDS[block.is_bold] or is_ended(text) or text[-1] in ":,;":
        return False
    if block.is_bold:
        return following is not _END
    if isinstance(following, Paragraph) and following.depth and following.text[0].islower():
        # It leads in to the list, and heads nothing after that.
        return myths.disowns(text)
    heads = isinstance(following, Table) or (
        isinstance(following, Paragraph)
        and bool(following.depth or is_ended(following.text) or following.text.endswith(":"))
    )
    return heads and text[0].isupper() and not (_VERB.search(text) or re.search(r"[\d:]", text))
