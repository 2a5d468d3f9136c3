"""Talk that is already words: plain lines with an optional `Name:`, or JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from carl_kiosk.config.textfile import as_read
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.talk import Utterance

# Up to three words and a colon, but not the colon of "10:30" or "https://".
_NAMED = re.compile(r"(?P<name>[^\W\d][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,2}) ?:(?!\d\d|//)\s*")
_JSON = re.compile(r"""\{\s*["'}]|\[\s*\{|[{\[]$""")
_RECORD = re.compile(r'\{.*"text"\s*:')


@dataclass(frozen=True, slots=True)
class Turn:
    utterance: Utterance
    #: Turns with different values here share no context.
    conversation: object = None


def turns(lines: Iterable[str], name: str) -> Iterator[Turn]:
    """One turn for each line that is not blank. The first of them decides the format."""
    is_json = None
    conversation = None
    for number, padded in enumerate(lines, 1):
        if not (line := padded.strip()):
            continue
        if is_json is None:
            is_json = bool(_JSON.match(line))
        try:
            turn = _from_json(line, conversation) if is_json else _from_text(line)
        except ValueError as error:
            raise Mistake(f"{name}, line {number}: {error}.") from None
        conversation = turn.conversation
        yield turn


def _from_text(line: str) -> Turn:
    if _RECORD.match(line):
        raise ValueError("this is JSON, but the first line is not")
    named = _NAMED.match(line)
    # "I told you: it's Canberra" has no speaker. In a name, no later word is in lower case.
    if named and not any(word.islower() for word in named["name"].split()[1:]):
        return Turn(Utterance(line[named.end() :], named["name"]))
    return Turn(Utterance(line))


def _from_json(line: str, conversation: object) -> Turn:
    try:
        # A table's empty cell is exported as null or as NaN.
        record = json.loads(line, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise ValueError('each line must be one JSON object, such as {"text": "Hello"}')
    text, speaker = record.get("text"), record.get("speaker")
    if not isinstance(text, str):
        raise ValueError('"text" is missing or is not a string')
    if not isinstance(speaker, str | int | None):
        raise ValueError('"speaker" is neither a string nor a whole number')
    name = "" if speaker is None else as_read(str(speaker)).strip()
    named = record.get("conversation")
    utterance = Utterance(as_read(text).strip(), name or None)
    return Turn(utterance, conversation if named in (None, "") else named)
