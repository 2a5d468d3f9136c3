"""One sentence of a source: as the verifier reads it, and as a banner quotes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from carl_kiosk.check.retrieval import Hit
from carl_kiosk.core.facts import LONGEST_BANNER
from carl_kiosk.english.keywords import stems
from carl_kiosk.english.prose import capitalised
from carl_kiosk.knowledge.passage import sentences

_GLANCE_CHARS = 120
_LONGEST_PREMISE = 330
#: Deeper in an article, a pronoun may stand for anything.
_LEAD_PASSAGES = 3
#: What takes something back is never cut off, in brackets or after a comma.
_TAKING_BACK = r"\b(?:but|(?:al)?though|however|after|except|unless|not|never|wrong\w*|false\w*)\b"
_ASIDE = re.compile(rf" ?\((?![^()]*{_TAKING_BACK})[^()]*\)")
_FULL_NAME = re.compile(r"[A-Z]\w+ [A-Z]\w+")
_PRONOUN = re.compile(r"(?:It|He|She)(?= )|(Its|His|Her)(?= )")
_LEANS_BACK = re.compile(
    r"(?i)(?:(?![^,]* (?:is|are|was|were) [^,]*, (?:but|and)\b)[^,]{0,40}, )?"
    r"(?:it|its|he|his|she|her|they|their|this|these|those|that|however|but"
    r"|and|so|such|other|another|also|thus|then|later|there\w+|for example|in addition|instead"
    r"|both|here|meanwhile)\b"
)
_DEBRIS = re.compile(r"""[][{}<>|=]|\w\.:| {2}|:$|^[^"]*"[^"]*$|\([^)]*$|^[^(]*\)|\.\.""")
#: Where a sentence that is already whole goes on.
_AFTERTHOUGHT = re.compile(
    r"; |, (?:which|who|where|whose|while|whom|with|\w+ing)\b"
    r"|,? and (?=(?:it|he|she|they|is|was|are|were|has|had)\b)"
)
_INNER_STOP = re.compile(r'\.(?=["”]$)')
_ONE_OF_A_KIND = re.compile(" (?:is|was) an? ")
_DETAIL = re.compile(r" who |, and (?=the )")
_VERB = re.compile(r" (?:is|are|was|were|has|have|had) ")


@dataclass(frozen=True, slots=True)
class Excerpt:
    hit: Hit
    sentence: str
    #: The sentence before it, if the passage has one.
    before: str = ""

    @property
    def opens_article(self) -> bool:
        return not (self.hit.passage.position or self.before)

    @property
    def premise(self) -> str:
        """With what it leans on: its article's title, and the sentence before."""
        fits = len(self.before) + len(self.sentence) <= _LONGEST_PREMISE
        # A document's title is only its file's name.
        leans = self.hit.passage.is_own or not self._names_subject(self.sentence)
        before = f" {self.before}" if fits and leans else ""
        return f"{self.hit.heading}.{before.rstrip()} {self.sentence}"

    def quote(self, keeping: str = "") -> str | None:
        """It as a banner, with what it says of those words. None if it cannot stand alone."""
        needed = stems(keeping) & stems(self.sentence)
        bare = _without_asides(self.sentence)
        text = self._resolved(bare if needed <= stems(bare) else self.sentence).rstrip(". ")
        verb = _VERB.search(text)
        cuts = [cut.start() for cut in _AFTERTHOUGHT.finditer(text, verb.end())] if verb else []
        is_too_long = min([*cuts, len(text)]) >= LONGEST_BANNER
        if verb and is_too_long and _ONE_OF_A_KIND.match(text, verb.start()):
            # "A poet who..." is still a poet, as "the first poet who..." is not the first.
            cuts = [cut.start() for cut in _DETAIL.finditer(text, verb.end())]
        cuts = [cut for cut in cuts if not re.search(_TAKING_BACK, text[cut:])]
        quotes = [text[:end] for end in (*cuts, len(text)) if end < LONGEST_BANNER]
        quotes = [each for each in quotes if needed <= stems(each) and not _DEBRIS.search(each)]
        if not quotes or _LEANS_BACK.match(text) or not self.sentence.endswith((".", '"', "”")):
            return None
        brief = [each for each in quotes if len(each) <= _GLANCE_CHARS]
        return f"{capitalised(_INNER_STOP.sub('', (brief[-1:] or quotes)[0]))}."

    def _resolved(self, text: str) -> str:
        found = _PRONOUN.match(text)
        if not found or not self._means_subject(found[0]):
            return text
        # The article's own way to name it has any "the" or "a" that it needs.
        named = re.match(
            rf"(?i)(?:(?:an?|the) )?{re.escape(self.hit.subject)}\b", self.hit.passage.text
        )
        subject = named[0] if named else self.hit.subject
        return subject + ("'s" if found[1] else "") + text[found.end() :]

    def _means_subject(self, pronoun: str) -> bool:
        others = (
            x for x in _FULL_NAME.findall(self.before) if not stems(x) <= stems(self.hit.subject)
        )
        if not pronoun.startswith("It") and (
            any(others) or self.hit.subject != self.hit.passage.title
        ):
            return False
        goes_on = not self.before or _PRONOUN.match(self.before) or self._names_subject(self.before)
        return bool(goes_on) and self.hit.passage.position < _LEAD_PASSAGES

    def _names_subject(self, sentence: str) -> bool:
        return bool(stems(self.hit.subject) & stems(sentence))


def legible(sentence: str) -> str | None:
    """Without its asides, for a reader who has the sentence before. None if it is broken."""
    text = _without_asides(sentence)
    return text if text.endswith((".", '"', "”", "!", "?")) and not _DEBRIS.search(text) else None


def _without_asides(sentence: str) -> str:
    return _ASIDE.sub("", _ASIDE.sub("", sentence)).replace(" ,", ",")


def excerpts(hit: Hit) -> Iterator[Excerpt]:
    found = sentences(hit.passage.text)
    return (Excerpt(hit, *pair) for pair in zip(found, ["", *found], strict=False))
