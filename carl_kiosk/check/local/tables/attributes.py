"""Look-ups of one fact about one thing, such as a capital or a year of birth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from carl_kiosk.check.local.tables.finding import Finding, Near
from carl_kiosk.check.local.tables.names import find, is_everyday_word, may_be_private, sounds_like
from carl_kiosk.english.prose import listed
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing, bare, spelling

#: Whether the value said is the thing's value for the relation. None means "not sure".
Compare = Callable[[Almanac, Thing, str, str], bool | Near | None]

#: "Austria" and "Australia" are closer than this; "Slovakia" and "Slovenia" are not.
_CONFUSABLE = 80


@dataclass(frozen=True, slots=True)
class Attribute:
    #: The first of these that a thing has is the one meant.
    relations: Sequence[str]
    #: A namesake of one of these kinds that lacks the fact leaves the matter in doubt.
    kinds: Sequence[Kind]
    compare: Compare
    #: With {name} and {value}. In {s} and {is} it follows the number of values.
    sentence: str
    show: Callable[[Thing, str], list[str]] = Thing.all

    def of(self, almanac: Almanac, subject: str, said: str | None) -> Finding | None:
        """From the thing to its value."""
        things = meant(almanac, subject, self.kinds)
        if not things or not all(map(self._relation, things)):
            return None
        truths = {self.finding(thing).sentence for thing in things}
        if said is None:
            return self.finding(things[0]) if len(truths) == 1 else None
        verdicts = [self._holds(almanac, thing, said) for thing in things]
        if True in verdicts:
            return self.finding(things[verdicts.index(True)])
        if Near.MISS in verdicts:
            return replace(self.finding(things[0]), is_near=True) if len(truths) == 1 else None
        if (
            None in verdicts
            or len(truths) > 1
            or self._fits_a_sound_alike(almanac, things[0], said)
        ):
            return None
        return self.finding(things[0], holds=False)

    def owner(self, almanac: Almanac, value: str, said: str | None) -> Finding | None:
        """From the value to the one thing that has it."""
        owners = [
            thing
            for kind in self.kinds
            for thing in almanac.every(kind)
            if spelling(value) in map(spelling, thing.all(self._relation(thing)))
        ]
        if len(owners) != 1:
            return None
        if said is None or spelling(said) in map(spelling, owners[0].names):
            return self.finding(owners[0])
        wrong = self.of(almanac, said, value)
        return self.finding(owners[0], holds=False) if wrong and not wrong.holds else wrong

    def finding(self, thing: Thing, holds: bool = True) -> Finding:
        relation = self._relation(thing)
        values = self.show(thing, relation)
        number = {"s": "s", "is": "are"} if len(values) > 1 else {"s": "", "is": "is"}
        sentence = self.sentence.format(
            name=thing.name, value=listed(values), relation=relation.replace("_", " "), **number
        )
        # "Washington, D.C." brings its own full stop.
        return Finding(sentence.replace("..", "."), thing.row(relation), holds)

    def _relation(self, thing: Thing) -> str:
        return next((relation for relation in self.relations if thing.all(relation)), "")

    def _holds(self, almanac: Almanac, thing: Thing, said: str) -> bool | Near | None:
        relation = self._relation(thing)
        return self.compare(almanac, thing, relation, said) if relation else None

    def _fits_a_sound_alike(self, almanac: Almanac, thing: Thing, said: str) -> bool:
        """Whether the value fits a name that sounds alike: Vienna, for Australia and Austria."""
        return thing.kind in (Kind.COUNTRY, Kind.ELEMENT) and any(
            sounds_like(other.name, thing.name, _CONFUSABLE) and self._holds(almanac, other, said)
            for other in almanac.every(thing.kind)
        )


def meant(almanac: Almanac, heard: str, kinds: Sequence[Kind]) -> list[Thing]:
    """The things of these kinds that someone at a table may mean by the name."""
    return [thing for thing in find(almanac, heard, kinds) if _is_meant(almanac, thing, heard)]


def _is_meant(almanac: Almanac, thing: Thing, heard: str) -> bool:
    """Whether the name can be taken to mean this thing.

    A surname alone means a person only if they are famous and too old to be at the table.
    """
    if thing.kind == Kind.RIVER:  # "How long is the snake?"
        return not is_everyday_word(almanac, heard) and bare(heard) != heard
    if thing.kind != Kind.PERSON or " " in heard:
        return True
    # Those who lack dates stay in, as namesakes who leave the matter in doubt.
    long_ago = int(thing.one("born") or 0) < 1900
    return thing.fame > 0 and long_ago and not may_be_private(almanac, heard)
