"""What Carl answers from: starter knowledge, the owner's library, ZIM files and online sources."""

from dataclasses import dataclass
from typing import Protocol

from carl_kiosk.knowledge.passage import Passage


@dataclass(frozen=True, slots=True)
class Query:
    #: Names that may be the title or an alias of the article to read, the likeliest first.
    subjects: tuple[str, ...]
    #: Single words that a useful passage would hold.
    keywords: tuple[str, ...]
    #: The whole question or claim. A mere look-up of a name has none, and stays on the device.
    text: str = ""


class Evidence(Protocol):
    def search(self, query: Query) -> list[Passage]:
        """A few dozen passages at most: from articles on the subjects, then by keyword alone.

        Of namesakes, the most prominent comes first. Any thread may call this.
        Raises Fault if the source is not working.
        """
