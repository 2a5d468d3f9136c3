"""A sentence in a document is only as true as its heading: "Things Grandpa made up".

No list or model knows every such heading. So Carl reads only under one that seems plain to two
models together, and a banner from there still shows it.
"""

import re
import tomllib
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from carl_kiosk.check.local.prose.answers import Infers
from carl_kiosk.config.paths import ASSETS
from carl_kiosk.core.facts import LONGEST_BANNER
from carl_kiosk.english.faithful import negations
from carl_kiosk.english.keywords import overlap, stems
from carl_kiosk.knowledge.passage import Passage, sentences
from carl_kiosk.knowledge.semantic.index import Embedder

_Array = NDArray[np.floating]

#: Doubt is about -1.3 for a plain heading, and 0.2 for one that denies. A title costs a whole
#: document, a heading that its text repeats names a subject, and a lead-in may forbid ("Members
#: must never"), so these need the stronger doubt.
_DOUBTFUL, _DENYING = -0.75, 0.0
#: What the entailer's log-odds count for, beside the likeness to the examples.
_ENTAILER_WEIGHT = 0.1
_RIDGE = 0.1
#: A list's lead-in or a column's name, before a whole sentence.
_LABEL = re.compile(r"(?:^|(?<=[.;] ))([^:;.]+): (?=[A-Z][^\s:;]*(?: [^\s:;]+){3,}\.)")
#: Such as "Only joking!", after a sentence.
_REMARK = re.compile(r"(?<=[.!] )\(?\w[\w'’]*(?:,? [\w'’]+){0,2}(?:[.!]\)?|\))(?= |$)")


class Headings:
    """Any thread may use it."""

    def __init__(self, entailer: Callable[[], Infers], embedder: Callable[[], Embedder]) -> None:
        """Neither model is loaded until there is a document to judge."""
        self._entailer, self._embedder = entailer, embedder
        self._doubt = lru_cache(1_000)(self._judged)

    def allow(self, passage: Passage) -> bool:
        if not passage.is_own:
            return True
        headings = (*passage.section.split(": "), *_LABEL.findall(passage.text))
        *leads, text = passage.text.split(": ") if _is_item(passage) else [passage.text]
        text = _LABEL.sub("", text)
        limits = dict.fromkeys((*passage.aliases[:1], *leads), _DENYING)
        limits |= {x: _DENYING if _is_within(x, text) else _DOUBTFUL for x in headings if x}
        return all(self._doubt(heading) < limit for heading, limit in limits.items())

    def _judged(self, heading: str) -> float:
        """The entailer understands a sentence, and the examples catch an idiom."""
        premise = f'The next section is headed "{heading}".'
        inference = self._entailer().infer(premise, "The section lists things that are untrue.")
        examples, weights = self._examples
        likeness = float(_kernel(examples @ self._embedder().query(heading)) @ weights)
        return likeness + _ENTAILER_WEIGHT * inference.entails

    @cached_property
    def _examples(self) -> tuple[_Array, _Array]:
        """Their vectors, and their weights by kernel ridge regression: 1 denies, -1 is plain."""
        examples = tomllib.loads((ASSETS / "headings.toml").read_text(encoding="utf-8"))
        denying, plain = examples["denying"], examples["plain"]
        vectors = self._embedder().passages(denying + plain)
        labels = np.repeat([1, -1], [len(denying), len(plain)])
        spread = _kernel(vectors @ vectors.T) + _RIDGE * np.eye(len(labels))
        return vectors, np.linalg.solve(spread, labels)


def _kernel(cosines: _Array) -> _Array:
    """Gaussian, since no straight line puts an idiom such as "Tall stories" on its own side."""
    return np.exp(2 * (cosines - 1))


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
