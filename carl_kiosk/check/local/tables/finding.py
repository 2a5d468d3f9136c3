"""What is looked up, and what that gives."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from carl_kiosk.knowledge.almanac import Almanac, Row


@dataclass(frozen=True, slots=True)
class Finding:
    #: The truth, whatever was said.
    sentence: str
    row: Row
    #: False if the value that was said is wrong.
    holds: bool = True
    #: Whether that value is fit neither to confirm nor to correct.
    is_near: bool = False


#: Takes the subject as heard, and the value that was said, if any. None means "not sure".
Settle = Callable[[Almanac, str, str | None], Finding | None]


@dataclass(frozen=True, slots=True)
class Query:
    settle: Settle
    subject: str
    value: str | None = None
    #: Whether to deny a true claim is plainly wrong, as "Norway is not in Europe" is not.
    is_undeniable: bool = False

    def find(self, almanac: Almanac) -> Finding | None:
        return self.settle(almanac, self.subject, self.value)


def said(query: Query, value: str) -> Query:
    return replace(query, value=value)


def undeniable(settle: Settle, subject: str, value: str) -> Query:
    return Query(settle, subject, value, is_undeniable=True)


def either(first: Settle, second: Settle) -> Settle:
    return lambda *asked: first(*asked) or second(*asked)
