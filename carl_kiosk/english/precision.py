"""Whether a figure is right as closely as it was spoken. Nothing else may confirm one."""

import re
from enum import Enum, auto
from fractions import Fraction

#: How far rounding may move the truth. Without a limit, "a hundred" would be right for 67.
_ROUNDED_SHARE = Fraction(5, 100)
#: With "about", an error up to this share is allowed too, within one step of the last digit.
_HEDGED_SHARE = Fraction(10, 100)


class Hedge(Enum):
    NONE = auto()
    ABOUT = auto()
    #: About that, and no more: "nearly".
    JUST_UNDER = auto()
    JUST_OVER = auto()
    UNDER = auto()
    OVER = auto()


_A_LITTLE = "(?:just|a bit|a little|slightly)"
#: The first that is found is the one meant.
_HEDGES = {
    Hedge.JUST_UNDER: rf"nearly|almost|{_A_LITTLE} (?:under|less than)",
    Hedge.JUST_OVER: rf"{_A_LITTLE} (?:over|more than)",
    Hedge.UNDER: r"under|less than|fewer than|at most|up to",
    Hedge.OVER: r"over|more than|at least",
    Hedge.ABOUT: r"about|a?round|roughly|approximately|some|like|or so|ish|odd|more or less"
    r"|give or take|close to|near enough|basically|thereabouts",
}


def hedge_in(words: str) -> Hedge:
    """The hedge, such as "about" or "over", among the words that qualify one figure."""
    found = (hedge for hedge, ways in _HEDGES.items() if re.search(rf"(?i)\b(?:{ways})\b", words))
    return next(found, Hedge.NONE)


def is_right_as_spoken(
    said: float | Fraction, truth: float | Fraction, hedge: Hedge, *, is_count: bool = False
) -> bool:
    """Whether `said` is right to the precision with which it was spoken.

    Both figures are in the speaker's unit. Only a hedge excuses the rounding of an exact count.
    """
    said, truth = _exactly(said), _exactly(truth)
    if hedge in (Hedge.UNDER, Hedge.JUST_UNDER) and truth > said:
        return False
    if hedge in (Hedge.OVER, Hedge.JUST_OVER) and truth < said:
        return False
    if hedge in (Hedge.UNDER, Hedge.OVER):
        # Mars does not have more than two moons.
        return not (is_count and said == truth)
    error, step = abs(said - truth), _last_digit(said)
    is_close = error <= abs(truth) * _ROUNDED_SHARE
    if hedge is Hedge.NONE:
        return error == 0 if is_count else is_close and error <= step / 2
    return is_close or error <= min(step, abs(truth) * _HEDGED_SHARE)


def _exactly(number: float | Fraction) -> Fraction:
    """The number as a fraction, without the noise that a float gathers in a change of unit."""
    return number if isinstance(number, Fraction) else Fraction(f"{number:.12g}")


def _last_digit(number: Fraction) -> Fraction:
    """What its last significant figure is worth: 100 for 1,200, 0.1 for 1.6, a third for 2/3."""
    steps = (Fraction(10) ** power for power in range(15, -10, -1))
    return next((step for step in steps if number % step == 0), Fraction(1, number.denominator))
