"""The amounts in a claim, held against those in a sentence of evidence."""

from collections.abc import Iterator

from carl_kiosk.english.figures import Closeness, Figure, figures_in

#: As a ratio. This near, a figure that is not right is still mostly true.
_ALIKE_WITHIN = 1.1


def are_right(claim: str, shown: str) -> bool:
    """Whether each amount that can be compared is right as closely as it was spoken."""
    pairs = _paired(claim, shown)
    return all(Closeness.RIGHT in map(said.against, theirs) for said, theirs in pairs)


def are_alike(claim: str, shown: str) -> bool:
    ratios = [ratio for _, ratio in gaps(claim, shown)]
    return bool(ratios) and max(ratios) <= _ALIKE_WITHIN


def gaps(claim: str, shown: str) -> Iterator[tuple[Figure, float]]:
    """Each amount that was said, and its ratio to the nearest of its kind that was shown."""
    for said, theirs in _paired(claim, shown):
        ends = [end for each in theirs for end in (each.value, each.high)]
        pairs = (sorted((ours, end)) for ours in (said.value, said.high) for end in ends)
        if ratios := [float(high / low) for low, high in pairs if low > 0]:
            yield said, min(ratios)


def _paired(claim: str, shown: str) -> Iterator[tuple[Figure, list[Figure]]]:
    """Each amount that was said, with those of its kind that were shown, in its own unit."""
    known = _amounts(shown)
    for said in _amounts(claim):
        if theirs := list(filter(None, map(said.beside, known))):
            yield said, theirs


def _amounts(text: str) -> list[Figure]:
    """In a whole sentence, a bare number could be of anything."""
    return [each for each in figures_in(text) if isinstance(each, Figure) and not each.is_bare]
