"""The many ways to say a thing, brought to the few that relations.py lists.

A paraphrase settles nothing: what comes of it must still fit a relation as a whole.
"""

import re

from carl_kiosk.check.local.tables import wording
from carl_kiosk.knowledge.almanac import Almanac, Kind

#: Banners give a size in both systems, whichever is asked for.
_SHOWN_UNITS = "(?:feet|miles|km|(?:kilo)?met(?:re|er)s)"
_WORDS = {
    r"^(?:roughly|approximately|about|around|just) (?=how |what |where )": "",
    r"(?: (?:technically|somewhere|in fact|by the way|at all|nowadays|today|roughly))+$": "",
    r"\b(?:technically|officially|in fact|currently|only) ": "",
    r"\bwhereabouts\b": "where",
    r"\btiniest\b": "smallest",
    r"\bneighbor": "neighbour",
    r"\bcolor": "colour",
    r"\b(f[au]rthe(?:st|r)) (?:away|out)\b": r"\1",
    r"\b(?:still )?(?:counts?|counted|classed|classified) as\b": "is",
    r"\b(?:is|are) (?:is|considered|still)\b": "is",
    r"(?<=\bis )(?:(?:over|down|up|out|somewhere|right) in|(?:a )?part of)\b": "in",
    r"\b(what|which) of (?:all )?the (\w+)s\b": r"\1 \2",
    r"(?<=est) of (?:all )?the (\w+)s\b": r" \1",
    r"\bin the (?:whole|entire) world\b|\bon the planet\b": "in the world",
    rf"^(how (?:high|tall|long|far|big|wide) .+) in {_SHOWN_UNITS}$": r"\1",
    r"^(what|which) is (?:it|that) (?=they|you|people)": r"\1 do ",
}
_PLACE = "(?P<value>country|continent|state)"
_USA = "(?:america|the (?:us|usa|united states))"
#: Phrasings, as `wording.matches` reads them, and what each comes to.
_SENTENCES = {
    "{s} is what (?P<value>element|planet)": "what {v} is {s}",
    f"{{s}} what {_PLACE} is (?:that|it) in": "what {v} is {s} in",
    f"(?:in )?what {_PLACE} (?:would|do|will|can) (?:you|i|we) find {{s}}(?: in)?": (
        "what {v} is {s} in"
    ),
    f"what {_PLACE} does {{s}} (?:belong to|lie in)": "what {v} is {s} in",
    "{s} (?:lies|sits) in {v}": "{s} is located in {v}",
    "{s} and {v} (?:share a (?:land )?border|border each other)": "{s} borders {v}",
    "what is the (?:name of the )?(?:money|currency) (?:they|you|people) use in {s}": (
        "what is the currency of {s}"
    ),
    "{v} is (?:spoken|the language(?: they speak)?) in {s}": "they speak {v} in {s}",
    "how far (?:away )?is (?:it to )?the sun(?: from (?:us|here))?": (
        "how far is earth from the sun"
    ),
    "(?!what ){s} is (?:the )?(?P<value>\\w+est (?:to|from) the sun)": "{s} is the planet {v}",
    "what is (?:the )?(?P<value>\\w+est (?:to|from) the sun)": "what planet is {v}",
    "(?:what|who) is the (?P<value>\\w+er) (?:country|planet|ocean|river|mountain|one) {s}": (
        "what is {v} {s}"
    ),
    f"{_USA} (?:has|is made up of) {{v}} states": "there are {v} states in america",
    "there (?:are|is) {v} (?:us|american) states": "there are {v} states in america",
    f"how many (?:(?:us|american) states are there|states does {_USA} has)": (
        "how many states are there in america"
    ),
    "(?:the|our) solar system has {v} planets": "there are {v} planets in the solar system",
}
#: Phrasings in which {s} is an adjective for a region, or a word for its people.
_NATIONAL = {
    "(?P<before>.*)the {s} (?P<value>capital(?: city)?|currency|flag|population)(?P<after>.*)": (
        "{before}the {v} of {s}{after}"
    ),
    "what {s} country is the (?P<value>\\w+est|most populous)": "what is the {v} country in {s}",
    "what is the (?P<value>\\w+est|most populous) {s} (?P<after>country|city|mountain)": (
        "what is the {v} {after} in {s}"
    ),
    "{v} is an? {s} (?P<after>city|town|country|mountain)": "{v} is a {after} in {s}",
    "(?P<before>what (?:languages? )?do) (?:the )?{s}(?: people)? speak": (
        "{before} they speak in {s}"
    ),
    "(?:the )?{s}(?: people)? speak {v}": "they speak {v} in {s}",
}
_CONTINENTAL = {
    "african": "africa",
    "asian": "asia",
    "european": "europe",
    "north american": "north america",
    "south american": "south america",
}


def readings(almanac: Almanac, text: str) -> list[str]:
    """The text, then its paraphrase if it has one."""
    plain = text
    for words, others in _WORDS.items():
        plain = re.sub(words, others, plain)
    for phrasing, meaning in _SENTENCES.items():
        for match in wording.matches([phrasing], plain):
            plain = _filled(meaning, match, match.groupdict().get("subject"))
    for phrasing, meaning in _NATIONAL.items():
        for match in wording.matches([phrasing], plain):
            if region := _region(almanac, match["subject"]):
                plain = _filled(meaning, match, region)
    return list(dict.fromkeys([text, plain]))


def _filled(meaning: str, match: re.Match[str], subject: str | None) -> str:
    parts = match.groupdict()
    return meaning.format(s=subject, v=parts.get("value"), **parts)


def _region(almanac: Almanac, adjective: str) -> str | None:
    forms = {adjective, adjective.removesuffix("s")}
    lands = [
        land.name
        for land in almanac.every(Kind.COUNTRY)
        if "sovereign" in land.facts and forms & {word.lower() for word in land.all("demonym")}
    ]
    return wording.plain(lands[0]) if len(lands) == 1 else _CONTINENTAL.get(adjective)
