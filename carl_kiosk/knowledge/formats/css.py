"""What a page's style sheets say of how its text is seen."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

Style = dict[str, str]
#: An element with its ancestors, which is what a selector is tried on.
Place = Any

_PROPERTIES = re.compile(
    r"display|visibility|opacity|color|font-(?:size|weight)|text-(?:decoration(?:-line)?|indent)"
    r"|vertical-align|position|left|top|clip|(?:max-)?height|overflow|mso-hide|white-space"
    r"|background(?:-color|-image)?|margin(?:-left)?"
)
#: The page is read as it comes, so what follows an element is not known.
_LOOKS_AHEAD = re.compile(r"last-|only-|-of-type|:has|:empty")
_ZERO = re.compile(r"0*\.?0+[a-z%]*")
_FAR_OFF = re.compile(r"-\d{3,}.*")
_WHITE = re.compile(r"white|#fff(?:fff)?|rgb\(255,? ?255,? ?255\)")
_SCREEN_PIXELS = 1280
_POINTS = {"in": 72, "cm": 28.3, "mm": 2.83, "pt": 1, "px": 0.75, "em": 12, "rem": 12}


class Sheets:
    def __init__(self, sheets: Iterable[str]) -> None:
        self._matcher = cssselect2.Matcher()
        self._is_empty = True
        for sheet in sheets:
            self._add(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True))

    def place(self, tag: str, attributes: Mapping[str, str], parent: Place, before: Place) -> Place:
        if self._is_empty:
            return None
        if before is not None:
            # Or every element that was ever read would be kept.
            before.previous = before._previous_siblings = None
        index = 0 if before is None else before.index + 1
        element = Element(tag, dict(attributes))
        return cssselect2.ElementWrapper(element, parent, index, before, in_html_document=True)

    def style(self, place: Place, inline: str) -> Style:
        matches = () if place is None else self._matcher.match(place)
        if not (matches or inline):
            return {}
        found = [each for *_, pseudo, rules in matches if not pseudo for each in rules]
        ranked = sorted([*found, *_inline(inline)], key=lambda each: each[2])
        return {name: value for name, value, _ in ranked}

    def _add(self, rules: Iterable[Any]) -> None:
        for rule in rules:
            if rule.type == "at-rule" and rule.content:
                name, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude)
                if name in ("layer", "supports") or (name == "media" and is_for_screen(condition)):
                    self._add(tinycss2.parse_rule_list(rule.content))
            elif rule.type == "qualified-rule" and (found := _declarations(rule.content)):
                for text in re.split(r",(?![^()]*\))", tinycss2.serialize(rule.prelude)):
                    for selector in _selectors(text):
                        self._matcher.add_selector(selector, found)
                        self._is_empty = False


def is_for_screen(media: str) -> bool:
    """Whether a media query holds on a computer's screen."""

    def holds(query: str) -> bool:
        for bound, size, unit in re.findall(r"(min|max)-width: *(\d+)[.\d]*(\w*)", query):
            if (int(size) * (16 if "em" in unit else 1) > _SCREEN_PIXELS) == (bound == "min"):
                return False
        rest = re.sub(r"\( *(?:min|max)-width:[^)]*\)", "", query)
        return set(rest.split()) <= {"only", "screen", "all", "and"}

    return any(map(holds, media.lower().split(",")))


def is_gone(style: Style) -> bool:
    """Whether it is hidden or struck out, with all that is in it."""
    is_placed = style.get("position") in ("absolute", "fixed")
    height = style.get("max-height") or style.get("height", "")
    return bool(
        style.get("display") == "none"
        or style.get("mso-hide") == "all"
        or "line-through" in style.get("text-decoration", "")
        or _ZERO.fullmatch(style.get("opacity", ""))
        or (style.get("overflow") == "hidden" and (_ZERO.fullmatch(height) or height == "1px"))
        or _FAR_OFF.fullmatch(style.get("text-indent", ""))
        or (is_placed and any(_FAR_OFF.fullmatch(style.get(side, "")) for side in ("left", "top")))
    )


def veils(style: Style, inherited: frozenset[str], *, has_ground: bool) -> frozenset[str]:
    """The properties that make its text invisible. An element inside may undo each."""
    hides = {
        "visibility": style.get("visibility") in ("hidden", "collapse"),
        "font-size": bool(_ZERO.fullmatch(style.get("font-size", ""))),
        "color": style.get("color") == "transparent"
        or (bool(_WHITE.fullmatch(style.get("color", ""))) and not has_ground),
    }
    return inherited.difference(style).union(name for name in hides if hides[name])


def has_ground(style: Style) -> bool:
    """Whether it has a background against which white would show."""
    grounds = (value for name, value in style.items() if name.startswith("background"))
    return any(x not in ("none", "transparent") and not _WHITE.fullmatch(x) for x in grounds)


def shift(style: Style) -> int:
    """1 if it is raised, and -1 if it is lowered."""
    align = style.get("vertical-align", "")
    is_lifted = style.get("position") == "relative" and style.get("top", "").startswith("-")
    is_small = "font-size" in style
    if align == "super" or (
        is_small and (is_lifted or re.match(r"top|text-top|[0.]*[1-9]", align))
    ):
        return 1
    return -1 if align == "sub" or (is_small and align.startswith("-")) else 0


def indent(style: Style) -> int:
    """Its left margin, in half ems."""
    return int(points(style.get("margin-left", "".join(style.get("margin", "").split()[3:4]))) / 6)


def points(length: str) -> float:
    found = re.fullmatch(r"(\d{0,4}\.?\d{1,9})([a-z]+)", length)
    return float(found[1]) * _POINTS.get(found[2], 0) if found else 0


def _selectors(text: str) -> list[Any]:
    try:
        return [] if _LOOKS_AHEAD.search(text) else list(cssselect2.compile_selector_list(text))
    except cssselect2.SelectorError:
        return []


@lru_cache(256)
def _inline(text: str) -> list[tuple[str, str, bool]]:
    return _declarations(text)


def _declarations(source: Any) -> list[tuple[str, str, bool]]:
    """Each one's name and value, and whether it is important."""
    return [
        (
            each.lower_name.removesuffix("-line"),
            tinycss2.serialize(each.value).strip().lower(),
            each.important,
        )
        for each in tinycss2.parse_blocks_contents(source)
        if each.type == "declaration" and _PROPERTIES.fullmatch(each.lower_name)
    ]
