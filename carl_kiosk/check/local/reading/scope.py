"""The questions that a stored text cannot answer, whatever it says."""

import re

from carl_kiosk.check.local.reading import terms
from carl_kiosk.english.questions import Question, Wanted

# Case matters: "the US" and "World War I" are not pronouns.
_PERSONAL = re.compile(
    r"\b(?:(?<!War )I(?= [a-z]|'[dlmv])|me|my|we|(?<!the )us|our|you|this|these|those"
    r"|(?:is|was|did|does|do|are|were) (?:that|his|her|their|its|he|she)|(?:is|was) it\?"
    r"|(?:is|was|did|are|were) they|(?<!get )here|[Mm]um|[Mm]om|[Dd]ad)(?!\w)"
    r"|\b(?:it|that|him|her|them)\?"
)
_ABOUT_NOW = re.compile(
    r"\b(?:now|nowadays|current(?:ly)?|today|tonight|tomorrow|yesterday|latest|newest|recent(?:ly)?"
    r"|still|next|so far|at the moment|reigning|ago|last (?:year|month|week|night|season|time)"
    r"|(?:the|was) last(?! (?:letter|name|book))|last (?:won|win)|record|[Ww]hat time|new season"
    r"|(?:year|day|date) is it)\b"
)
# These change, so they can be asked only of the past.
_CHANGING = re.compile(
    r"\b(?:president|prime minister|chancellor|king|queen|pope|monarch|mayor|governor|leader|ceo"
    r"|head of|manager|coach|captain of|champions?|owns?|owner|who runs|plays? for|married|wife"
    r"|husband|population|populous|inhabitants|people (?:live|speak|are)|costs?|price|worth|earn"
    r"|richest|how old(?! is the)|oldest (?:person|man|woman)|tallest (?:building|tower)"
    r"|best.selling|weather|moons\b.*(?:Jupiter|Saturn|Uranus|Neptune)|members?|employees"
    r"|(?:has|have) (?:\w+ ){0,4}(?:won|scored|sold)|(?:has|have) the most"
    r"|most (?:popular|expensive|visited|spoken|successful))\b|^Who (?:is|are) the",
    re.IGNORECASE,
)
_PRESENT = re.compile(r"\b(?:is|are|do|does|has|have|owns|runs|plays|live|speak)\b")
# Whoever was once one of these always will be.
_FOR_GOOD = re.compile(
    r"^Who is .*\b(?:god|goddess|gods|author|writer|father|founder|inventor|creator|patron|artist"
    r"|singer|actor|actress|voice|architect|composer|character|first|second|third|\w+(?<!nor)(?<!sou)th)\b"
)
# "How much is a pint?" asks a price, and "How many players are there?" asks about this game.
_AT_HAND = re.compile(
    r"How much (?:is|are|was|were) |How many \w+ are (?:there|left)\?"
    r"|What (?:is|was) (?:for|the) [a-z]+\?"
)
# Whoever has to ask for somebody's name means somebody whom no book knows.
_SOMEBODYS_NAME = re.compile(r"What (?:is|was) (?:\w+(?:'s)? name|the \w+ (?:called|\w+ing))\?")
_CONTEST = re.compile(r"^Wh(?!en|at year).*\b(?:won|win|hosted|host)\b")
_ONE_CONTEST = re.compile(r"\b(?:\d{4}|first|war|battle)\b", re.IGNORECASE)
# "Who wrote the letter?" is about a letter in this house. "Who invented the letter?" is not.
_THE_ONE_HERE = re.compile(r"\bthe [a-z]")
_THE_ONLY_ONE = re.compile(
    r" [A-Z]|\b(?:invent\w*|discover\w*|first|\w+est|sun|moon|earth|world|human|universe|god\w*"
    r"|body|(?:founder|father) of|(?:song|film|movie|novel|term) \w+)\b"
)
_FEW_KEYWORDS = 2


def is_timeless_and_public(question: Question) -> bool:
    text = question.text
    return not (
        _PERSONAL.search(text)
        or _ABOUT_NOW.search(text)
        or _AT_HAND.match(text)
        or _SOMEBODYS_NAME.match(text)
        or (_CHANGING.search(text) and _PRESENT.search(text) and not _FOR_GOOD.match(text))
        or (_CONTEST.search(text) and not _ONE_CONTEST.search(text))
        or (
            question.wanted in (Wanted.PERSON, Wanted.TIME, Wanted.PLACE)
            and len(terms.keywords(question)) <= _FEW_KEYWORDS
            and _THE_ONE_HERE.search(text)
            and not _THE_ONLY_ONE.search(text)
        )
    )
