"""The installed fonts: which of them draws a letter. None is opened until a letter needs it."""

import logging
import mmap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import IO, cast

import pygame
import pygame.freetype
import regex
from fontTools import unicodedata as scripts

from carl_kiosk.core.caches import talk_cache

log = logging.getLogger(__name__)

_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts")
#: Best first. A medium weight holds up better than a regular one, light on dark and far away.
_MAIN = (
    *("Inter-Medium.otf", "Inter-Medium.ttf"),
    *("NotoSans-Medium.ttf", "NotoSans-Regular.ttf", "DejaVuSans.ttf"),
)
_CJK = "NotoSansCJK-Regular.ttc"
#: For what neither the main font nor the script's own has.
_SPARE = (
    *("NotoSans-Regular.ttf", "DejaVuSans.ttf", "NotoSansMath-Regular.ttf"),
    *("NotoSansSymbols-Regular.ttf", "NotoSansSymbols2-Regular.ttf", _CJK),
)
_CJK_SCRIPTS = ("Hani", "Hira", "Kana", "Hang", "Bopo")
#: The order of the regional forms within the CJK file.
JAPANESE, _KOREAN, _SIMPLIFIED, _TRADITIONAL = range(4)
#: Punctuation, digits and accents, which take the script of their neighbours.
_SHARED_SCRIPTS = ("Zyyy", "Zinh", "Zzzz")
#: Joiners and variation selectors need no glyph.
_UNSEEN = regex.compile(r"\p{Default_Ignorable_Code_Point}")
#: Each open size holds a file and its glyphs.
_OPEN_SIZES = 20


@dataclass(frozen=True, slots=True)
class Choice:
    path: Path
    #: Its ISO 15924 code, which the shaper needs.
    script: str


class Fonts:
    """A main font, and the others to fall back on. With no path, the best that is installed."""

    def __init__(self, main: Path | None) -> None:
        pygame.font.init()
        pygame.freetype.init()
        self._installed = {
            path.name.lower(): path for folder in _FOLDERS for path in Path(folder).rglob("*.?t?")
        }
        lent = Path(pygame.__file__).with_name(pygame.font.get_default_font())
        self.main = main or next(self._find(*_MAIN), lent)
        self.choose = talk_cache(4096)(self._choose)
        self._sized = lru_cache(_OPEN_SIZES)(_open)
        # Only this kind of font tells a glyph from the box that stands for a missing one.
        self._probe = lru_cache(_OPEN_SIZES)(lambda path: pygame.freetype.Font(path, 16))
        self._warn = cache(
            lambda script: log.warning("No font has a character of script %s", script)
        )

    def at(self, path: Path, size: int, region: int) -> pygame.Font:
        return self._sized(path, size, region if path.name == _CJK else 0)

    def _choose(self, cluster: str, script_before: str) -> tuple[str, Choice]:
        """What to draw for a letter and in which font. One that none has is marked, not dropped."""
        script = scripts.script(cluster[0])
        if script in _SHARED_SCRIPTS:
            script = script_before
        for path in self._candidates(cluster, script):
            if self._has(path, cluster):
                return cluster, Choice(path, script)
        self._warn(scripts.script(cluster[0]))
        mark = "\N{REPLACEMENT CHARACTER}"
        able = next((p for p in self._candidates(mark, script) if self._has(p, mark)), None)
        return (mark if able else "?"), Choice(able or self.main, script)

    def _candidates(self, cluster: str, script: str) -> Iterator[Path]:
        yield self.main
        for code in (script, *sorted(scripts.script_extension(cluster[0]))):
            name = scripts.script_name(code, "").replace(" ", "").replace("_", "")
            if code in _CJK_SCRIPTS:
                yield from self._find(_CJK)
            yield from self._find(f"NotoSans{name}-Regular.ttf", f"NotoSerif{name}-Regular.ttf")
        yield from self._find(*_SPARE)

    def _find(self, *names: str) -> Iterator[Path]:
        return filter(None, (self._installed.get(name.lower()) for name in names))

    def _has(self, path: Path, cluster: str) -> bool:
        try:
            return all(self._probe(path).get_metrics(_UNSEEN.sub("", cluster)))
        except (OSError, pygame.error):
            return False


def region_of(text: str) -> int:
    """Whose forms of the Chinese characters a text wants."""
    han = "".join(regex.findall(r"\p{Han}", text))
    if regex.search(r"[\p{Hiragana}\p{Katakana}]", text):
        return JAPANESE
    if regex.search(r"\p{Hangul}", text):
        return _KOREAN
    lacking = [han.encode(charset, "replace").count(b"?") for charset in ("gb2312", "big5")]
    return _TRADITIONAL if lacking[1] < lacking[0] else _SIMPLIFIED


def _open(path: Path, size: int, index: int) -> pygame.Font:
    if index == 0:
        return pygame.Font(path, size)
    # pygame opens only the first font of a collection, so a private view lists ours first.
    with path.open("rb") as file:
        view = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    view[12:16] = view[12 + 4 * index : 16 + 4 * index]
    return pygame.Font(cast(IO[bytes], view), size)
