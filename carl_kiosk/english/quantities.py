"""The time frame and the quantity that a claim states. Both read text that is in digits."""

import re

from carl_kiosk.core.claims import Quantity
from carl_kiosk.english.dates import MONTHS

_MONTH = "|".join(MONTHS)
_YEAR = r"(?:1\d|20)\d\d(?:s|[-/]\d\d(?:\d\d)?)?"
_DATE = rf"(?:(?:\d\d?(?:st|nd|rd|th)? (?:of )?)?(?:{_MONTH})(?: \d\d?\b,?)?(?: {_YEAR})?|{_YEAR})"
_SPAN = r"(?:year|quarter|month|week|decade|century|term|parliament|winter|summer)s?"
_TIMEFRAME = re.compile(
    rf"\b(?:(?:between|from) {_DATE} (?:and|to) {_DATE}"
    rf"|(?:since|in|on|during|before|after|until|as of) (?:the )?{_DATE}"
    rf"|(?:(?:in|over|during|for|since) )?(?:the )?(?:last|past|this|next) (?:\d+ )?{_SPAN}"
    rf"|(?:in|over|within) (?:just )?(?:\d+|a) {_SPAN}|(?:\d+|a) {_SPAN} ago"
    r"|since \w+ (?:took office|came to power)|since the (?:pandemic|war|election)"
    r"|by 20[2-9]\d$|year[ -]to[ -]date|so far(?: this year)?|today|right now)\b",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    r"(?P<money>[$£€])?(?<![\w.-])(?P<figure>-?\d{1,18}(?:\.\d{1,9})?)(?:/(?P<part>[1-9]\d?)"
    r"| (?:in|out of) (?:every )?(?P<of>[1-9]\d{0,6}))?(?![\w/]|\.\d)"
    r"(?: ?(?P<percent>%|per ?cent\b)| (?:(?:new|more|fewer|extra) )?"
    r"(?P<unit>percentage points?|[a-z]{3,}))?",
)
_CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros"}
_NO_UNITS = re.compile(r"and|the|for|from|since|than|that|with|per|was|were|are|ha(?:s|ve|d)|last")
_MULTIPLES = {"doubled": 2, "tripled": 3, "trebled": 3, "quadrupled": 4, "halved": 0.5}
RISING = re.compile(
    r"\b(?:(?<!make )(?<!makes )(?<!made )up|r[io]sen?|ris(?:es|ing)|rais(?:ed?|es)|higher|more"
    r"|increas(?:ed?|es|ing)|gr[eo]w[ns]?|jumped|soared|climbed|surged|added|doubled|tripled"
    r"|trebled|quadrupled)\b(?! than \d)",
    re.IGNORECASE,
)
FALLING = re.compile(
    r"\b(?:down|f[ae]ll(?:en|s|ing)?|cuts?|drop(?:ped|s)?|de(?:creas|clin)(?:ed?|es|ing)"
    r"|lower(?:ed)?|reduced?|slashed|shr[au]nk|plunged|lost|fewer|less|halved)\b(?! than \d)",
    re.IGNORECASE,
)


def timeframe(text: str) -> str | None:
    """As it was said: "since 2019", "last year"."""
    found = _TIMEFRAME.search(text)
    return found[0] if found else None


def quantity(text: str) -> Quantity | None:
    """The first amount that is not part of a time frame."""
    text = _TIMEFRAME.sub(";", text)
    changes = {"increase": RISING.search(text), "decrease": FALLING.search(text)}
    said = sorted((found.start(), name) for name, found in changes.items() if found)
    direction = said[0][1] if said else None
    if amount := _AMOUNT.search(text):
        value = float(amount["figure"])
        if whole := amount["part"] or amount["of"]:
            return Quantity(round(100 * value / int(whole), 1), "percent", direction)
        return Quantity(int(value) if value.is_integer() else value, _unit(amount), direction)
    words = re.findall(r"\w+", text.lower())
    multiple = next(filter(None, map(_MULTIPLES.get, words)), None)
    return Quantity(multiple, "times", direction) if multiple else None


def without_figures(text: str) -> str:
    """The text with a semicolon for each time frame and each amount, though not its unit."""
    return _AMOUNT.sub(lambda amount: f"; {amount['unit'] or ''}", _TIMEFRAME.sub(";", text))


def _unit(amount: re.Match[str]) -> str | None:
    if amount["money"] or amount["percent"]:
        return _CURRENCIES.get(amount["money"], "percent")
    return None if _NO_UNITS.fullmatch(amount["unit"] or "and") else amount["unit"]
