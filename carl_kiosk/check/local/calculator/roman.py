"""The grammar of Roman numerals."""

from fractions import Fraction

from carl_kiosk.check.local.calculator.amounts import Amount, stated
from carl_kiosk.check.local.calculator.findings import Claim, Finding, Leeway
from carl_kiosk.english.grammar import Rules, Unsure

_PLACES = (("M", "", ""), ("C", "D", "M"), ("X", "L", "C"), ("I", "V", "X"))
#: Each digit, in the letters for one, five and ten of its place.
_SHAPES = ("", "0", "00", "000", "01", "1", "10", "100", "1000", "02")
_WORTH = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_LARGEST = 3999


def numeral(number: int) -> str:
    if not 1 <= number <= _LARGEST:
        raise Unsure
    digits = zip(_PLACES, f"{number:04}", strict=True)
    return "".join(letters[int(i)] for letters, digit in digits for i in _SHAPES[int(digit)])


def _worth(word: str) -> int:
    letters = word.upper()
    values = [_WORTH.get(letter, 0) for letter in letters]
    pairs = zip(values, [*values[1:], 0], strict=True)
    number = sum(-value if value < following else value for value, following in pairs)
    if numeral(number) != letters:
        raise Unsure
    return number


def _spelt(number: int, letter: str) -> int:
    """Add one more letter to a numeral, since a recogniser may write "XIV" as "X I V"."""
    return _worth(numeral(number) + letter)


def _finding(sentence: str, number: int) -> Finding:
    def judge(said: object, _leeway: Leeway) -> bool | None:
        if isinstance(said, str):
            return said == numeral(number)
        return said.value == number if isinstance(said, Amount) and not said.unit else None

    return Finding(sentence, judge, dated=True)


def _write(number: int) -> Finding:
    return _finding(f"{number} in Roman numerals is {numeral(number)}.", number)


def _read(number: int) -> Finding:
    return _finding(f"The Roman numeral {numeral(number)} is {number}.", number)


def _year(number: int) -> Finding:
    if number < 1100:  # "What year is M in?" is about school.
        raise Unsure
    return _read(number)


def _claim(number: int, said: int) -> Claim:
    return Claim(_read(number), stated(Fraction(said)))


_IN_ROMAN = "in|as|to|into a? roman numerals|numeral|numbers?"

RULES: Rules = {
    "numeral": {"<word>": _worth, "<numeral> <word>": _spelt},
    "subject": {
        f"<whole> {_IN_ROMAN}": _write,
        "the roman numeral|numerals for <whole>": _write,
        f"<numeral> {_IN_ROMAN}": _read,
        "the? roman numeral|numerals <numeral>": _read,
        "<numeral> in|as a? number|numbers|digits": _read,
    },
    "question": {
        f"how do you write|say <whole> {_IN_ROMAN}": _write,
        f"what does <numeral> mean|stand_for {_IN_ROMAN}": _read,
        f"what number is <numeral> {_IN_ROMAN}": _read,
        "what number is <numeral>": _read,
        "what year is <numeral>": _year,
    },
    "reply": {"<numeral>": numeral},
    "claim": {
        f"<numeral> is|means|stands_for <whole> {_IN_ROMAN}": _claim,
        f"<whole> is <numeral> {_IN_ROMAN}": lambda number, said: Claim(
            _write(number), numeral(said)
        ),
        "the roman numeral <numeral> is|means|stands_for <whole>": _claim,
        "in roman numerals <numeral> is|means|stands_for <whole>": _claim,
    },
}
