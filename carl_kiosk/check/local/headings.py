"""A sentence in a document is only as true as its heading: "Things Grandpa made up".

No list knows every such heading. So Carl reads only under those that a regression on two models'
vectors finds plain (`training/headings.py`), and a banner from there still shows them.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from carl_kiosk.config.paths import ASSETS
from carl_kiosk.core.facts import LONGEST_BANNER
from carl_kiosk.english.faithful import negations
from carl_kiosk.english.keywords import overlap, stems
from carl_kiosk.knowledge.passage import Passage, sentences
from carl_kiosk.knowledge.semantic.index import Embedder

WEIGHTS = ASSETS / "headings.npz"
#: Doubt is about -1 for a plain heading, and 1 for one that denies. A title costs a whole
#: document, a heading that its text repeats names a subject, and a lead-in may forbid ("Members
#: must never"), so these need the stronger doubt.
DOUBTFUL, DENYING = -0.4, 0.0
#: For a file's name that is not written as a title is, such as "no-header-v2".
_DAMNING = 0.5
#: The entailer's vectors tell far more when it is asked the question.
_PROMPTS = (
    ("Here is a list of {}.", "The things in the list are false."),
    ('"{}"', "This is about false claims, myths or outdated information."),
)
#: A list's lead-in or a column's name, before a whole sentence.
_LABEL = re.compile(r"(?:^|(?<=[.;] ))([^:;.]+): (?=[A-Z][^\s:;]*(?: [^\s:;]+){3,}\.)")
#: Such as "Only joking!", after a sentence.
_REMARK = re.compile(r"(?<=[.!] )\(?\w[\w'’]*(?:,? [\w'’]+){0,2}(?:[.!]\)?|\))(?= |$)")


class Encodes(Protocol):
    def of_sentence(self, sentence: str, hypothesis: str) -> NDArray[np.float32]: ...


class Headings:
    """Any thread may use it."""

    def __init__(self, entailer: Callable[[], Encodes], embedder: Callable[[], Embedder]) -> None:
        """Neither model is loaded until there is a document to judge."""
        self._entailer, self._embedder = entailer, embedder
        self._doubt = lru_cache(1_000)(self._judged)

    def allow(self, passage: Passage) -> bool:
        if not passage.is_own:
            return True
        headings = (*passage.section.split(": "), *_LABEL.findall(passage.text))
        *leads, text = passage.text.split(": ") if _is_item(passage) else [passage.text]
        text = _LABEL.sub("", text)
        limits = {passage.title: DENYING if passage.title[:1].isupper() else _DAMNING}
        limits |= dict.fromkeys((*passage.aliases, *leads), DENYING)
        limits |= {x: DENYING if _is_within(x, text) else DOUBTFUL for x in headings}
        return all(self._doubt(heading) < limit for heading, limit in limits.items() if heading)

    def vector(self, heading: str) -> NDArray[np.float32]:
        read = [self._entailer().of_sentence(x.format(heading), asked) for x, asked in _PROMPTS]
        return np.concatenate([*read, self._embedder().query(heading)])

    def _judged(self, heading: str) -> float:
        with np.load(WEIGHTS) as head:
            return float(self.vector(heading) @ head["weight"] + head["bias"])


def framed(banner: str, passage: Passage) -> str | None:
    """With the headings above its sentence, and any remark after it. None if they do not fit."""
    if not passage.is_own:
        return banner
    parts = [part for each in passage.text.split("; ") for part in sentences(each)]
    source = max(parts, key=lambda part: overlap(banner, part))
    start = passage.text.find(source)
    labels = [found[1] for found in _LABEL.finditer(passage.text) if found.start() <= start]
    remark = _REMARK.search(passage.text, start, start + len(source) + 40)
    is_next = remark and remark.start() <= start + len(source) + 1 and remark[0] not in banner
    headings = (*passage.section.split(": "), *labels[-1:])
    telling = [each for each in headings if each and not _is_within(each, banner)]
    text = ": ".join([*telling, f"{banner} {remark[0]}" if remark and is_next else banner])
    return text if len(text) <= LONGEST_BANNER else None


def _is_item(passage: Passage) -> bool:
    """Whether it may be one of a list, after its lead-ins, and is no row of a table."""
    return passage.text.endswith(".") and "; " not in passage.text


def _is_within(heading: str, banner: str) -> bool:
    """Whether the banner already says all that it does."""
    is_said = stems(heading) and stems(heading) <= stems(banner)
    return bool(is_said) and negations(heading) <= negations(banner)
