"""The largest, the smallest and the number of things in closed sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from carl_kiosk.check.local.tables.finding import Finding, Settle
from carl_kiosk.check.local.tables.names import CONFUSABLE, find, sounds_like
from carl_kiosk.english.figures import Figure, only_figure
from carl_kiosk.english.grammar import require
from carl_kiosk.english.numbers import in_words
from carl_kiosk.english.phrasings import read_data
from carl_kiosk.english.precision import Closeness
from carl_kiosk.english.prose import listed
from carl_kiosk.knowledge.almanac import Almanac, Kind, Row, Thing

_EVERYWHERE = "in the world"
_OPEN_SETS = (Kind.COUNTRY, Kind.RIVER, Kind.ISLAND, Kind.LAKE)
#: A runner-up this close to the winner is no mistake.
_NECK_AND_NECK = 0.035


@dataclass(frozen=True, slots=True)
class _Ranking:
    kind: Kind
    relation: str
    #: 1 if the greatest value wins and -1 if the least does.
    sign: int
    title: str
    #: Other measures that the adjective may mean.
    rivals: Sequence[str] = ()
    #: False if the adjective has more meanings than the almanac has measures.
    corrects: bool = True

    def first(self, almanac: Almanac, scope: str, said: str | None) -> Finding | None:
        where, things = self._field(almanac, scope)
        # With no scope, "France is the biggest country" is about a group that we do not know.
        if not things or (said and not scope and self.kind in _OPEN_SETS):
            return None
        winner = self._winner(things, self.relation)
        if where != _EVERYWHERE and _straddles(winner) and self.relation != "area_km2":
            return None
        named = [winner] if said is None else find(almanac, said, (self.kind,))
        holds = winner in named
        if not holds and (len(named) != 1 or self._is_defensible(things, named[0], where)):
            return None
        sentence = f"{winner.name} is the {self.title.format(where)}."
        return Finding(sentence, winner.row(self.relation), holds)

    def second(self, almanac: Almanac, scope: str, said: str | None) -> Finding | None:
        """It is never corrected: below the top, the order depends on who measures."""
        where, things = self._field(almanac, scope)
        # The planet whose figure is missing may be the true runner-up.
        is_partial = self.kind == Kind.PLANET and not all(t.all(self.relation) for t in things)
        if where != _EVERYWHERE or is_partial:
            return None
        first = self._winner(things, self.relation)
        second = self._winner([thing for thing in things if thing is not first], self.relation)
        if said and second not in find(almanac, said, (self.kind,)):
            return None
        sentence = f"{second.name} is the second {self.title.format(where)}."
        return Finding(sentence, second.row(self.relation))

    def _winner(self, things: list[Thing], relation: str) -> Thing:
        measured = [thing for thing in things if thing.all(relation)]
        return max(measured, key=lambda thing: self.sign * float(thing.all(relation)[0]))

    def _field(self, almanac: Almanac, scope: str) -> tuple[str, list[Thing]]:
        things = almanac.every(self.kind)
        if self.kind == Kind.COUNTRY:
            things = [thing for thing in things if "sovereign" in thing.facts]
        if scope in ("", "the solar system" if self.kind == Kind.PLANET else "the world"):
            return _EVERYWHERE, things
        for continent in almanac.named(scope, Kind.CONTINENT) if self.kind in _OPEN_SETS else ():
            inside = [thing for thing in things if continent.code in thing.all("continent")]
            return f"in {continent.name}", inside
        return "", []

    def _is_defensible(self, things: list[Thing], named: Thing, where: str) -> bool:
        """Whether `named` nearly wins, or wins by another measure or a stricter region."""
        if not self.corrects or named not in things:
            return not self.corrects or _straddles(named)
        whole = [thing for thing in things if where == _EVERYWHERE or not _straddles(thing)]
        relations = (self.relation, *self.rivals)
        winners = [
            self._winner(field, relation) for field in (things, whole) for relation in relations
        ]
        best, own = (float(thing.one(self.relation) or 0) for thing in (winners[0], named))
        close = abs(best - own) <= _NECK_AND_NECK * best
        return named in winners or close or sounds_like(named.name, winners[0].name, CONFUSABLE)


def superlative(adjective: str, kind: Kind, second: str | None) -> Settle:
    """Settles "the largest country in Africa", of which Africa is the subject."""
    require((title := f"{adjective} {kind}") in _rankings())
    return _rankings()[title].second if second else _rankings()[title].first


@dataclass(frozen=True, slots=True)
class Count:
    """Settles how many things of a kind there are."""

    kind: Kind
    sentence: str
    #: The least and the most that other conventions count.
    also: tuple[int, int] | None = None
    country: str | None = None

    def __call__(self, almanac: Almanac, _subject: str, said: str | None) -> Finding | None:
        things = [t for t in almanac.every(self.kind) if t.one("country") == self.country]
        truth = Figure(Fraction(len(things)))
        figure = only_figure(said, [f"{self.kind}s"]) if said else truth
        if not isinstance(figure, Figure) or figure.unit:
            return None
        found = figure.against(truth, wrong_beyond=1)
        if found is Closeness.WRONG and self.also and self.also[0] <= figure.value <= self.also[1]:
            return None
        sentence = self.sentence.format(in_words(len(things)))
        row = Row(things[0].source, f"Counted: {listed([thing.name for thing in things])}.")
        return Finding(sentence, row, found is not Closeness.WRONG, found is Closeness.NEAR)


def planet_or_not(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    for body in almanac.named(subject, Kind.PLANET, Kind.DWARF_PLANET):
        return Finding(f"{body.name} is a {body.kind}.", body.row(), said == body.kind)
    return None


@cache
def _rankings() -> dict[str, _Ranking]:
    rankings = read_data("tables/measures")["ranking"]
    return {title: _Ranking(**fields) for title, fields in rankings.items()}


def _straddles(thing: Thing) -> bool:
    return len(thing.all("continent")) > 1
