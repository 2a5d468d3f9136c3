"""Articles, and the passages into which they are cut for reading."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from carl_kiosk.core.facts import Outcome, Source, Verdict

#: A few sentences: the models' time grows with the length of what they read.
PASSAGE_CHARS = 450
#: Ends the headings with which a line of an article may open. No text that is read holds it.
SECTION_END = "\x1f"

# A full stop after an initial or a short title ("J. R. R.", "St. Louis") ends no sentence.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Zc]\.)(?<!\b(?:Mr|Ms|Dr|St|Mt|Jr|Sr|No|vs|ca|Co)\.)(?<!\b(?:Mrs|Inc|e\.g|i\.e)\.)"
    r"(?:(?<=[.!?])|(?<=[.!?][\"”]))\s+(?=[\"“]?[A-Z0-9À-Þ])"
    r"|(?<=\b[A-Z]\.) (?=The )"
    # Text taken from a web page often loses the space between paragraphs.
    r"|(?<=[a-z)]{2}\.)(?=[A-Z][a-z]+ )"
)


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    #: The title of its document, which is usually the name of its subject.
    title: str
    source: Source
    #: Other names of that subject.
    aliases: tuple[str, ...] = ()
    #: Its place in the document. The first, 0, says what the subject is.
    position: int = 0
    page: int | None = None
    #: The only persona that may use it, if there is one.
    persona: str | None = None
    #: Whether it is from one of the owner's documents, which alone know of this household.
    is_own: bool = field(default=False, compare=False)
    #: The headings that it stands under in such a document.
    section: str = ""

    @property
    def headed(self) -> str:
        """Its text, which may mean something else without those headings."""
        return f"{self.section}: {self.text}" if self.section else self.text

    def verdict(self, outcome: Outcome, text: str) -> Verdict:
        """One that rests on it."""
        return Verdict(outcome, text, (self.source,), passage=self.text, article=self.title)


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    #: Plain sentences. No passage spans a line break, so unrelated facts get a line each.
    text: str
    source: Source
    aliases: tuple[str, ...] = ()
    #: From 0 to 1. Of several namesakes, a speaker is taken to mean the most prominent.
    prominence: float = 0.5
    #: The page on which it starts, if it has pages. A form feed in the text starts the next.
    page: int | None = None
    persona: str | None = None
    #: Names such as a surname, which more often mean something else.
    lesser_aliases: tuple[str, ...] = ()
    #: The headings whose text was left out as untrue or void, for the owner to be told. Not stored.
    denials: tuple[str, ...] = field(default=(), compare=False)


def sentences(text: str) -> list[str]:
    return [
        sentence
        for line in text.splitlines()
        for sentence in _SENTENCE_END.split(" ".join(line.split()))
        if sentence
    ]


def cut(text: str) -> Iterator[str]:
    """The text in pieces of at most PASSAGE_CHARS, of whole sentences wherever they fit."""
    for line in text.splitlines():
        piece = ""
        for sentence in sentences(line):
            if piece and len(piece) + len(sentence) >= PASSAGE_CHARS:
                yield piece
                piece = ""
            if len(sentence) > PASSAGE_CHARS:
                yield from textwrap.wrap(sentence, PASSAGE_CHARS)
            else:
                piece = f"{piece} {sentence}".lstrip()
        if piece:
            yield piece


def name_key(name: str) -> str:
    """What all spellings of a name share: no case, accents, punctuation, "the" or "(planet)"."""
    bare = unicodedata.normalize("NFKD", name.partition(" (")[0].casefold())
    words = re.findall(r"[^\W_]+", "".join(c for c in bare if not unicodedata.combining(c)))
    return " ".join(words).removeprefix("the ")
