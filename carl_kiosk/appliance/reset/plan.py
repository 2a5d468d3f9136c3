"""What a reset would do, so that it can be shown before it is done."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Step:
    what: str
    #: Raises OSError.
    wipe: Callable[[], None]


@dataclass(frozen=True, slots=True)
class Plan:
    steps: tuple[Step, ...] = ()
    #: A sentence for each thing that the owner must see to.
    leftovers: tuple[str, ...] = ()

    def __add__(self, other: "Plan") -> "Plan":
        return Plan(self.steps + other.steps, self.leftovers + other.leftovers)
