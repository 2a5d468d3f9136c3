"""Look-ups of one fact about one thing, such as a capital or a year of birth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from carl_kiosk.check.local.tables import amounts, comparisons
from carl_kiosk.check.local.tables.finding import Finding, Query, Settle
from carl_kiosk.check.local.tables.names import CONFUSABLE, meant, sounds_like
from carl_kiosk.english import units
from carl_kiosk.english.figures import Figure, only_figure, unit_named
from carl_kiosk.english.grammar import Unsure, require
from carl_kiosk.english.phrasings import read_data
from carl_kiosk.english.precision import Closeness, closest
from carl_kiosk.english.prose import listed
from carl_kiosk.english.units import Unit
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing, spelling

#: "Sixty-eight" is this far out only if its million was left unsaid or unheard.
_UNSAID_SCALE = 500


@dataclass(frozen=True, slots=True)
class Attribute:
    #: The first of these that a thing has is the one meant.
    relations: Sequence[str]
    #: A namesake of one of these kinds that lacks the fact leaves the matter in doubt.
    kinds: Sequence[Kind]
    #: With {name} and {value}. In {s} and {is} it follows the number of values.
    sentence: str
    #: These two name functions of comparisons.py and amounts.py.
    compare: str = ""
    show: str = ""
    #: The rest are for a figure. This is the ratio that makes one wrong: at 1, it is a count.
    wrong_beyond: float | None = None
    unit: str = ""
    counted: Sequence[str] = ()
    #: Another relation whose value may be what the speaker means.
    rival: str = ""
    #: The unit that was asked for.
    asked_in: Unit | None = None

    def __call__(self, almanac: Almanac, subject: str, said: str | None) -> Finding | None:
        things = meant(almanac, subject, self.kinds)
        if not things or not all(map(self._relation, things)):
            return None
        is_clear = len({self._finding(thing).sentence for thing in things}) == 1
        if said is None:
            return self._finding(things[0]) if is_clear else None
        verdicts = [self._judge(almanac, thing, said) for thing in things]
        if Closeness.RIGHT in verdicts:
            return self._finding(things[verdicts.index(Closeness.RIGHT)])
        if Closeness.NEAR in verdicts:
            return replace(self._finding(things[0]), is_near=True) if is_clear else None
        if None in verdicts or not is_clear or self._fits_a_sound_alike(almanac, things[0], said):
            return None
        return self._finding(things[0], holds=False)

    def owner(self, almanac: Almanac, value: str, said: str | None) -> Finding | None:
        """From the value to the one thing that has it."""
        things = (thing for kind in self.kinds for thing in almanac.every(kind))
        owners = [t for t in things if spelling(value) in map(spelling, t.all(self._relation(t)))]
        if len(owners) != 1:
            return None
        if said is None or spelling(said) in map(spelling, owners[0].names):
            return self._finding(owners[0])
        wrong = self(almanac, said, value)
        return self._finding(owners[0], holds=False) if wrong and not wrong.holds else wrong

    def _finding(self, thing: Thing, holds: bool = True) -> Finding:
        relation = self._relation(thing)
        values = self._shown(thing, relation)
        number = {"s": "s", "is": "are"} if len(values) > 1 else {"s": "", "is": "is"}
        name = thing.name + "".join(f" ({calling})" for calling in thing.all("known_as"))
        sentence = self.sentence.format(
            name=name, value=listed(values), relation=relation.replace("_", " "), **number
        )
        # "Washington, D.C." brings its own full stop.
        return Finding(sentence.replace("..", "."), thing.row(relation), holds)

    def _shown(self, thing: Thing, relation: str) -> list[str]:
        unit = unit_named(self.unit)
        if unit is None or (self.show and not self.asked_in):
            return list(getattr(amounts, self.show or "show_values")(thing, relation))
        figure = Figure(Fraction(thing.all(relation)[0]), unit)
        if self.asked_in:
            return [amounts.show_measure(figure, self.asked_in)]
        ours, theirs = (amounts.show_measure(figure, u) for u in (unit, units.COUNTERPARTS[unit]))
        return [f"{ours} ({theirs})"]

    def _relation(self, thing: Thing) -> str:
        found = next((relation for relation in self.relations if thing.all(relation)), "")
        # A size of nought has been rounded away, as the Vatican's area is.
        return "" if found and self.unit and not float(thing.all(found)[0]) else found

    def _judge(self, almanac: Almanac, thing: Thing, said: str) -> Closeness | None:
        relation = self._relation(thing)
        if relation and self.compare:
            compare = (vars(comparisons) | vars(amounts))[self.compare]
            found = compare(almanac, thing, relation, said)
            return Closeness.of(found) if isinstance(found, bool) else found
        figure = only_figure(said.replace("earth ", ""), self.counted)
        if relation and self.wrong_beyond and isinstance(figure, Figure):
            return self._judge_figure(thing, relation, figure)
        return None

    def _judge_figure(self, thing: Thing, relation: str, said: Figure) -> Closeness | None:
        unit = unit_named(self.unit)
        truths = [Figure(Fraction(v), unit) for v in thing.all(relation) + thing.all(self.rival)]
        if self.asked_in:
            truths = [Figure(truth.to(self.asked_in), self.asked_in) for truth in truths]
        elif bool(said.unit) != bool(unit):
            return None
        if not said.unit and self.wrong_beyond != 1 and truths[0].value > _UNSAID_SCALE * said.high:
            return None
        return closest(said.against(truth, self.wrong_beyond) for truth in truths)

    def _fits_a_sound_alike(self, almanac: Almanac, thing: Thing, said: str) -> bool:
        """Whether the value fits a name that sounds alike: Vienna, for Australia and Austria."""
        return thing.kind in (Kind.COUNTRY, Kind.ELEMENT) and any(
            sounds_like(other.name, thing.name, CONFUSABLE)
            and self._judge(almanac, other, said) in (Closeness.RIGHT, Closeness.NEAR)
            for other in almanac.every(thing.kind)
        )


def read() -> dict[str, Attribute]:
    return {name: Attribute(**fields) for name, fields in read_data("tables/attributes").items()}


def owner(attribute: Attribute) -> Settle:
    return attribute.owner


def in_unit(query: Query, unit: Unit) -> Query:
    if not (isinstance(query.settle, Attribute) and (own := unit_named(query.settle.unit))):
        raise Unsure
    require(own.kind == unit.kind)
    return replace(query, settle=replace(query.settle, asked_in=unit))
