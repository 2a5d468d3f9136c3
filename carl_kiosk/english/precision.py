"""Whether a figure is near enough. Nothing else may confirm one, or rule one out."""

import re
from collections.abc import Iterable
from enum import Enum, IntEnum, auto
from fractions import Fraction

#: How far rounding may move the truth. Without a limit, "a hundred" would be right for 67.
_ROUNDED_SHARE = Fraction(5, 100)
#: With "about", an error up to this share is allowed too, within one step of the last digit.
_HEDGED_SHARE = Fraction(10, 100)
#: As ratios: how far sources differ on a measurement, and how far out a rough figure may be.
_WRONG_BEYOND, _WRONG_BEYOND_IF_ROUGH = 1.15, 1.35
#: How far rounding may move a number and be let pass, without and with "about". A kilo is two
#: pounds, but a mile is not two kilometres.
_EXCUSED_SHARE, _EXCUSED_SHARE_IF_HEDGED = Fraction(15, 100), Fraction(20, 100)


class Closeness(IntEnum):
    #: As closely as it was spoken.
    RIGHT = 1
    #: Not right, but too close to correct.
    NEAR = 2
    WRONG = 3

    @classmethod
    def of(cls, holds: bool) -> "Closeness":
        return cls.RIGHT if holds else cls.WRONG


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
    Hedge.ABOUT: r"about|a?round|roughly|approximately|(?:something )?like(?: that)?|some|or so"
    r"|ish|odd|more or less|give or take|close to|near enough|basically|(?:or )?thereabouts",
}


def hedge_in(words: str) -> Hedge:
    """The hedge, such as "about" or "over", among the words that qualify one figure."""
    found = (hedge for hedge, ways in _HEDGES.items() if re.search(rf"(?i)\b(?:{ways})\b", words))
    return next(found, Hedge.NONE)


def with_its_hedge(figure: str, sentence: str) -> str:
    """The figure with any "about" or "over" that the sentence has just before it."""
    ways = "|".join(_HEDGES.values())
    found = re.search(rf"(?i)\b({ways}) {re.escape(figure)}", sentence)
    return f"{found[1].lower()} {figure}" if found else figure


def without_hedges(words: str, *, bounds: bool = False) -> tuple[str, Hedge]:
    """Plain words, and the hedge that is taken out of them. "Over" is one only with `bounds`."""
    kept = () if bounds else (Hedge.UNDER, Hedge.OVER)
    hedges = re.compile(rf"\b(?:{'|'.join(w for h, w in _HEDGES.items() if h not in kept)})\b")
    return " ".join(hedges.sub("", words).split()), hedge_in(" ".join(hedges.findall(words)))


def closeness(
    said: float | Fraction,
    truth: float | Fraction,
    hedge: Hedge = Hedge.NONE,
    *,
    is_count: bool = False,
    slack: float | Fraction = 0,
    wrong_beyond: float | None = None,
) -> Closeness:
    """How near `said` is to the truth. Both are in the speaker's unit.

    An error up to `slack` is let pass. So is a ratio up to `wrong_beyond`, which is otherwise
    that of a measurement.
    """
    said, truth, is_hedged = _exactly(said), _exactly(truth), hedge is not Hedge.NONE
    if is_right_as_spoken(said, truth, hedge, is_count=is_count):
        return Closeness.RIGHT
    is_near = abs(said - truth) <= max(slack, abs(truth) * _HEDGED_SHARE * is_hedged)
    if is_hedged or not is_count:
        is_near |= _is_rounded(said, truth, is_hedged=is_hedged)
        is_near |= wrong_beyond != 1 and _is_alike(said, truth, wrong_beyond, is_hedged=is_hedged)
    return Closeness.NEAR if is_near else Closeness.WRONG


def closest(found: Iterable[Closeness | None]) -> Closeness | None:
    """The kindest of several ways to take a figure."""
    return min(filter(None, found), default=None)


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


def _is_rounded(said: Fraction, truth: Fraction, *, is_hedged: bool) -> bool:
    error = abs(said - truth)
    step = Fraction(1, said.denominator) if 1 < said.denominator <= 4 else _last_digit(said)
    # People round to the nearest ten, but may cut off decimals and the tails of millions.
    is_cut = not 1 < step < 1000 and error < step
    is_cut &= said < truth or error <= abs(truth) * _ROUNDED_SHARE
    share = _EXCUSED_SHARE_IF_HEDGED if is_hedged else _EXCUSED_SHARE
    return (error <= step / 2 or is_cut) and error <= abs(truth) * share


def _is_alike(said: Fraction, truth: Fraction, ratio: float | None, *, is_hedged: bool) -> bool:
    is_rough = is_hedged or abs(said) < 10 * _last_digit(said)
    low, high = sorted((abs(said), abs(truth)))
    is_within = high <= low * (ratio or (_WRONG_BEYOND_IF_ROUGH if is_rough else _WRONG_BEYOND))
    # A measurement is fairly given to one significant figure.
    return (said * truth > 0 and is_within) or said == Fraction(f"{float(truth):.1g}")


def _exactly(number: float | Fraction) -> Fraction:
    """The number as a fraction, without the noise that a float gathers in a change of unit."""
    return number if isinstance(number, Fraction) else Fraction(f"{number:.12g}")


def _last_digit(number: Fraction) -> Fraction:
    """What its last significant figure is worth: 100 for 1,200, 0.1 for 1.6, a third for 2/3."""
    steps = (Fraction(10) ** power for power in range(15, -10, -1))
    return next((step for step in steps if number % step == 0), Fraction(1, number.denominator))
