"""From a sentence, however it was written down, to the plain words that the grammar reads."""

import re
from dataclasses import dataclass
from typing import Self

from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.precision import Hedge, hedge_in
from carl_kiosk.english.units import Custom

_MOST_CHARACTERS = 300
_MOST_WORDS = 40

_CONTRACTED_IS = r"(?<=[a-z])['’]s\b"
_RESPELLINGS = (
    (r"’|′", "'"),
    (r"[“”″]", '"'),
    (r"(\d) ?' ?(\d+)(?:\"|'')?", r"\1 feet \2 inches"),
    (r"\bis got\b|\b(?:has|have) got\b", "has"),
    (r"\b(new year|valentine|patrick) is\b", r"\1s"),
    (r"\b(what|that|it|there)s\b", r"\1 is"),
    (r"'d\b|'ll\b", " will"),
    (r"'re\b", " are"),
    (r"'", ""),
    (r"\bu\.([sk])\b\.?", r"u\1"),
    (r"\bper cent\b|%", " percent "),
    (r"(?<=[a-z])/(?=[a-z])", " per "),
    (r"(?<=[a-z])-(?=\w)|(?<=\d)-(?=[a-z])", " "),
    (r"(?<![\w.])\.(?=\d)", "0."),
    (r"(?<!\w)[-−]|(?<=\d)−", " minus "),
    # As Whisper writes a subtraction. Anywhere else, it could be a score or a range.
    (r"\b(what is \d+)-(?=\d+\W*$)", r"\1 minus "),
    (r"°", " degrees "),
    (r"(?<=met)er|(?<=\blit)er|(?<=[il]lit)er", "re"),
)
# A hyphen or colon between figures stays inside its word: a score or a time is no number.
_WORD = re.compile(r"\d+(?:[-.:/]\d+)*(?:(?:st|nd|rd|th|s)\b)?|[a-z]+|[^\s.,;:!?\"…—]")
_HEDGE = re.compile(
    r"\b(?:about|around|round(?= about| \d)|roughly|approximately|nearly|almost|or so|ish|odd"
    r"|(?:just|a bit|a little|slightly) (?:over|under|more than|less than)|more or less"
    r"|give or take|close to|near enough|(?:something )?like(?: that)?|basically|or thereabouts)\b"
)
_PADDING = re.compile(r"\b(?:um+|uh+|erm?|exactly|actually|precisely|just|only|please|again)\b")
_OPENING = re.compile(
    r"^(?:(?:so|well|oh|ok|okay|hey|carl|and|but|now|right|hang on|wait|sorry|hmm+|quick|then"
    r"|yes|yeah|no|nah|surely|maybe|probably|because|remind me|i wonder|you know|i mean"
    r"|i (?:think|reckon|believe|guess)|(?:im|i am) (?:pretty )?sure|(?:can|could) you|tell me"
    r"|(?:do you|does any(?:one|body)|any(?:one|body)) (?:know|remember)|any idea) )+"
)
_CLOSING = re.compile(
    r"(?: (?:then|right|carl|anyway|though|surely|yeah|i think|i reckon|you know|innit"
    r"|(?:isnt|wasnt|doesnt) it|(?:arent|isnt) (?:there|they)|in total|altogether))+$"
)
_PLACE = re.compile(r" in (?:the )?(?:uk|britain|england|us|usa|states|america)$")
_NATIONS = {
    Custom.UK: re.compile(r"\b(?:uk|british|britain|english|england|imperial)\b"),
    Custom.US: re.compile(r"\b(?:(?<!of )us|usa|states|american?)\b"),
}


@dataclass(frozen=True, slots=True)
class Speech:
    words: tuple[str, ...]
    hedge: Hedge = Hedge.NONE
    #: Whether a number came in two halves: "seventeen fifty" is 1750 or 17.50.
    paired: bool = False
    #: Whose pints and gallons, if the speaker named one country.
    nation: Custom | None = None

    @classmethod
    def of(cls, text: str) -> Self:
        """The words that matter. There are none if the text is too long to be a calculation."""
        if len(text) > _MOST_CHARACTERS:
            return cls(())
        spoken = text.lower()
        plain = to_digits(re.sub(_CONTRACTED_IS, " is", spoken))
        for pattern, spelling in _RESPELLINGS:
            plain = re.sub(pattern, spelling, plain)
        plain = " ".join(_WORD.findall(plain))
        hedge = hedge_in(" ".join(_HEDGE.findall(plain)))
        plain = " ".join(_PADDING.sub("", _HEDGE.sub("", plain)).split())
        named = [nation for nation, names in _NATIONS.items() if names.search(plain)]
        words = tuple(_PLACE.sub("", _CLOSING.sub("", _OPENING.sub("", plain))).split())
        paired = not re.search("hundred|thousand", spoken) and any(
            re.fullmatch(r"\d{4}", word) and word not in spoken.replace(",", "") for word in words
        )
        if len(words) > _MOST_WORDS:
            return cls(())
        return cls(words, hedge, paired, named[0] if len(named) == 1 else None)
