"""Reading the "Qn:" and "An:" lines out of a model's reply, however it has dressed them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

MAX_REPLY_CHARS = 16_000
#: Room for a model that lists every known fact again before it comes to the new ones.
MAX_NOTES = 48
MAX_TEXT_CHARS = 400

_THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_LABEL = r"([QAＱＡ])(?:uestion|nswer)? ?#?(\d{1,4})[*_ ]{0,4}"
_OPENING = re.compile(
    rf"[\W_]{{0,12}}(?:\d{{1,2}}[.)][\W_]{{0,6}})?{_LABEL}(?:[:：]|[.)–—-](?!\S)|$)", re.IGNORECASE
)
_INLINE = re.compile(rf"(?<![a-z\d])[*_]?{_LABEL}[:：]", re.IGNORECASE)
_BOLD = re.compile(r"(?<!\d)\*\*|\*\*(?!\d)|__|`")
_ITALIC = re.compile(r"(?<![\w)*])([*_])(?=\S)([^*_]+)(?<=\S)\1(?!\w)")
_ENDS_SENTENCE = tuple(".?!。？！؟|;")
_PLACEHOLDER = re.compile(
    r"\W*|[(\[<（][^()\[\]]*[)\]>）]\.?"
    r"|\W*(?:none|nothing|null|n/?a|tbd|unknown|unanswered|unchanged|pending|skip|not sure|no idea"
    r"|(?:i )?(?:don['’]t|do not) know|(?:none|not|no answer)(?: was| yet)?"
    r"(?: (?:given|provided|stated|answered|known|mentioned|specified))?(?: yet)?"
    r"(?: in the \w+)?)\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Note:
    """What the model wrote under one number: a question, an answer, or both."""

    number: int
    question: str | None = None
    answer: str | None = None


def parse(reply: str) -> list[Note]:
    """The notes in the order written. Whatever else the reply holds is ignored."""
    if len(reply) > MAX_REPLY_CHARS:
        reply = reply[:MAX_REPLY_CHARS].rpartition("\n")[0]
    notes: list[Note] = []
    latest: dict[int, int] = {}
    for is_question, number, written in _labelled(_THOUGHTS.sub("", reply)):
        text = _bare(written)
        if len(text) > MAX_TEXT_CHARS or _PLACEHOLDER.fullmatch(text):
            continue
        at = latest.get(number)
        if at is None or (is_question and notes[at].question not in (None, text)):
            at = latest[number] = len(notes)
            notes.append(Note(number))
        note = notes[at]
        notes[at] = replace(note, question=text) if is_question else replace(note, answer=text)
    return notes[:MAX_NOTES]


def _labelled(reply: str) -> Iterator[tuple[bool, int, str]]:
    """For each label: whether it is a Q, its number, and the text that follows it."""
    lines = [line for raw in reply.splitlines() if (line := " ".join(_BOLD.sub("", raw).split()))]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if not (label := _OPENING.match(line)):
            continue
        for other in _INLINE.finditer(line, label.end()):
            before = line[label.end() : other.start()]
            # In mid-sentence, "A4:" is more likely a paper size than a label.
            if other[2] == label[2] or before.rstrip(" *_").endswith(_ENDS_SENTENCE):
                yield _is_question(label), int(label[2]), before.rstrip(" |;,/–—-")
                label = other
        text = line[label.end() :]
        # A label set as a heading has its text below. Under an empty A, that would be comment.
        if not _bare(text) and _is_question(label) and not _OPENING.match(following):
            text = following if following.endswith(("?", "？", "؟")) else ""
        yield _is_question(label), int(label[2]), text


def _is_question(label: re.Match[str]) -> bool:
    return label[1].upper() in "QＱ"


def _bare(text: str) -> str:
    text = _ITALIC.sub(r"\2", text).strip(" *_|")
    # A model may copy the quotes and escapes of the notes that it was shown.
    quoted = re.fullmatch(r'["“]((?:\\"|[^"“”])*)["”]', text)
    return quoted[1].replace('\\"', '"').strip() if quoted else text
