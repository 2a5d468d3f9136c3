"""The amounts in a claim, held against those in a sentence of evidence."""

from collections.abc import Iterator

from carl_kiosk.check.local.repair.quantities import YEAR, Figure, find_figures

#: As a ratio. This near, a figure that is not right is still mostly true.
_ALIKE_WITHIN = 1.1


def are_right(claim: str, shown: str) -> bool:
    """Whether each amount that can be compared is right as closely as it was spoken."""
    return all(any(map(said.is_right_by, theirs)) for said, theirs in _paired(claim, shown))


def are_alike(claim: str, shown: str) -> bool:
    ratios = [ratio for _, ratio in gaps(claim, shown)]
    return bool(ratios) and max(ratios) <= _ALIKE_WITHIN


def gaps(claim: str, shown: str) -> Iterator[tuple[Figure, float]]:
    """Each amount that was said, and its ratio to the nearest of its kind that was shown."""
    for said, theirs in _paired(claim, shown):
        pairs = (
            sorted((ours * said.size, value * each.size))
            for each in theirs
            for value in each.written
            for ours in said.written
        )
        if ratios := [high / low for low, high in pairs if low > 0]:
            yield said, min(ratios)


def _paired(claim: str, shown: str) -> Iterator[tuple[Figure, list[Figure]]]:
    known = [figure for _, _, figure in find_figures(shown) if figure.of != YEAR]
    for _, _, said in find_figures(claim):
        if theirs := [each for each in known if each.of == said.of]:
            yield said, theirs
