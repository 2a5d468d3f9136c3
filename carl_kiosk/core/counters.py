"""The numbering of utterances, facts, erasures and checks, which outlives any one flow."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count


@dataclass(frozen=True, slots=True)
class Counters:
    utterances: Iterator[int] = field(default_factory=partial(count, 1))
    facts: Iterator[int] = field(default_factory=partial(count, 1))
    erasures: Iterator[int] = field(default_factory=partial(count, 1))
    checks: Iterator[int] = field(default_factory=partial(count, 1))
