"""What a relation is, and what looking one up gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from carl_kiosk.knowledge.almanac import Almanac, Row


class Near(Enum):
    """What a comparison gives for a figure that is neither right as spoken nor plainly wrong."""

    MISS = auto()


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
class Relation:
    settle: Settle
    #: Phrasings, as `wording.matches` reads them: of questions about {s},
    asks: Sequence[str] = ()
    #: and of claims that give {s} the value {v}.
    claims: Sequence[str] = ()
    #: Whether to deny a true claim is plainly wrong, as "Norway is not in Europe" is not.
    undeniable: bool = False
