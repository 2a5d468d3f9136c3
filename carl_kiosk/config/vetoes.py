"""Keeping the owner's vetoes in the state folder."""

from pathlib import Path
from typing import Any

from carl_kiosk.config.saving import GuardedRecord, Unreadable
from carl_kiosk.core.vetoes import LOST, Vetoes

_VERSION = 1


def read_vetoes(state_dir: Path) -> Vetoes:
    try:
        return _record(state_dir).read() or Vetoes()
    except Unreadable:
        return Vetoes(are_lost=True)


def vetoes_trouble(state_dir: Path) -> str | None:
    return LOST if read_vetoes(state_dir).are_lost else None


def save_vetoes(state_dir: Path, vetoes: Vetoes) -> None:
    """Raises OSError."""
    _record(state_dir).save({"wrong": sorted(vetoes.wrong), "words": vetoes.words})


def _record(state_dir: Path) -> GuardedRecord[Vetoes]:
    return GuardedRecord(state_dir / "vetoes.json", _VERSION, _parse)


def _parse(record: dict[str, Any]) -> Vetoes:
    # A file that was edited by hand may lack one of the lists. One with a stray name is damaged.
    if not {"version"} < record.keys() <= {"version", "wrong", "words"}:
        raise KeyError
    return Vetoes(frozenset(_texts(record.get("wrong", []))), _texts(record.get("words", [])))


def _texts(value: object) -> tuple[str, ...]:
    if not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
        raise TypeError
    return tuple(value)
