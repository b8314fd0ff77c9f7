"""Dimensioned engineering sketches as SVG.

Geometry is given in mm with y up. Lettering, arrows and gaps are in pixels, so they keep their size.
"""

from cmath import phase, rect
from collections.abc import Iterable
from html import escape
from itertools import pairwise
from math import ceil, pi
from typing import TYPE_CHECKING

from .profile import Edge

if TYPE_CHECKING:
    from .feature import Sizes

INK, MUTED, ACCENT, PRIMARY_FILL, SECONDARY_FILL = "#16202c", "#5b6878", "#1f5fbf", "#eef1f5", "#dce8f9"
WIDTH, HEIGHT = 560, 340
THIN = f'fill="none" stroke="{MUTED}" stroke-width=".7"'
CENTRE_LINE = THIN + ' stroke-dasharray="14 3 2 3"'
LETTER, LINE_HEIGHT = 7.6, 14
ROOM_FOR_ARROWS = 22  # a shorter dimension has its arrows outside

Arrow = tuple[complex, complex]  # its tip, and the way that it points


class Sketch:
    """A drawing whose `extent` (the points that must be seen) is scaled to fit between the margins."""

    def __init__(self, title: str, size: Sizes, extent: Iterable[complex], margin: complex) -> None:
        low, high = _bounds(list(extent))
        room, span = complex(WIDTH, HEIGHT) - 2 * margin, high - low
        self.title, self._size, self._middle = title, size, (low + high) / 2
        self.scale = min(room.real / span.real, room.imag / span.imag)
        self._geometry: list[str] = []
        self._dimensions: list[str] = []
        self._labels: list[tuple[complex, complex]] = []  # centres and half sizes
        self._seen = [self._pixel(low), self._pixel(high), -WIDTH / 2, WIDTH / 2]

    def svg(self) -> str:
        low, high = _bounds(self._seen)
        box = f"{low.real:.0f} {low.imag - 16:.0f} {(high - low).real:.0f} {(high - low).imag + 32:.0f}"
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" role="img" color="{INK}" '
            f'aria-label="{escape(self.title)}" font-family="system-ui, sans-serif" font-size="12" '
            f'stroke-linejoin="round">{"".join(self._geometry + self._dimensions)}</svg>'
        )

    def material(self, *outlines: Iterable[complex], secondary: bool = False, cut: bool = False) -> None:
        """Filled outlines, hatched where they are cut. One that lies within another is a hole."""
        pixels = [[self._pixel(point) for point in outline] for outline in outlines]
        path = "".join(_path(outline) + "Z" for outline in pixels)
        fill, hatch = (SECONDARY_FILL, ACCENT) if secondary else (PRIMARY_FILL, MUTED)
        self._geometry.append(
            f'<path d="{path}" fill="{fill}" fill-rule="evenodd" stroke="{INK}" stroke-width="1.3"/>'
        )
        if cut:
            strokes = "".join(_path(line) for outline in pixels for line in _hatching(outline))
            self._geometry.append(f'<path d="{strokes}" stroke="{hatch}" stroke-width=".5" opacity=".55"/>')

    def line(self, *points: complex, style: str = THIN) -> None:
        self._geometry.append(f'<path d="{_path(map(self._pixel, points))}" {style}/>')

    def centre_line(self, start: complex, end: complex) -> None:
        overrun = rect(10 / self.scale, phase(end - start))
        self.line(start - overrun, end + overrun, style=CENTRE_LINE)

    def length(
        self, code: str, start: complex, end: complex, side: complex, gap: float = 26, form: str = "{}"
    ) -> None:
        """The distance between two points, across the unit direction `side`, and written on that side."""
        out = side.conjugate()
        a, b = self._pixel(start), self._pixel(end)
        level = max((a / out).real, (b / out).real) + gap
        p, q = (out * complex(level, (point / out).imag) for point in (a, b))
        along = rect(1, phase(q - p))
        way, overrun = (along, 0j) if abs(q - p) > ROOM_FOR_ARROWS else (-along, 14 * along)
        lines = [[a + 3 * out, p + 5 * out], [b + 3 * out, q + 5 * out], [p - overrun, q + overrun]]
        self._dimension(code, lines, [(p, -way), (q, way)], (p + q) / 2 + 4 * out, out, form)

    def leader(self, code: str, point: complex, towards: complex, reach: float, form: str) -> None:
        tip, out = self._pixel(point), rect(1, -phase(towards))
        knee, side = tip + reach * out, 1 if out.real >= 0 else -1
        self._dimension(code, [[tip, knee, knee + 10 * side]], [(tip, -out)], knee + 10 * side, side, form)

    def radius(self, code: str, point: complex, towards: complex, reach: float = 36) -> None:
        """`towards` is the arc's normal at the point."""
        self.leader(code, point, towards, reach, "R{}")

    def turn(self, code: str, angle: float, radius: float, leg: float) -> None:
        """An angle from the x axis, drawn at `radius`, to a line that begins at the radius `leg`."""
        arc = [self._pixel(rect(radius, angle * step / 48)) for step in range(49)]
        beyond = radius + 5 / self.scale
        legs = [[self._pixel(rect(each, end)) for each in (leg, beyond)] for end in (0, angle)]
        way = 1j if (angle > 0) == (abs(angle) * radius * self.scale > ROOM_FOR_ARROWS) else -1j
        arrows = [(arc[0], way), (arc[-1], -way * rect(1, -angle))]
        self._dimension(code, [arc, *legs], arrows, arc[24], rect(1, -angle / 2))

    def flanks(self, code: str, left: complex, half_angle: float) -> None:
        """The angle between flanks that mirror each other in the y axis, through a point on the left one."""
        edge = Edge(left, -left.conjugate(), 2 * half_angle)
        arc = [self._pixel(edge.at(step / 24)) for step in range(25)]
        arrows = [(arc[0], -rect(1, half_angle)), (arc[-1], rect(1, -half_angle))]
        self._dimension(code, [arc], arrows, arc[12] - 3j, -1j, behind=SECONDARY_FILL)

    def _pixel(self, point: complex) -> complex:
        return ((point - self._middle) * self.scale).conjugate()

    def _dimension(
        self,
        code: str,
        lines: list[list[complex]],
        arrows: list[Arrow],
        anchor: complex,
        out: complex,
        form: str = "{}",
        behind: str = "none",
    ) -> None:
        dimension = self._size.dimension(code)
        value = form.format(dimension.quantity(self._size[code]))
        half = complex(LETTER * max(len(value), 0.85 * len(dimension.name)) / 2 + 4, LINE_HEIGHT + 1)
        centre = anchor + out * (abs(out.real) * half.real + abs(out.imag) * half.imag)
        while any(_overlap(centre - other, half + size) for other, size in self._labels):
            centre += 4 * out
        self._labels.append((centre, half + 3))
        self._seen += [centre - half, centre + half, *(point for line in lines for point in line)]
        heads = "".join(_path([tip, tip - way * (8 + 2.2j), tip - way * (8 - 2.2j)]) for tip, way in arrows)
        x, y, corner = f"{centre.real:.1f}", centre.imag, centre - half
        self._dimensions.append(
            f'<g data-parameter="{escape(dimension.name)}" fill="currentColor" text-anchor="middle">'
            f"<title>{escape(dimension.meaning)}</title>"
            f'<rect x="{corner.real:.1f}" y="{corner.imag:.1f}" width="{2 * half.real:.1f}" '
            f'height="{2 * half.imag:.1f}" fill="{behind}" pointer-events="all"/>'
            f'<path d="{"".join(map(_path, lines))}" fill="none" stroke="currentColor" stroke-width=".7"/>'
            f'<path d="{heads}"/>'
            f'<text x="{x}" y="{y - 3:.1f}" font-size="10.5" opacity=".72">{escape(dimension.name)}</text>'
            f'<text x="{x}" y="{y + 11:.1f}" font-weight="600">{escape(value)}</text></g>'
        )


def _bounds(points: list[complex]) -> tuple[complex, complex]:
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def _overlap(distance: complex, reach: complex) -> bool:
    return abs(distance.real) < reach.real and abs(distance.imag) < reach.imag


def _path(points: Iterable[complex]) -> str:
    return "M" + " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _hatching(outline: list[complex], spacing: float = 6) -> Iterable[tuple[complex, complex]]:
    """Strokes at 45° inside an outline. An SVG pattern would need an id that is unique in the page."""
    tilt = rect(spacing, -pi / 4)
    points = [point / tilt for point in outline]
    crossings = sorted(
        (row, a.real + (b - a).real * (row - a.imag) / (b - a).imag)
        for a, b in pairwise([*points, points[0]])
        for row in range(ceil(min(a.imag, b.imag)), ceil(max(a.imag, b.imag)))
    )
    ends = [complex(x, row) * tilt for row, x in crossings]
    return zip(ends[::2], ends[1::2], strict=True)
