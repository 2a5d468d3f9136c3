"""What all examples need: no scored subject, some strange names, and words that can be copied."""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random

from benchmarks import samples
from carl_kiosk.english.words import WORD, is_english

_YARDSTICK = Path(__file__).parents[1] / "benchmarks" / "cases"
_RENAMED_SHARE = 0.4


def scored_subjects() -> re.Pattern[str]:
    """No fact about the subject of a scored exchange is trained on."""
    cases = (
        case
        for name in ("dev", "test")
        for case in samples.read_rows(_YARDSTICK / f"talk-{name}.jsonl")
    )
    subjects = {case["subject"] for case in cases if case.get("needs")} - {"", "Carl"}
    return re.compile(rf"(?i)\b(?:{'|'.join(map(re.escape, sorted(subjects)))})(?:e?s)?\b")


def strange_names(data: Path) -> list[str]:
    """Words that no model is likely to know, and so must copy."""
    _, rows = samples.split(data / "claims/creak-train.jsonl")
    found = {name for row in rows for name in re.findall(r"\b[A-Z][a-z]{3,}\b", row["entity"])}
    return sorted(name for name in found if not is_english(name))


def renamed(texts: Sequence[str], names: Sequence[str], random: Random) -> Sequence[str]:
    """Now and then with a strange name for one in the last text, so that a model learns to copy."""
    rare = [word for word in WORD.findall(texts[-1]) if _is_rare(word)]
    if not (rare and random.random() < _RENAMED_SHARE):
        return texts
    old, new = re.compile(rf"(?i)\b{random.choice(rare)}\b"), random.choice(names)
    return [old.sub(lambda was: new if was[0][0].isupper() else new.lower(), x) for x in texts]


def in_the_same_case(wanted: str, given: str) -> str:
    """A capital changes a word's tokens, and a small model then misspells it."""
    said = set(WORD.findall(given))

    def as_given(word: re.Match[str]) -> str:
        return word[0].lower() if word[0] not in said and word[0].lower() in said else word[0]

    return WORD.sub(as_given, wanted)


def _is_rare(word: str) -> bool:
    return len(word) > 3 and word.isalpha() and not is_english(word)
