"""Files of timed cues: SRT, WebVTT, SBV, SubStation, and what Whisper prints.

The subtitle libraries read a file whole, and take cue names and notes for speech or lose voices.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from carl_kiosk.core.errors import Mistake
from carl_kiosk.hear.transcript import markup
from carl_kiosk.hear.transcript.cue import (
    TIME,
    Cue,
    Reader,
    are_labelled,
    is_closed,
    is_name,
    is_usual,
    labelled,
    named,
    seconds,
    wrapped,
)

_EXACT = r"\d{1,3}:\d\d:\d\d(?:[.,:;]\d{1,3})?"
#: Each gives a start, an end, and perhaps a speaker and words on the same line.
_TIMINGS = [
    re.compile(pattern)
    for pattern in (
        rf"\[(?P<start>{TIME}) *--?> *(?P<end>{TIME})\] *(?P<text>.*)",
        (
            rf"(?=[\d:]+[.,]\d|\d+:\d+:)(?P<start>{TIME})\s*[-–—]+ ?>\s*(?P<end>{TIME})"
            r"(?:\s+[\w-]+:\S+)*(?:\s+(?P<text>.+))?"
        ),
        rf"(?P<start>{_EXACT})(?:,| [-–] )(?P<end>{_EXACT})",
        (
            rf"Dialogue:[^,]*,(?P<start>{TIME}),(?P<end>{TIME}),[^,]*,(?P<name>[^,]*)"
            r"(?:,[^,]*){4},(?P<text>.*)"
        ),
    )
]
_SIGNATURE = re.compile(r"WEBVTT\b|\[Script Info\]")
_COMMENT = re.compile(r"(?:NOTE|WEBVTT)(?:\s|$)|(?:STYLE|REGION)$")
#: A time that is damaged or cut short.
_BROKEN = re.compile(r"\d+:[\d:.,]*(?:\s*-+>?\s*[\d:.,]*)?")
#: A dash before a figure may be its sign.
_TURN = re.compile(r">>+ ?|[-–—]+(?: |(?=\D))")
_SECOND_TURN = re.compile(r"(?<=[.?!]) (?=- ?[A-Z])| (?=>>)")
_BRACKETED = re.compile(r"[\[(]([^\[\]()]{1,40})[\])](:?) ?")
_SOUND = re.compile(
    r"(?i).*(?:music|applause|laughter|silence|noise|audio|inaudible|ing|[hlpk]e?s)"
)
_MOST_LINES = 1000
_MOST_ROLLED_LINES = 8
_TOUCHING_SECONDS = 0.05


@dataclass(slots=True)
class _Block:
    start_s: float
    end_s: float
    lines: list[str] = field(default_factory=list)


def reader(head: Sequence[str]) -> Reader | None:
    written = list(filter(None, head))
    timed = [n for n, line in enumerate(written) if _timing(line)]
    is_signed = bool(written and _SIGNATURE.match(written[0]))
    is_near_top = bool(timed) and not any(map(is_closed, written[: timed[0]]))
    if not (is_signed or is_near_top or len(timed) > max(1, len(written) / 8)):
        return None
    sample = [block.lines for block in _blocks(head) if block.lines]
    has_name_lines = len(sample) > 1 and is_usual(
        [len(lines) > 1 and is_name(lines[0]) and not lines[0].isupper() for lines in sample]
    )
    has_labels = are_labelled([lines[0] for lines in sample])
    return lambda lines: _cues(_unrolled(_blocks(lines)), has_name_lines, has_labels)


def _timing(line: str) -> dict[str, str] | None:
    found = next(filter(None, (timing.fullmatch(line) for timing in _TIMINGS)), None)
    return found.groupdict("") if found else None


def _blocks(lines: Iterable[str]) -> Iterator[_Block]:
    """Split at the times, since blank lines are doubled, lost, and found inside YouTube's cues."""
    block, number = None, 0
    written: list[str] = []
    is_comment = is_inline = False
    for line in lines:
        if timing := _timing(line):
            if (label := _pop_label(written, number + 1, is_first=not block)).isdecimal():
                number = int(label[:9])
            if block:
                yield _filled(block, written)
            block = _Block(seconds(timing["start"]), seconds(timing["end"]))
            voice = f"<v {timing['name']}>" if timing.get("name") else ""
            written = [voice + timing["text"]] if timing.get("text") else []
            is_comment, is_inline = False, "name" in timing
        elif not line:
            is_comment = False
            written += [] if written[-1:] == [""] else [""]
        elif written[-1:] == [""] and _COMMENT.match(line):
            is_comment = True
        elif not (is_comment or is_inline):
            written.append(line)
        if block and len(written) > _MOST_LINES:
            raise Mistake(f"The cue at {block.start_s:g} s has more than {_MOST_LINES:,} lines.")
    if block:
        yield _filled(block, _without_stub(written, number + 1))


def _pop_label(written: list[str], expected: int, *, is_first: bool) -> str:
    """Take off the next cue's number or name, which would be taken for a reply."""
    is_apart = written[-2:-1] == [""] or is_first
    if written and written[-1] and is_apart:
        return written.pop()
    while written and not written[-1]:
        written.pop()
    is_due = written[-1:] == [str(expected)] and (is_first or expected > 1)
    return written.pop() if is_due else ""


def _without_stub(written: list[str], expected: int) -> list[str]:
    """Without the start of a cue that the end of the file cut off."""
    for index in range(1, len(written)):
        rest = written[index : index + 2]
        is_heading = rest[0] == str(expected) or any(map(_BROKEN.fullmatch, rest))
        if is_heading and not written[index - 1] and any(written[:index]):
            return written[:index]
    return written


def _filled(block: _Block, written: Sequence[str]) -> _Block:
    # A cue whose time is damaged runs on from the one before.
    damaged = {n for n, line in enumerate(written) if "-->" in line}
    labels = {n - 1 for n in damaged if n > 1 and not written[n - 2]}
    kept = (line for n, line in enumerate(written) if n not in damaged and n not in labels)
    return replace(block, lines=[each for line in kept for each in markup.shown(line)])


def _unrolled(blocks: Iterable[_Block]) -> Iterator[_Block]:
    """Live captions scroll or grow, so that each cue shows the end of the last again."""
    last = _Block(0, 0)
    for block in blocks:
        lines, touches = block.lines, block.start_s - last.end_s < _TOUCHING_SECONDS
        counts = range(min(len(last.lines), len(lines), _MOST_ROLLED_LINES), 0, -1)
        repeated = next((n for n in counts if last.lines[-n:] == lines[:n]), 0)
        before, now = " ".join(last.lines), " ".join(lines)
        if repeated and (touches or max(len(lines), len(last.lines)) > repeated):
            lines = lines[repeated:]
        elif touches and before and now.startswith(f"{before} "):
            lines = [now[len(before) + 1 :]]
        last = block if block.lines else last
        yield replace(block, lines=lines)


def _cues(blocks: Iterable[_Block], has_name_lines: bool, has_labels: bool) -> Iterator[Cue]:
    known: set[str] = set()
    last = "."
    for block in blocks:
        speaker, lines = None, block.lines
        if has_name_lines and len(lines) > 1 and not is_closed(lines[0]):
            speaker, *lines = lines
        parts: list[Cue] = []
        for piece in (piece for each in lines for piece in _SECOND_TURN.split(each)):
            voice, _, line = piece.rpartition(markup.VOICE_END)
            is_marked, line = _turn(line.strip(), lines, is_first=not parts)
            is_labelled = has_labels and not parts
            name, rest = _speaker(line, is_labelled)
            # In mid-sentence, the "Mexico:" that starts a line is no name.
            is_due = is_marked or is_labelled or is_closed(last)
            if name and not voice and (is_due or name.isupper() or name in known):
                voice, line = name, rest
                known.add(name)
            if voice or is_marked or not parts:
                speaker = voice.strip() or (None if is_marked else speaker)
                parts.append(Cue(line, speaker, block.start_s, block.end_s, is_marked))
            else:
                parts[-1] = replace(parts[-1], text=wrapped(parts[-1].text, line))
            last = markup.spoken(line) or last
        yield from (replace(part, text=markup.spoken(part.text)) for part in parts)


def _turn(line: str, lines: Sequence[str], *, is_first: bool) -> tuple[bool, str]:
    """Whether a dash or chevrons give the line to another speaker, and the line without them."""
    if found := _TURN.match(line):
        rest = line[found.end() :]
        # Both lines of a dialogue get a dash, even if the first only ends a sentence.
        goes_on = is_first and (rest[:1].islower() or rest.startswith(("...", "…")))
        return line[0] == ">" or not goes_on, rest
    if line.startswith("-") and any(map(_TURN.match, lines[:_MOST_ROLLED_LINES])):
        return True, line[1:]
    return False, line


def _speaker(line: str, is_labelled: bool) -> tuple[str | None, str]:
    if found := _BRACKETED.match(line):
        name, colon = found.groups()
        is_person = is_name(name) and not name.isupper() and not _SOUND.fullmatch(name)
        return (name, line[found.end() :]) if colon or is_person else (None, line)
    # A description may stand between a name and its colon.
    return labelled(line) if is_labelled else named(re.sub(r" [\[(][^\])]{1,30}[\])]:", ":", line))
