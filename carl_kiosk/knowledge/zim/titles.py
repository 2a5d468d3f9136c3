"""From a name as it was heard to the articles that bear it."""

from collections.abc import Iterator

from carl_kiosk.english.prose import capitalised
from carl_kiosk.knowledge.likeness import likest
from carl_kiosk.knowledge.passage import name_key
from carl_kiosk.knowledge.zim.page import Page
from carl_kiosk.knowledge.zim.volume import Volume

_LONGEST_NAME = 100
_NAMESAKES = 3
_SUGGESTIONS = 12
_SMALL_WORDS = frozenset(
    """a an and at by da de for from in of on the to van von with""".split()  # noqa: SIM905
)

_MOST_PROBES = 8
_PER_PROBE = 30
_SHORTEST_PROBE = 3


def articles(volume: Volume, name: str, *, suggest: bool) -> list[tuple[Page, str | None]]:
    """The articles called `name`, each with the title by which it was reached, if that names it."""
    key = name_key(name)
    if not key or len(name) > _LONGEST_NAME:
        return []
    exact = next(filter(None, map(volume.titled, _spellings(name))), None)
    if exact is None:
        paths = volume.suggested(key, _SUGGESTIONS) if suggest else []
    elif (page := _page(volume, exact)) and page.senses:
        paths = list(page.senses)
    else:
        return list(_article(volume, exact))
    namesakes = [path for path in paths if name_key(volume.title_at(path) or "") == key]
    # A title with no "(film)" after it is the one that people mean.
    namesakes.sort(key=lambda path: "(" in path)
    return [found for path in namesakes[:_NAMESAKES] for found in _article(volume, path)]


def like(volume: Volume, name: str) -> list[str]:
    """Titles that `name` may be a mishearing of. One must share a word or a beginning with it."""
    key = name_key(name)
    if len(name) > _LONGEST_NAME:
        return []
    paths = {path for probe in _probes(key) for path in volume.suggested(probe, _PER_PROBE)}
    names = {title.partition(" (")[0] for path in paths if (title := volume.title_at(path))}
    return likest(name, {name_key(each): each for each in sorted(names, reverse=True)}.values())


def _spellings(name: str) -> list[str]:
    name = " ".join(name.encode(errors="replace").decode().replace("’", "'").split())
    bare = name[4:] if name.lower().startswith("the ") else name
    headline = " ".join(
        word if word in _SMALL_WORDS else capitalised(word) for word in bare.lower().split()
    )
    # "The Who" is not "Who", but "the moon" is "Moon".
    spellings = [name, bare] if name[0].isupper() else [bare]
    spellings += [bare.lower(), headline, f"The {headline}", bare.upper()]
    return list(dict.fromkeys(map(capitalised, spellings)))


def _page(volume: Volume, path: str) -> Page | None:
    target = volume.target(path)
    return volume.page(target) if target else None


def _article(volume: Volume, path: str) -> Iterator[tuple[Page, str | None]]:
    page, alias = _page(volume, path), volume.title_at(path)
    if page and page.forward:
        # A name that leads to one section is of something else: a character, say, and not the book.
        target, is_section = page.forward
        page, alias = _page(volume, target), None if is_section else alias
    if page and page.texts:
        yield page, alias


def _probes(key: str) -> list[str]:
    """What to ask the title index, which forgives only an unfinished last word."""
    words = key.split()
    probes = [key, "".join(words)]
    for kept in (4, 2):
        for place, word in enumerate(words):
            others = words[:place] + words[place + 1 :]
            probes.append(" ".join([*others, word[: kept if others else kept + 1]]))
    probes += [*sorted(words, key=len, reverse=True), "".join(words)[:4]]
    return [each for each in dict.fromkeys(probes) if len(each) >= _SHORTEST_PROBE][:_MOST_PROBES]
