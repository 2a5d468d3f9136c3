"""A quiz's questions, which answer nothing, and its choices, most of which are untrue."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from carl_kiosk.knowledge.formats.blocks import Block, Heading, Paragraph, Table

#: A quiz may add the marks or a blank for the answer, or put its question as an order.
_QUESTION = re.compile(
    r"\?[\"”]?(?: ?[(\[][^()\[\]]{0,12}(?:points?|pts?|marks?)[)\]])?[ _.…]*$"
    r"|^Name (?:the|an?|one|two|three|all) [^.?:]*\.?$"
)
_LETTER = re.compile(r"(?i)\(?[a-f][.)] ")
_CHOICES = re.compile(r"(?is)(?:^|(?<=\?)\s+)\(?a[.)] .{1,80}?\s\(?b[.)] .*")
_ANSWER = re.compile(r"(?i)(?:correct )?answer\b")
_MOST_CHOICE_WORDS = 8


def is_question(text: str) -> bool:
    """Whether it ends by asking."""
    return bool(_QUESTION.search(text))


def without_choices(blocks: Iterable[Block]) -> Iterator[Block]:
    """The question goes with them unless its answer follows, or it would head what comes next."""
    question: Heading | Paragraph | None = None
    choices: list[Paragraph] = []
    for block in chain(blocks, [None]):
        if question and isinstance(block, Paragraph) and _is_choice(block, question):
            choices.append(block)
            continue
        if question and not (choices[1:] or (choices and _CHOICES.match(choices[0].text))):
            yield from (question, *choices)
        elif question and isinstance(block, Paragraph) and _ANSWER.match(block.text):
            yield question
        elif isinstance(question, Heading):
            yield Heading("", question.level)
        question, choices = None, []
        if isinstance(block, Paragraph) and "?" in block.text:
            block = replace(block, text=_CHOICES.sub("", block.text))
        if block and not isinstance(block, Table) and is_question(block.text):
            question = block
        elif block:
            yield block


def _is_choice(block: Paragraph, question: Heading | Paragraph) -> bool:
    """Word and HTML draw a list's letters themselves, so there only the nesting tells."""
    is_nested = isinstance(question, Paragraph) and 0 < question.depth < block.depth
    is_brief = len(block.text.split()) <= _MOST_CHOICE_WORDS and not _ANSWER.match(block.text)
    return bool(_LETTER.match(block.text)) or (is_nested and is_brief)
