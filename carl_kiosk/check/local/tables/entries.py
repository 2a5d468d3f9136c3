"""The almanac's entries: for each, who has it, how it is compared, and the banner that tells it."""

from dataclasses import replace

from carl_kiosk.check.local.tables import amounts, comparisons
from carl_kiosk.check.local.tables.amounts import Amount
from carl_kiosk.check.local.tables.attributes import Attribute
from carl_kiosk.knowledge.almanac import Kind

# A state lacks most of a country's facts, but is listed so that "Georgia" stays in doubt.
_LANDS = (Kind.COUNTRY, Kind.STATE)
_REGIONS = (*_LANDS, Kind.CONTINENT, Kind.PLANET)
_WORLDS = (Kind.PLANET, Kind.DWARF_PLANET)

CAPITAL = Attribute(
    ["capital"], _LANDS, comparisons.same_city, "The capital{s} of {name} {is} {value}."
)
LARGEST_CITY = Attribute(
    ["largest_city"], _LANDS, comparisons.same_city, "The largest city in {name} is {value}."
)
CURRENCY = Attribute(
    ["currency"], _LANDS, comparisons.same_currency, "The currency of {name} is the {value}."
)
MONEY_IN_USE = replace(CURRENCY, compare=comparisons.same_money_in_use)
LANGUAGE = Attribute(
    ["official_language", "main_language"],
    _LANDS,
    comparisons.same_language,
    "The {relation}{s} of {name} {is} {value}.",
)
SPOKEN_LANGUAGE = replace(LANGUAGE, compare=comparisons.same_spoken_language)
POPULATION = Attribute(
    ["population"],
    _REGIONS,
    # Populations change, so only one that is out by half or double is corrected.
    Amount(amounts.PEOPLE, wrong_beyond=1.9),
    "The population of {name} is about {value}.",
    amounts.show_people,
)
AREA = Attribute(
    ["area_km2"],
    (*_LANDS, Kind.CONTINENT, Kind.OCEAN),
    Amount(amounts.SQUARE_KILOMETRES, wrong_beyond=1.5),
    "The area of {name} is about {value}.",
    amounts.show_area,
)
COAST = Attribute(
    ["coast_km"], _LANDS, comparisons.same_shore, "{name} {value}.", amounts.show_coast
)
FLAG = Attribute(["flag"], _LANDS, comparisons.unjudged, "The flag of {name} {value}.")
LENGTH = Attribute(
    ["length_km"],
    [Kind.RIVER],
    # A river is measured with or without its headwaters.
    Amount(amounts.KILOMETRES, wrong_beyond=1.8),
    "{name} is about {value} long.",
    amounts.show_distance,
)
SUMMIT = Attribute(
    ["summit"], _REGIONS, comparisons.same_mountain, "The highest point of {name} is {value}."
)
HEIGHT = Attribute(
    ["height_m"],
    [Kind.SUMMIT],
    Amount(amounts.METRES, wrong_beyond=1.12),
    "{name} is {value} high.",
    amounts.show_height,
)
SYMBOL = Attribute(
    ["symbol"],
    [Kind.ELEMENT],
    comparisons.same_symbol,
    "The chemical symbol for {name} is {value}.",
)
NUMBER = Attribute(
    ["number"], [Kind.ELEMENT], Amount({"|protons": 1}), "The atomic number of {name} is {value}."
)
MOONS = Attribute(
    ["moons"], _WORLDS, Amount({"|moons?": 1}), "{name} has {value}.", amounts.show_moons
)
KNOWN_MOONS = Attribute(
    ["known_moons"],
    _WORLDS,
    # More are found every few years, and most people learnt the count long ago.
    Amount({"|moons?": 1}, wrong_beyond=5),
    "{name} has {value}.",
    amounts.show_moons,
)
ORDER = Attribute(
    ["order"],
    [Kind.PLANET],
    Amount({"": 1}),
    "{name} is the {value} planet from the Sun.",
    amounts.show_ordinal,
)
LARGEST_MOON = Attribute(
    ["largest_moon"], _WORLDS, comparisons.unjudged, "The largest moon of {name} is {value}."
)
DIAMETER = Attribute(
    ["diameter_km"],
    _WORLDS,
    Amount(amounts.KILOMETRES, wrong_beyond=1.3),
    "{name} is about {value} across.",
    amounts.show_distance,
)
FROM_THE_SUN = Attribute(
    ["sun_km"],
    _WORLDS,
    Amount(amounts.KILOMETRES, wrong_beyond=1.4),
    "{name} is about {value} from the Sun, on average.",
    amounts.show_distance,
)
YEAR = Attribute(
    ["year_days"],
    _WORLDS,
    Amount(amounts.DAYS, wrong_beyond=1.25),
    "{name} orbits the Sun once in about {value}.",
    amounts.show_days,
)
DAY = Attribute(
    ["spin_hours"],
    _WORLDS,
    Amount(amounts.HOURS, wrong_beyond=1.25, rival="day_hours"),
    "{name} turns on its axis once in about {value}.",
    amounts.show_hours,
)
BORN = Attribute(["born"], [Kind.PERSON], amounts.same_year, "{name} was born in {value}.")
LIFE = Attribute(
    ["died"], [Kind.PERSON], comparisons.unjudged, "{name} lived {value}.", amounts.show_life
)
AGE_AT_DEATH = replace(LIFE, compare=amounts.same_age, show=amounts.show_age)
DIED = Attribute(["died"], [Kind.PERSON], amounts.same_year, "{name} died in {value}.")
