"""Roman numerals."""

from carl_kiosk.check.local.calculator.findings import Finding, count_of, exactly
from carl_kiosk.english.grammar import require
from carl_kiosk.english.numbers import in_roman
from carl_kiosk.english.precision import Closeness, Hedge

_WORTH = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}


def letters(number: int) -> str:
    require(1 <= number <= 3999)
    return in_roman(number)


def worth(word: str, before: int = 0) -> int:
    """Of the numeral that is spelt as `before` is, and then as this word."""
    spelt = in_roman(before) + word.upper()
    values = [_WORTH.get(letter, 0) for letter in spelt]
    pairs = zip(values, [*values[1:], 0], strict=True)
    number = sum(-value if value < following else value for value, following in pairs)
    require(letters(number) == spelt)
    return number


def in_capitals(number: int, heard: str) -> int:
    """ "What number is Liv?" is about her shirt."""
    require(letters(number) in heard.replace(" ", ""))
    return number


def write(number: int) -> Finding:
    return _finding(f"{number} in Roman numerals is {letters(number)}.", number)


def read(number: int, least: int = 1) -> Finding:
    require(number >= least)
    return _finding(f"The Roman numeral {letters(number)} is {number}.", number)


def _finding(sentence: str, number: int) -> Finding:
    def judge(said: object, _hedge: Hedge) -> Closeness | None:
        judge = exactly(letters(number)) if isinstance(said, str) else count_of(number)
        return judge(said, Hedge.NONE)

    return Finding(sentence, judge, dated=True)
