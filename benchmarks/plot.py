"""Precision against coverage, as SVG."""

from collections.abc import Iterator, Mapping

from carl_kiosk.check.local.confidence import CAUTIONS

#: For each confidence, the coverage and the precision.
Curve = Mapping[float, tuple[float, float]]

_COLOURS = ("#0072b2", "#d55e00", "#009e73")
_OPENING = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 385" font-size="13" '
    'font-family="sans-serif"><rect width="660" height="385" fill="white"/>'
)
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 620, 30, 330
_MOST_COVERAGE, _LEAST_PRECISION = 60, 50


def plot(curves: Mapping[str, Curve]) -> str:
    lines = (_curve(*each, colour) for each, colour in zip(curves.items(), _COLOURS, strict=False))
    return "\n".join([_OPENING, *_grid(), *(part for line in lines for part in line), "</svg>\n"])


def _at(coverage: float, precision: float) -> tuple[int, int]:
    across, down = 100 * coverage / _MOST_COVERAGE, 100 * (1 - precision) / (100 - _LEAST_PRECISION)
    return round(_LEFT + across * (_RIGHT - _LEFT)), round(_TOP + down * (_BOTTOM - _TOP))


def _grid() -> Iterator[str]:
    for percent in range(0, _MOST_COVERAGE + 1, 10):
        x, _ = _at(percent / 100, 1)
        yield f'<path d="M{x} {_TOP}V{_BOTTOM}" stroke="#ddd"/>'
        yield f'<text x="{x}" y="{_BOTTOM + 18}" text-anchor="middle">{percent}%</text>'
    for percent in range(_LEAST_PRECISION, 101, 10):
        _, y = _at(0, percent / 100)
        yield f'<path d="M{_LEFT} {y}H{_RIGHT}" stroke="#ddd"/>'
        yield f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{percent}%</text>'
    yield '<text x="10" y="16">Right, of the banners shown</text>'
    yield (
        f'<text x="{_LEFT}" y="{_BOTTOM + 42}">Right, of the banners wanted. '
        "From left to right, the dots are cautious, normal and eager.</text>"
    )


def _curve(name: str, curve: Curve, colour: str) -> Iterator[str]:
    points = " ".join("{},{}".format(*_at(*each)) for each in curve.values())
    yield f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
    for needed in CAUTIONS.values():
        yield '<circle cx="{}" cy="{}" r="4" fill="{}"/>'.format(*_at(*curve[needed]), colour)
    x, y = _at(*curve[min(curve)])
    yield f'<text x="{x + 9}" y="{y + 4}" fill="{colour}">{name}</text>'
