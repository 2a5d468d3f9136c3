"""The talk, laid out for the model to read."""

from collections.abc import Iterator

from carl_kiosk.core.facts import Fact, Talk
from carl_kiosk.core.talk import Utterance
from carl_kiosk.english.quoting import quoted

#: More than a minute of speech. Of earlier talk only the end matters, as context.
_MAX_NEW_CHARS = 2000
_MAX_EARLIER_CHARS = 300
_MAX_SPEAKER_CHARS = 40


def script(talk: Talk) -> str:
    """Speech stays in quotes on one line, so it can pass for neither a heading nor a note."""
    sections = {
        "EARLIER TALK": [_spoken(each, _MAX_EARLIER_CHARS) for each in talk.earlier],
        "NOTED SO FAR": [line for each in enumerate(talk.facts, 1) for line in _noted(*each)],
        "NEW TALK": [_spoken(each, _MAX_NEW_CHARS) for each in talk.new],
    }
    blocks = [
        "\n".join([heading, *(lines or ["(nothing)"])]) for heading, lines in sections.items()
    ]
    return "\n\n".join([*blocks, f"The next free number is {len(talk.facts) + 1}."])


def _spoken(utterance: Utterance, limit: int) -> str:
    speech = quoted(utterance.text[-limit:])
    if not utterance.speaker:
        return speech
    return f"{quoted(utterance.speaker[:_MAX_SPEAKER_CHARS])} says {speech}"


def _noted(number: int, fact: Fact) -> Iterator[str]:
    if not fact.is_claim:
        yield f"Q{number}: {quoted(fact.question)}"
    if fact.answer is not None:
        yield f"A{number}: {quoted(fact.answer)}"
