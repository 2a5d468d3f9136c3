"""The largest, the smallest and the number of things in closed sets."""

import re
from dataclasses import dataclass, replace

from carl_kiosk.check.local.tables.amounts import Amount, in_words
from carl_kiosk.check.local.tables.finding import Finding, Near
from carl_kiosk.check.local.tables.names import find, sounds_like
from carl_kiosk.english.prose import listed
from carl_kiosk.knowledge.almanac import Almanac, Kind, Row, Thing

_WORLD = r"(?:the )?(?:whole )?(?:world|earth|planet)"
_SOLAR_SYSTEM = r"(?:the|our) solar system"
_EVERYWHERE = "in the world"
_LARGEST = "largest|biggest"
_POPULOUS = "most populous|most populated"
_OPEN_SETS = (Kind.COUNTRY, Kind.RIVER, Kind.ISLAND, Kind.LAKE)
#: A runner-up this close to the winner is no mistake.
_NECK_AND_NECK = 0.035


@dataclass(frozen=True, slots=True)
class _Ranking:
    adjectives: str
    kind: Kind
    relation: str
    #: 1 if the greatest value wins and -1 if the least does.
    sign: int
    title: str
    #: Other measures that the adjective may mean.
    rivals: tuple[str, ...] = ()
    #: False if the adjective has more meanings than the almanac has measures.
    corrects: bool = True

    def winner(self, things: list[Thing], relation: str) -> Thing:
        measured = [thing for thing in things if thing.all(relation)]
        return max(measured, key=lambda thing: self.sign * float(thing.all(relation)[0]))

    def runner_up(self, things: list[Thing]) -> Thing:
        first = self.winner(things, self.relation)
        return self.winner([thing for thing in things if thing is not first], self.relation)


_RANKINGS = (
    _Ranking(_LARGEST, Kind.COUNTRY, "area_km2", 1, "largest country {} by area", ("population",)),
    _Ranking(
        "smallest", Kind.COUNTRY, "area_km2", -1, "smallest country {} by area", ("population",)
    ),
    _Ranking(_POPULOUS, Kind.COUNTRY, "population", 1, "most populous country {}"),
    _Ranking(_LARGEST, Kind.CONTINENT, "area_km2", 1, "largest continent"),
    _Ranking(_POPULOUS, Kind.CONTINENT, "population", 1, "most populous continent"),
    _Ranking(_LARGEST, Kind.OCEAN, "area_km2", 1, "largest ocean"),
    _Ranking("smallest", Kind.OCEAN, "area_km2", -1, "smallest ocean"),
    _Ranking("longest", Kind.RIVER, "length_km", 1, "longest river {}"),
    _Ranking(_LARGEST, Kind.ISLAND, "area_km2", 1, "largest island {}"),
    _Ranking(_LARGEST, Kind.LAKE, "area_km2", 1, "largest lake {} by area", corrects=False),
    _Ranking(_LARGEST, Kind.PLANET, "diameter_km", 1, "largest planet in the solar system"),
    _Ranking("smallest", Kind.PLANET, "diameter_km", -1, "smallest planet in the solar system"),
    _Ranking("hottest", Kind.PLANET, "mean_kelvin", 1, "hottest planet in the solar system"),
    _Ranking(
        "(?:closest|nearest) to the sun", Kind.PLANET, "order", -1, "closest planet to the Sun"
    ),
    _Ranking(
        "(?:f[au]rthest) from the sun", Kind.PLANET, "order", 1, "farthest planet from the Sun"
    ),
)


def superlative(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    """Settles a subject such as "largest country in Africa" or "planet is closest to the Sun"."""
    parts = re.fullmatch(
        r"(?:the )?(?:(?P<owner>.+) 's )?(?P<phrase>.+?)"
        r"(?: (?:in|on) (?P<scope>.+?))?(?: by area)?",
        re.sub(
            r"(?:has|with) the (?:most people|(?:largest|biggest) population)",
            "most populous",
            subject,
        ),
    )
    if not parts:
        return None
    for ranking in _RANKINGS:
        adjective, nouns = re.subn(
            rf"\b{ranking.kind}\b(?: (?:is|'s))?(?: the)?", "", parts["phrase"]
        )
        asked = re.fullmatch(
            f"(2nd |second )?(?:{ranking.adjectives})", " ".join(adjective.split())
        )
        if nouns == 1 and asked:
            rank = _second if asked[1] else _rank
            return rank(almanac, ranking, parts["owner"] or parts["scope"], said)
    return None


def _second(
    almanac: Almanac, ranking: _Ranking, scope: str | None, said: str | None
) -> Finding | None:
    """The runner-up. It is never corrected: below the top, the order depends on who measures."""
    field = _field(almanac, ranking.kind, scope)
    if field is None or field[0] != _EVERYWHERE:
        return None
    # The planet whose figure is missing may be the true runner-up.
    if ranking.kind == Kind.PLANET and not all(t.all(ranking.relation) for t in field[1]):
        return None
    second = ranking.runner_up(field[1])
    if said and second not in find(almanac, said, (ranking.kind,)):
        return None
    sentence = f"{second.name} is the second {ranking.title.format(_EVERYWHERE)}."
    return Finding(sentence, second.row(ranking.relation))


def _rank(
    almanac: Almanac, ranking: _Ranking, scope: str | None, said: str | None
) -> Finding | None:
    field = _field(almanac, ranking.kind, scope)
    # With no scope, "France is the biggest country" is about some group that we did not hear of.
    if field is None or (said and not scope and ranking.kind in _OPEN_SETS):
        return None
    where, things = field
    winner = ranking.winner(things, ranking.relation)
    if where != _EVERYWHERE and len(winner.all("continent")) > 1 and ranking.relation != "area_km2":
        return None
    named = [winner] if said is None else find(almanac, said, (ranking.kind,))
    holds = winner in named
    if not holds and (len(named) != 1 or _is_defensible(ranking, things, named[0], where)):
        return None
    sentence = f"{winner.name} is the {ranking.title.format(where)}."
    return Finding(sentence, winner.row(ranking.relation), holds)


def _field(almanac: Almanac, kind: Kind, scope: str | None) -> tuple[str, list[Thing]] | None:
    things = [t for t in almanac.every(kind) if kind != Kind.COUNTRY or "sovereign" in t.facts]
    if not scope or re.fullmatch(_SOLAR_SYSTEM if kind == Kind.PLANET else _WORLD, scope):
        return _EVERYWHERE, things
    for continent in almanac.named(scope, Kind.CONTINENT) if kind in _OPEN_SETS else ():
        if members := [thing for thing in things if thing.one("continent") == continent.code]:
            return f"in {continent.name}", members
    return None


def _is_defensible(ranking: _Ranking, things: list[Thing], named: Thing, where: str) -> bool:
    """Whether `named` nearly wins, or wins by another measure or a stricter idea of the region."""
    if not ranking.corrects:
        return True
    if named not in things:
        return len(named.all("continent")) > 1
    whole = [thing for thing in things if where == _EVERYWHERE or len(thing.all("continent")) < 2]
    winners = [
        ranking.winner(field, relation)
        for field in (things, whole)
        for relation in (ranking.relation, *ranking.rivals)
    ]
    best, own = (float(thing.one(ranking.relation) or 0) for thing in (winners[0], named))
    close = abs(best - own) <= _NECK_AND_NECK * best
    return named in winners or close or sounds_like(named.name, winners[0].name, 80)


@dataclass(frozen=True, slots=True)
class Count:
    """Settles how many things of a kind there are."""

    kind: Kind
    sentence: str
    #: Counts that other conventions give.
    also: tuple[int, ...] = ()
    country: str | None = None

    def __call__(self, almanac: Almanac, _subject: str, said: str | None) -> Finding | None:
        things = [t for t in almanac.every(self.kind) if t.one("country") == self.country]
        counts = {"count": [str(len(things))], "also": [*map(str, self.also)]}
        tally = replace(things[0], facts=counts)
        exactly = Amount({f"|{self.kind}s": 1})
        holds = said is None or exactly(almanac, tally, "count", said)
        if holds is None or (said and not holds and exactly(almanac, tally, "also", said)):
            return None
        sentence = self.sentence.format(in_words(len(things)))
        row = Row(tally.source, f"Counted: {listed([thing.name for thing in things])}.")
        return Finding(sentence, row, bool(holds), is_near=holds is Near.MISS)


def planet_or_not(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    bodies = almanac.named(subject, Kind.PLANET, Kind.DWARF_PLANET)
    if not bodies:
        return None
    body = bodies[0]
    return Finding(f"{body.name} is a {body.kind}.", body.row(), said == body.kind)
