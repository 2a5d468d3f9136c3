"""Units and their sizes. Their names are in `assets/phrasings/units.toml`."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction

from carl_kiosk.english.grammar import require


class Custom(Enum):
    """A way to read the units whose size depends on who is speaking."""

    UK = auto()
    US = auto()
    # Banners give the first two. These only keep a true claim from being corrected.
    MODERN = auto()
    OLD = auto()


@dataclass(frozen=True, slots=True)
class Unit:
    singular: str
    plural: str
    #: The base unit, which is the same for any two units that convert.
    kind: str
    #: In base units: one step, and where zero lies.
    size: Fraction = Fraction(1)
    zero: Fraction = Fraction(0)
    metric: bool = False

    def convert(self, value: Fraction, target: "Unit", *, is_change: bool = False) -> Fraction:
        require(self.kind == target.kind)
        return (value * self.size + (0 if is_change else self.zero - target.zero)) / target.size


def named(singular: str, size: str = "", plural: str = "") -> Unit:
    """`size` is such as "0.3048 m" or "1/60 h". Without one, the unit converts to no other."""
    factor, _, kind = (size or f"1 {singular}").partition(" ")
    above, _, below = factor.partition("/")
    return Unit(singular, plural or f"{singular}s", kind, Fraction(above) / Fraction(below or 1))


def symbol(letters: str, size: str = "") -> Unit:
    return named(letters, size, letters)


def metric(unit: Unit) -> Unit:
    return replace(unit, metric=True)


def national(custom: Custom, name: str, uk: str, us: str, modern: str = "") -> Unit:
    if custom is Custom.US:
        return named(f"US {name}", us)
    return named(f"UK {name}", modern if modern and custom is Custom.MODERN else uk)


def varying(custom: Custom, unit: Unit, modern: str, old: str) -> Unit:
    size = {Custom.MODERN: modern, Custom.OLD: old}.get(custom)
    return named(unit.singular, size, unit.plural) if size else unit


def fluid_ounce(custom: Custom) -> Unit:
    return national(custom, "fluid ounce", "4.54609/160 l", "3.785411784/128 l")


def raised(length: Unit, word: str) -> Unit:
    require(length.kind == METRE.kind)
    kind, size = ("m2", length.size**2) if word == "square" else ("l", length.size**3 * 1000)
    names = f"{word} {length.singular}", f"{word} {length.plural}"
    return Unit(*names, kind, size, metric=length.metric)


def speed(length: Unit, time: Unit) -> Unit:
    require((length.kind, time.kind) == (METRE.kind, HOUR.kind))
    names = f"{length.singular} per {time.singular}", f"{length.plural} per {time.singular}"
    usual = {(MILE, HOUR): MPH, (KILOMETRE, HOUR): KMH}.get((length, time))
    return usual or Unit(*names, "m/h", length.size / time.size, metric=length.metric)


UK, US = Custom.UK, Custom.US
INCH, FOOT = named("inch", "0.0254 m", "inches"), named("foot", "0.3048 m", "feet")
MILE, MPH = named("mile", "1609.344 m"), symbol("mph", "1609.344 m/h")
OUNCE, POUND = named("ounce", "0.45359237/16 kg"), named("pound", "0.45359237 kg")
STONE = symbol("stone", "6.35029318 kg")
CENTIMETRE, METRE = metric(symbol("cm", "0.01 m")), metric(named("metre", "1 m"))
KILOMETRE, KMH = metric(symbol("km", "1000 m")), metric(symbol("km/h", "1000 m/h"))
GRAM, KILOGRAM = metric(symbol("g", "0.001 kg")), metric(symbol("kg", "1 kg"))
MILLILITRE, LITRE = metric(symbol("ml", "0.001 l")), metric(named("litre", "1 l"))
CUP, STICK = named("cup", "3.785411784/16 l"), named("stick", "3.785411784/32 l")
MINUTE, HOUR, DAY = named("minute", "1/60 h"), named("hour", "1 h"), named("day", "24 h")
SQUARE_KM, SQUARE_MILE = raised(KILOMETRE, "square"), raised(MILE, "square")
CELSIUS = Unit("°C", "°C", "K", zero=Fraction("273.15"), metric=True)
FAHRENHEIT = Unit("°F", "°F", "K", Fraction(5, 9), Fraction("459.67") * 5 / 9)
DEGREES, PERCENT = named("degree"), symbol("%")
MONEY = STERLING, DOLLAR, EURO = symbol("£"), symbol("$"), symbol("€")
#: Of each kind, the smaller first.
EVERYDAY_METRIC = (CENTIMETRE, METRE, KILOMETRE, GRAM, KILOGRAM, MILLILITRE, LITRE, KMH, CELSIUS)
#: What a bare number means after each, as in "five foot eleven".
MINOR = {FOOT: INCH, STONE: POUND, POUND: OUNCE, HOUR: MINUTE, METRE: CENTIMETRE}
#: The unit in which the other system gives the same thing.
COUNTERPARTS = {CENTIMETRE: INCH, METRE: FOOT, KILOMETRE: MILE, SQUARE_KM: SQUARE_MILE}
COUNTERPARTS |= {KILOGRAM: POUND, CELSIUS: FAHRENHEIT, KMH: MPH}
COUNTERPARTS |= {theirs: ours for ours, theirs in COUNTERPARTS.items()}
