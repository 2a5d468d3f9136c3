"""Lines with time stamps, as recorders, meetings and chats save them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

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
)

_MERIDIEM = r"(?: ?(?i:[ap]\.? ?m\b\.?))?"
_CLOCK = rf"(?P<time>{TIME}{_MERIDIEM})"
_DATE = (
    r"(?:\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}|\d\d?[ -][^\W\d]{3,9}\.?[ -]\d{2,4}"
    r"|[^\W\d]{3,9}\.? \d\d?, \d{4}|Today|Yesterday)"
)
#: Around the clock stand each language's own words: "klo 19.00", "7:00 p. m.", "下午7:00".
_DATED = rf"{_DATE}(?P<time>[^\d\[\]]{{1,14}}\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d(?:[.,]\d+)?)?"
_NAME = r"(?P<name>[^\s\d\[(][^:?!\[\]]{0,59}?)"
_TEXT = r"(?P<text>.*)"
_AFTERNOON = re.compile(r"(?i)p\.? ?m|下午|晚上|午後|오후|م|tarde|noite|abends|nachm")
_MORNING = re.compile(r"(?i)a\.? ?m|上午|凌晨|午前|오전|ص|madrugada")
_CHAT_NAME = re.compile(r"From +(.+?)(?: +[Tt]o +[^:]+?)? ?:(?= |$)|<[@+ ]?([^\s<>]+)>(?= )")
#: A Discord export's: a user's name, and what opens a message's reactions or the file's foot.
_HANDLE = re.compile(r"[\w.]{2,32}(?:#\d{4})?")
_TRAILER = re.compile(r"\{[A-Z]\w+\}|={20,}")
_INLINE = re.compile(rf"[\[(]{TIME}[\])]")


@dataclass(frozen=True, slots=True)
class _Shape:
    pattern: re.Pattern[str]
    #: Whether nobody would say such a line. "Around 7:30" may be a reply.
    is_sure: bool = True
    #: Whether it starts a message, which is whole however it is punctuated.
    is_chat: bool = False


def _shape(pattern: str, *, is_sure: bool = True, is_chat: bool = False) -> _Shape:
    return _Shape(re.compile(pattern), is_sure, is_chat)


_BARE = _shape(rf"[\[(]?{_CLOCK}[\])]?:?", is_sure=False)
#: Of those that fit equally many lines, the first is taken.
_SHAPES = [
    # WhatsApp on an iPhone and on Android, and logs.
    _shape(rf"\[{_DATED}[^\[\]]{{0,16}})\]:? ?{_TEXT}", is_chat=True),
    _shape(rf"{_DATED}[^\d:–-]{{0,16}}?) [-–](?: |$){_TEXT}", is_chat=True),
    _shape(rf"{_DATED}{_MERIDIEM})[Z:,]?\s+(?P<text>[^:]{{1,60}}:(?:\s.*)?)", is_chat=True),
    # Copied from WhatsApp, Telegram and Discord.
    _shape(rf"\[{_CLOCK}, {_DATE}\] {_TEXT}", is_chat=True),
    _shape(rf"{_NAME}(?:, \[| [—-] |\s+\[?){_DATED}{_MERIDIEM})\]?:?", is_chat=True),
    # Zoom's captions, Otter, Teams and Rev.
    _shape(rf"\[(?P<name>[^\[\]]{{1,60}})\] {_CLOCK}"),
    _shape(rf"{_NAME}(?:  +|\t+| [—|•·] ){_CLOCK}"),
    _shape(rf"{_NAME}:? ?[\[(]{_CLOCK}[\])]:? ?{_TEXT}"),
    _shape(rf"[\[(]{_CLOCK}(?: ?[-–] ?{TIME})?[\])](?: [-–] |:?\s*){_TEXT}"),
    _shape(rf"(?=\d+:\d\d:\d\d){_CLOCK}(?:(?: [-–|] |:?\s+){_TEXT})?"),
    _shape(rf"{_NAME}(?: -|:)? (?=\d+:\d\d:\d\d){_CLOCK}:?"),
    _shape(rf"{_CLOCK}(?:(?: [-–|] |:?\s+){_TEXT})?", is_sure=False),
    _shape(
        rf"(?P<name>[A-Z][\w.'’-]*(?: [A-Z\d][\w.'’-]*){{0,3}})(?: -)? {_CLOCK}:?", is_sure=False
    ),
]


def reader(head: Sequence[str]) -> Reader | None:
    written = list(filter(None, head))
    places = {
        shape: [n for n, line in enumerate(written) if shape.pattern.fullmatch(line)]
        for shape in _SHAPES
    }
    fitting = [shape for shape in _SHAPES if _fits(shape, places[shape], written)]
    if not fitting:
        return None
    shape = max(fitting, key=lambda each: len(places[each]))
    stamps = places[shape]
    found = [each.groupdict("") for n in stamps if (each := shape.pattern.fullmatch(written[n]))]
    texts = [each["text"] for each in found if each.get("text")]
    is_bare = not texts and "name" not in found[0]

    def is_name_at(step: int, shift: int) -> bool:
        """Whether a name stands `step` lines from each stamp, with the words at `shift`."""
        padded = [*written, ""]
        tests = [is_name(padded[n + step]) and n + shift not in stamps for n in stamps]
        return is_bare and len(stamps) > 1 and is_usual(tests)

    has_name_below = is_name_at(1, 2)
    layout = _Layout(
        shape,
        labelled if shape.is_chat or are_labelled(texts) else named,
        has_name_above=not has_name_below and stamps[0] > 0 and is_name_at(-1, 1),
        has_name_below=has_name_below,
        has_name_beside=len(texts) > 1
        and is_usual([_is_sender(text, shape) for text in texts])
        and is_usual([n + 1 not in stamps for n in stamps]),
        has_notices=shape.is_chat and any(labelled(text)[0] for text in texts),
        title_lines=stamps[0],
    )
    return layout.cues


def _is_sender(text: str, shape: _Shape) -> bool:
    return is_name(text) or (shape.is_chat and bool(_HANDLE.fullmatch(text)))


def _fits(shape: _Shape, stamps: Sequence[int], written: Sequence[str]) -> bool:
    if not stamps:
        return False
    if "name" in shape.pattern.groupindex:
        # "Supper (19:00)" above lines that name their speakers is a title, not a speaker.
        others = [line for line in written if not shape.pattern.fullmatch(line)]
        if len(others) > 1 and is_usual([all(named(line)) for line in others]):
            return False
        names = [found["name"] for n in stamps if (found := shape.pattern.fullmatch(written[n]))]
        if len(stamps) < 3 and not all(map(is_name, names)):
            return False
    is_at_top = not any(map(is_closed, written[: stamps[0]]))
    if shape.is_sure:
        is_interval = all(re.fullmatch(r"0\d:\d[05]:00", written[n]) for n in stamps)
        is_lone = stamps[0] == 0 and (len(written) <= 2 or "name" not in shape.pattern.groupindex)
        return is_interval or is_lone or len(stamps) > (1 if is_at_top else 2)
    is_often = len(stamps) > max(1, len(written) / 8)
    return is_often and is_at_top and (stamps[0] < 2 or len(stamps) > 3)


@dataclass(frozen=True, slots=True)
class _Layout:
    shape: _Shape
    split_name: Callable[[str], tuple[str | None, str]]
    #: Where the speaker's name stands alone, next to the stamp.
    has_name_above: bool
    has_name_below: bool
    has_name_beside: bool
    #: Whether a message with no name is the program's own, such as "Ann added you".
    has_notices: bool
    #: How many lines come before the first stamp.
    title_lines: int

    def cues(self, lines: Iterable[str]) -> Iterator[Cue]:
        speaker, start_s = None, None
        is_new = is_headed = is_over = False
        for line in self._joined(self._untitled(filter(None, lines))):
            above, _, line = line.rpartition("\n")
            if found := self._stamp(line):
                is_new, is_over = self.shape.is_chat, False
                start_s = _seconds(found["time"], is_of_day=is_new)
                name, line = self._heading(found)
                name = above or name
                if self.has_notices and not name:
                    continue
                speaker, is_headed = name, bool(name and not line)
            elif is_over := is_over or bool(is_headed and _TRAILER.fullmatch(line)):
                continue
            # Under a heading with a name, a colon is part of what was said.
            elif not (self.shape.is_chat or is_headed):
                name, line = named(line)
                speaker = name or speaker
            clean = markup.typed if self.shape.is_chat else _spoken
            if text := clean(line):
                yield Cue(text, speaker, start_s, is_new_turn=is_new)
                is_new = False

    def _stamp(self, line: str) -> dict[str, str] | None:
        found = self.shape.pattern.fullmatch(line)
        # Otter leaves the name out where it does not know it.
        if not found and not self.shape.is_chat and re.match(r"[\[(0]|\d+:\d\d:", line):
            found = _BARE.pattern.fullmatch(line)
        return found.groupdict("") if found else None

    def _heading(self, found: dict[str, str]) -> tuple[str | None, str]:
        """The speaker and the words on a stamp's own line."""
        text = found.get("text", "")
        if name := found.get("name"):
            return name.strip(), text
        if self.has_name_beside and _is_sender(text, self.shape):
            return text, ""
        if chat := _CHAT_NAME.match(text):
            return chat[1] or chat[2], text[chat.end() :]
        return self.split_name(text)

    def _untitled(self, lines: Iterable[str]) -> Iterator[str]:
        """Of the lines above the first stamp, only talk."""
        has_begun = False
        for number, line in enumerate(lines, self.has_name_above):
            has_begun |= number >= self.title_lines or bool(named(line)[0] and is_closed(line))
            if has_begun or is_closed(line):
                yield line

    def _joined(self, lines: Iterable[str]) -> Iterator[str]:
        """A name that stands above or below a stamp is put in front of it, with a line break."""
        held = ""
        for line in lines:
            if self.has_name_above and is_name(held) and self._stamp(line):
                line = f"{held}\n{line}"
            elif self.has_name_below and self._stamp(held) and is_name(line):
                line = f"{line}\n{held}"
            elif held:
                yield held
            held = line
        if held:
            yield held


def _spoken(line: str) -> str:
    text = " ".join(markup.shown(_INLINE.sub("", line))).rpartition(markup.VOICE_END)[2]
    return markup.spoken(text.removeprefix(">>"))


def _seconds(time: str, *, is_of_day: bool) -> float:
    """From the start of the recording or, for a time of day, from midnight."""
    if not is_of_day and re.fullmatch(TIME, time):
        return seconds(time)
    hours, minutes, second, *_ = *map(int, re.findall(r"\d+", time)), 0
    if (is_afternoon := bool(_AFTERNOON.search(time))) or _MORNING.search(time):
        hours = hours % 12 + 12 * is_afternoon
    return hours * 3600.0 + minutes * 60 + second
