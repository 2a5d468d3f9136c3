"""The units that people name, and their sizes, which Pint knows."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cache
from threading import Lock
from typing import Any

from carl_kiosk.english.grammar import Action, Rules, Unsure, always, same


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
    #: A Pint expression, which may begin with a factor. Empty for what Pint cannot convert.
    size: str = ""
    metric: bool = False

    @property
    def kind(self) -> str:
        """The same for any two units that convert."""
        return _measured(self.size)[0] if self.size else self.singular

    def convert(self, value: Fraction, target: "Unit") -> Fraction:
        if self == target:
            return value
        if self.kind != target.kind:
            raise Unsure
        _, step, zero = _measured(self.size)
        _, target_step, target_zero = _measured(target.size)
        return (value * step + zero - target_zero) / target_step


_PINT_LOCK = Lock()


@cache
def _registry() -> Any:
    # Pint is slow to load, and most sittings never convert a unit.
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)


@cache
def _measured(size: str) -> tuple[str, Fraction, Fraction]:
    """The base unit, how much of it one step is, and where zero lies."""
    factor, _, name = size.rpartition(" ")
    with _PINT_LOCK:
        zero, one = (
            _registry().Quantity(Fraction(count), name).to_base_units()
            for count in (0, factor or 1)
        )
        return repr(sorted(one.unit_items())), Fraction(one.m - zero.m), Fraction(zero.m)


def _plain(name: str, size: str = "") -> Unit:
    return Unit(name, f"{name}s", size or name.replace(" ", "_"))


def _metric(symbol: str, size: str = "") -> Unit:
    return Unit(symbol, symbol, size or symbol, metric=True)


def _long_metric(name: str, size: str) -> Unit:
    return Unit(name, f"{name}s", size, metric=True)


INCH, FOOT = Unit("inch", "inches", "inch"), Unit("foot", "feet", "foot")
OUNCE, POUND, STONE = _plain("ounce"), _plain("pound"), Unit("stone", "stone", "stone")
CENTIMETRE, METRE = _metric("cm"), _long_metric("metre", "m")
GRAM, KILOGRAM = _metric("g"), _metric("kg")
KILOMETRE, MILLILITRE, LITRE = _metric("km"), _metric("ml"), _long_metric("litre", "liter")
MINUTE, HOUR = _plain("minute"), _plain("hour")
MPH, KMH = Unit("mph", "mph", "mph"), _metric("km/h", "km/hour")
CELSIUS, FAHRENHEIT = _metric("°C", "degC"), Unit("°F", "°F", "degF")
DEGREES = Unit("degree", "degrees")
CUP, TABLESPOON, TEASPOON = _plain("cup"), _plain("tablespoon"), _plain("teaspoon")
STICK = _plain("stick", "1/2 cup")
PERCENT = Unit("%", "%")
STERLING, DOLLAR, EURO = (Unit(sign, sign) for sign in "£$€")
MONEY = (STERLING, DOLLAR, EURO)
#: Of each kind, the smaller first.
EVERYDAY_METRIC = (CENTIMETRE, METRE, KILOMETRE, GRAM, KILOGRAM, MILLILITRE, LITRE, KMH, CELSIUS)
#: What a bare number means after each, as in "five foot eleven".
MINOR = {FOOT: INCH, STONE: POUND, POUND: OUNCE, HOUR: MINUTE, METRE: CENTIMETRE}
_PAIRS = (
    (METRE, FOOT),
    (KILOMETRE, _plain("mile")),
    (KILOGRAM, POUND),
    (CENTIMETRE, INCH),
    (CELSIUS, FAHRENHEIT),
    (KMH, MPH),
)
#: The unit in which the other system gives the same thing.
COUNTERPARTS = dict(_PAIRS) | {imperial: metric for metric, imperial in _PAIRS}
_SIGNS = {"percent": PERCENT} | {money.singular: money for money in MONEY}
SAME_SCALE = ({DEGREES, CELSIUS}, {DEGREES, FAHRENHEIT})

# A name that ends in * may take an s.
_FIXED = {
    "millimetre* mm": _metric("mm"),
    "centimetre* cm": CENTIMETRE,
    "metre* m": METRE,
    "kilometre* km* k": KILOMETRE,
    "inch inches": INCH,
    "foot feet ft": FOOT,
    "yard* yd*": _plain("yard"),
    "mile* mi": _plain("mile"),
    "nautical_mile*": _plain("nautical mile"),
    "furlong*": _plain("furlong"),
    "fathom*": _plain("fathom"),
    "light_year*": _plain("light year"),
    "milligram* mg": _metric("mg"),
    "gram* gramme* g": GRAM,
    "kilogram* kilo* kg*": KILOGRAM,
    "tonne* metric_ton* metric_tonne*": _long_metric("tonne", "tonne"),
    "ounce* oz": OUNCE,
    "pound* lb*": POUND,
    "stone* st": STONE,
    "millilitre* ml* mil* cc": MILLILITRE,
    "centilitre* cl": _metric("cl"),
    "decilitre* dl": _metric("dl"),
    "litre* l": LITRE,
    "stick*": STICK,
    "acre*": _plain("acre", "43560 foot**2"),
    "hectare*": _long_metric("hectare", "hectare"),
    "millisecond*": _plain("millisecond"),
    "second* sec*": _plain("second"),
    "minute* min*": MINUTE,
    "hour* hr* h": HOUR,
    "day*": _plain("day"),
    "week*": _plain("week"),
    "fortnight*": _plain("fortnight"),
    "leap_year*": _plain("leap year", "366 day"),
    "mph": MPH,
    "kph kmh kmph": KMH,
    "knot*": _plain("knot"),
    "celsius centigrade c degree*_celsius degree*_centigrade degrees_c": CELSIUS,
    "fahrenheit f degree*_fahrenheit degrees_f": FAHRENHEIT,
    "kelvin* degrees_kelvin": _metric("K"),
    "degree*": DEGREES,
    "bit*": _plain("bit"),
    "byte*": _plain("byte"),
    "megabit*": _plain("megabit"),
    "gigabit*": _plain("gigabit"),
    "joule*": _long_metric("joule", "J"),
    "kilojoule* kj": _metric("kJ"),
    "kilocalorie* kcal": Unit("kcal", "kcal", "kcal"),
    "kilowatt_hour* kwh": _metric("kWh"),
    "watt*": _long_metric("watt", "W"),
    "kilowatt* kw": _metric("kW"),
    "horsepower hp": Unit("horsepower", "horsepower", "hp"),
    "bar*": _metric("bar"),
    "psi": Unit("psi", "psi", "psi"),
    "quid": STERLING,
    "dollar* buck*": DOLLAR,
    "euro*": EURO,
}
#: Name, size in the UK, size in the US.
_NATIONAL = {
    "pint*": ("pint", "imperial_pint", "pint"),
    "quart*": ("quart", "imperial_quart", "quart"),
    "gallon*": ("gallon", "imperial_gallon", "gallon"),
    "fluid_ounce* fl_oz": ("fluid ounce", "imperial_fluid_ounce", "fluid_ounce"),
    "ton*": ("ton", "long_ton", "short_ton"),
}
_NATIONS = {Custom.UK: "uk|british|imperial|english", Custom.US: "us|american"}
#: The usual unit, its modern size, its old size.
_VARYING = {
    "cup* us_cup* american_cup*": (CUP, "250 ml", "imperial_cup"),
    "tablespoon* tbsp": (TABLESPOON, "15 ml", "5/8 imperial_fluid_ounce"),
    "teaspoon* tsp": (TEASPOON, "5 ml", "5/24 imperial_fluid_ounce"),
    "month*": (_plain("month", "365/12 day"), "month", "30 day"),
    "year*": (_plain("year", "365 day"), "year", "365 day"),
    "decade*": (_plain("decade", "3650 day"), "10 year", "3650 day"),
    "century centuries": (Unit("century", "centuries", "36500 day"), "100 year", "36500 day"),
    "calorie*": (_plain("food calorie", "kcal"), "kcal", "cal"),
    "kilobyte* kb": (_plain("kilobyte"), "kB", "KiB"),
    "megabyte* mb meg*": (_plain("megabyte"), "MB", "MiB"),
    "gigabyte* gb gig*": (_plain("gigabyte"), "GB", "GiB"),
    "terabyte* tb": (_plain("terabyte"), "TB", "TiB"),
}


def _pattern(names: str) -> str:
    spellings = (name.replace("*", ending) for name in names.split() for ending in ("", "s"))
    return "|".join(dict.fromkeys(spellings))


def _national(names: str, custom: Custom) -> Unit:
    name, uk_size, us_size = _NATIONAL[names]
    if custom is Custom.US:
        return _plain(f"US {name}", us_size)
    # "Ton" and "tonne" sound alike.
    return _plain(f"UK {name}", "tonne" if (name, custom) == ("ton", Custom.MODERN) else uk_size)


def fluid_ounce(beside: Unit) -> Unit:
    """What "ounce" means next to this unit of volume."""
    return _national("fluid_ounce* fl_oz", Custom.UK if "imperial" in beside.size else Custom.US)


def _power(word: str, exponent: int) -> Action:
    def raised(unit: Unit) -> Unit:
        if unit.kind != METRE.kind:
            raise Unsure
        names = f"{word} {unit.singular}", f"{word} {unit.plural}"
        return Unit(*names, f"{unit.size}**{exponent}", unit.metric)

    return raised


_same: Action = same


def _speed(length: Unit, time: Unit) -> Unit:
    if (length.kind, time.kind) != (METRE.kind, HOUR.kind) or " " in time.size:
        raise Unsure
    names = f"{length.singular} per {time.singular}", f"{length.plural} per {time.singular}"
    size = f"{length.size}/{time.size}"
    return {"mile/hour": MPH, "km/hour": KMH}.get(size, Unit(*names, size, length.metric))


@cache
def unit_rules(custom: Custom) -> Rules:
    """The phrase `<unit>`, as this custom reads it."""
    units = {_pattern(names): unit for names, unit in _FIXED.items()}
    for names in _NATIONAL:
        units[_pattern(names)] = _national(names, custom)
        for nation, adjectives in _NATIONS.items():
            units[f"{adjectives} {_pattern(names)}"] = _national(names, nation)
    for names, (unit, modern, old) in _VARYING.items():
        size = {Custom.MODERN: modern, Custom.OLD: old}.get(custom, unit.size)
        units[_pattern(names)] = replace(unit, size=size)
    return {
        "simple-unit": {pattern: always(unit) for pattern, unit in units.items()},
        "any-unit": {
            "<unit>": _same,
            **{sign: always(unit) for sign, unit in _SIGNS.items()},
        },
        "unit": {
            "<simple-unit>": _same,
            "square|sq <simple-unit>": _power("square", 2),
            "<simple-unit> squared|²": _power("square", 2),
            "cubic <simple-unit>": _power("cubic", 3),
            "<simple-unit> per|an|a <simple-unit>": _speed,
        },
    }
