"""What a calculation found, and whether what someone said is near enough to it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from carl_kiosk.english.precision import Hedge, is_right_as_spoken

#: How far out "about" may be.
_HEDGED_SHARE = Fraction(10, 100)
#: How far rounding may move a number, without and with "about". A kilo is two pounds, but a
#: mile is not two kilometres.
_ROUNDED_SHARE = Fraction(15, 100)
_ROUNDED_AND_HEDGED_SHARE = Fraction(20, 100)
#: How far a share of a bill may be rounded up.
_RAISED_SHARE = Fraction(5, 100)
#: From here up, even a whole number is rounded without saying so.
_LARGE = 10_000


@dataclass(frozen=True, slots=True)
class Leeway:
    """How closely a figure is held to the truth."""

    hedge: Hedge = Hedge.NONE
    #: Whether it is to be confirmed, and not merely let pass.
    is_strict: bool = False

    @property
    def hedged(self) -> bool:
        return self.hedge is not Hedge.NONE

    def rough(self) -> Self:
        """As if "about" had been said, unless the figure is to be confirmed."""
        return self if self.is_strict else replace(self, hedge=Hedge.ABOUT)

    def unhedged(self) -> Self:
        """Ignoring any "about". This is for years, where a few per cent is decades."""
        return replace(self, hedge=Hedge.NONE)


#: Takes what was said. Gives None if that is no answer to the question.
Judge = Callable[[object, Leeway], bool | None]


@dataclass(frozen=True, slots=True)
class Finding:
    sentence: str
    judge: Judge
    #: Whether it comes from the calendar, where "nineteen fifty" can only be a year.
    dated: bool = False


@dataclass(frozen=True, slots=True)
class Claim:
    finding: Finding
    said: object


def one_of(*truths: object) -> Judge:
    """For answers that are simply right or wrong, such as a weekday."""
    return lambda said, _leeway: said in truths if type(said) is type(truths[0]) else None


def is_fair(said: Fraction, truth: Fraction, leeway: Leeway, slack: Fraction = Fraction(0)) -> bool:
    """Whether a reasonable listener would let `said` pass for `truth`."""
    is_count = truth.denominator == 1 and abs(truth) < _LARGE
    if leeway.is_strict:
        return is_right_as_spoken(said, truth, leeway.hedge, is_count=is_count)
    error, hedged = abs(said - truth), leeway.hedged
    if error <= max(slack, abs(truth) * _HEDGED_SHARE * hedged):
        return True
    if is_count and not hedged:
        return False
    step = _step(said)
    # People round to the nearest ten, but may cut off decimals and the tails of millions.
    cut = not 1 < step < 1000 and error < step
    rounded = error <= step / 2 or (cut and (said < truth or error <= abs(truth) * _RAISED_SHARE))
    share = _ROUNDED_AND_HEDGED_SHARE if hedged else _ROUNDED_SHARE
    return rounded and error <= abs(truth) * share


def _step(number: Fraction) -> Fraction:
    """How finely a number was given: 100 for 1,200, 0.1 for 1.6, a half for 1.5."""
    if 1 < number.denominator <= 4:
        return Fraction(1, number.denominator)
    steps = (Fraction(10) ** power for power in range(15, -10, -1))
    return next((step for step in steps if number % step == 0), Fraction(1, number.denominator))
