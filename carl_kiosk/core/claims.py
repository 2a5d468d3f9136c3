"""A debater's claim, taken apart."""

from dataclasses import dataclass
from enum import StrEnum


class Priority(StrEnum):
    #: About a number or a policy.
    HIGH = "high"
    NORMAL = "normal"


@dataclass(frozen=True, slots=True)
class Quantity:
    value: float
    #: Such as "percent", "dollars", "times" or "nurses".
    unit: str | None = None
    #: "increase" or "decrease", if it is the size of a change or where one ended.
    direction: str | None = None


@dataclass(frozen=True, slots=True)
class NormalForm:
    """A part that the claim does not state is None."""

    topic: str | None = None
    place: str | None = None
    timeframe: str | None = None
    quantity: Quantity | None = None


@dataclass(frozen=True, slots=True)
class Claim:
    #: A sentence, or a question with the reply that it was given.
    wording: str
    normal_form: NormalForm = NormalForm()
    #: False if it reads as an opinion or a forecast.
    checkworthy: bool = True
    priority: Priority = Priority.NORMAL
    is_about_policy: bool = False
