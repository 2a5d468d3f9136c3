"""The dates that people state, from a century down to a day, and whether two of them agree."""

import re
from dataclasses import dataclass

from carl_kiosk.english.precision import Closeness

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
#: How many years "about" may be out.
_ROUGH_YEARS = 10

_MONTH, _DAY = "|".join(MONTHS).lower(), r"([12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b"
_DECADES = ("twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties")
_SHORT_DECADES = {name: 20 + 10 * at for at, name in enumerate((*_DECADES, "nineties"))}
#: In plain words. A number that stands alone is left out: it may be a year or an amount.
DATE = re.compile(
    rf"\b(?:(?:{_DAY} (?:of )?|(?=\w+ (?:the |of )?\d)|^(?:in )?(?=\w+$))(?P<month>{_MONTH})\b"
    rf"(?: (?:the )?{_DAY}(?! bc| ad))?(?: (?:of |ad )?(?P<year>\d{{2,4}})\b)?"
    r"|(?P<century>\d\d?)(?:st|nd|rd|th) century"
    rf"|(?P<decade>\d{{1,3}}0)s|(?P<named>{'|'.join(_SHORT_DECADES)})"
    r"|(?:ad (?=\d)|(?=\d+(?:-\d+)? (?:bce?|ad|ce)\b))(?P<first>\d+)(?:-(?P<last>\d+))?)"
    r"(?: (?P<era>bce?|ad|ce))?\b"
)


@dataclass(frozen=True, slots=True)
class Date:
    #: The first and the last year that it covers. Those before Christ are negative.
    years: tuple[int, int] | None
    month: int | None = None
    day: int | None = None
    is_rough: bool = False
    #: Whether its century or era may have been left unsaid: "the sixties", "forty-four".
    is_short: bool = False

    @classmethod
    def of(cls, found: re.Match[str], *, is_rough: bool) -> "Date":
        """What `DATE` has matched."""
        if century := found["century"]:
            years = [int(century) * 100 - 100, int(century) * 100]
        elif found["decade"] or found["named"]:
            first = int(found["decade"] or _SHORT_DECADES[found["named"]])
            years = [first, first + (9 if first % 100 else 99)]
        else:
            years = [int(year) for year in found.group("year", "first", "last") if year]
        years = sorted(-year if found["era"] in ("bc", "bce") else year for year in years)
        month = MONTHS.index(found["month"].title()) + 1 if found["month"] else None
        day = int(found[1] or found[3] or 0) or None
        is_short = (
            bool(years) and years[0] < 100 and not (found["era"] or century or found["first"])
        )
        return cls((years[0], years[-1]) if years else None, month, day, is_rough, is_short)

    def against(self, source: "Date") -> Closeness | None:
        found = [self._years_against(source)] if self.years and source.years else []
        if self.month and source.month:
            days = abs(self.day - source.day) if self.day and source.day else 0
            if self.month != source.month or days > 1:
                return Closeness.WRONG
            # What happens overnight, or across time zones, has two dates.
            found.append(Closeness.NEAR if days else Closeness.RIGHT)
        parts = zip(self._parts, source._parts, strict=True)
        if found and any(ours and not theirs for ours, theirs in parts):
            found.append(Closeness.NEAR)
        return max(found, default=None)

    @property
    def _parts(self) -> tuple[object, ...]:
        return self.years, self.month, self.day

    def _years_against(self, source: "Date") -> Closeness:
        (first, last), (start, end) = self._beside(source), source._beside(self)
        if first <= start and end <= last:
            return Closeness.RIGHT
        leeway = _ROUGH_YEARS if self.is_rough or source.is_rough else 0
        is_near = first <= end + leeway and start <= last + leeway
        return Closeness.NEAR if is_near else Closeness.WRONG

    def _beside(self, other: "Date") -> tuple[int, int]:
        """Its years, in the other's century and era if it left its own unsaid."""
        (first, last), (start, _) = self.years or (0, 0), other.years or (0, 0)
        if self.is_short and start < 0 < first < 1000:
            return -last, -first
        shift = round((start - first) / 100) * 100 if self.is_short and first < 100 else 0
        return first + shift, last + shift
