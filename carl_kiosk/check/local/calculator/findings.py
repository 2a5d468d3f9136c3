"""What a calculation found, and whether what someone said is near enough to it."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from carl_kiosk.english.figures import Figure
from carl_kiosk.english.precision import Closeness, Hedge, closeness

#: From here up, even a whole number is rounded without saying so.
_LARGE = 10_000

#: Takes what was said. Gives None if that is no answer to the question.
Judge = Callable[[object, Hedge], Closeness | None]


@dataclass(frozen=True, slots=True)
class Finding:
    sentence: str
    judge: Judge = lambda _said, _hedge: None
    #: Whether it comes from the calendar, where "nineteen fifty" can only be a year.
    dated: bool = False
    #: For a temperature: its figure, and what would be found if that were a difference.
    degrees: Fraction | None = None
    change: "Finding | None" = None


@dataclass(frozen=True, slots=True)
class Claim:
    finding: Finding
    said: object


def near(
    said: Fraction, truth: Fraction | int, hedge: Hedge, slack: Fraction | int = 0
) -> Closeness:
    """A calculation is exact, so only rounding, a hedge or the `slack` excuses an error."""
    is_count = truth.denominator == 1 and -_LARGE < truth < _LARGE
    return closeness(said, truth, hedge, is_count=is_count, slack=slack, wrong_beyond=1)


def spared(found: Closeness | None, doubt: object) -> Closeness | None:
    """Nothing is wrong while there is doubt about what was meant."""
    return None if doubt and found is Closeness.WRONG else found


def exactly(truth: object) -> Judge:
    """For answers that are simply right or wrong, such as a weekday."""
    return lambda said, _hedge: Closeness.of(said == truth) if type(said) is type(truth) else None


def count_of(truth: Fraction | int, unit: str = "", slack: Fraction | int = 0) -> Judge:
    """For a number, which may be given with the unit of this name."""

    def judge(said: object, hedge: Hedge) -> Closeness | None:
        if not isinstance(said, Figure) or (said.unit and said.unit.singular != unit):
            return None
        return near(said.value, truth, hedge, slack)

    return judge
