"""Which of two things is the larger, the higher or the earlier."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from carl_kiosk.check.local.tables import amounts
from carl_kiosk.check.local.tables.finding import Finding, Settle
from carl_kiosk.check.local.tables.names import is_given_name, meant
from carl_kiosk.english.phrasings import read_data
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing


@dataclass(frozen=True, slots=True)
class _Contest:
    #: The comparatives that favour the greater value, and those that favour the lesser.
    more: Sequence[str]
    less: Sequence[str]
    kinds: Sequence[Kind]
    relation: str
    #: Of {big} and {small}, with their figures {most} and {least}.
    sentence: str
    show: str = "show_rounded"
    #: How many times the lesser value the greater must be. Sources differ, and figures change.
    clear_lead: float = 1
    #: Another measure that the comparative may mean.
    rival: str = ""

    def hold(
        self, almanac: Almanac, names: Sequence[str], word: str, judged: bool
    ) -> Finding | None:
        one, other = (self._contestant(almanac, name) for name in names)
        # "Georgia is bigger than Jordan" may be about children.
        if not one or not other or all(is_given_name(almanac, name) for name in names):
            return None
        small, big = sorted((one, other), key=lambda thing: _size(thing, self.relation))
        if _size(big, self.relation) <= _size(small, self.relation) * self.clear_lead:
            return None
        holds = (one is big) == (word in self.more)
        if judged and not holds and _size(small, self.rival) > _size(big, self.rival):
            return None
        most, least = (getattr(amounts, self.show)(each, self.relation)[0] for each in (big, small))
        sentence = self.sentence.format(big=big.name, small=small.name, most=most, least=least)
        return Finding(sentence, big.row(self.relation) + small.row(self.relation), holds)

    def _contestant(self, almanac: Almanac, heard: str) -> Thing | None:
        things = meant(almanac, heard, self.kinds)
        sizes = {_size(thing, self.relation) for thing in things}
        return things[0] if len(sizes) == 1 and all(sizes) else None


def which(comparative: str, other: str) -> Settle:
    """Settles "Which is bigger, Canada or Russia?", of which Canada is the subject."""

    def settle(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
        names = (other, subject) if said == other else (subject, other)
        return _compare(almanac, names, comparative, bool(said)) if said in (None, *names) else None

    return settle


def than(comparative: str) -> Settle:
    return lambda almanac, subject, said: _compare(
        almanac, (subject, said or ""), comparative, True
    )


def _compare(almanac: Almanac, names: Sequence[str], word: str, judged: bool) -> Finding | None:
    contests = (contest for contest in _contests() if word in (*contest.more, *contest.less))
    return next(filter(None, (each.hold(almanac, names, word, judged) for each in contests)), None)


@cache
def _contests() -> list[_Contest]:
    return [_Contest(**fields) for fields in read_data("tables/measures")["contest"]]


def _size(thing: Thing, relation: str) -> float:
    return float(thing.one(relation) or 0)
