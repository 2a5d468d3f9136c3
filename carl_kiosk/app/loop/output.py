"""The seam between a loop and whatever prints, records or serves its commands."""

from typing import Protocol

from carl_kiosk.core.commands import Command


class Output(Protocol):
    def __call__(self, command: Command, latency_s: float | None) -> None: ...
