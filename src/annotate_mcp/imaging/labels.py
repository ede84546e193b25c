"""Words on a plate, sized to fit and joined to what they are about."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging.colors import Color
from annotate_mcp.imaging.drawing import Canvas
from annotate_mcp.imaging.lettering import Lettering

_SMALLEST_SIZE = 9
_LINE_EMS = 22  # About 45 letters.


@dataclass(frozen=True)
class Label:
    lettering: Lettering
    padding: tuple[float, float]

    @property
    def size(self) -> tuple[float, float]:
        (across, down), lettering = self.padding, self.lettering
        return math.ceil(lettering.width + 2 * across), math.ceil(lettering.height + 2 * down)

    def draw(self, canvas: Canvas, box: Box, plate: Color, letters: Color) -> None:
        canvas.plate(box, plate, radius=self.padding[0] * 0.7)
        canvas.text(self.lettering, box.centre, letters)


def labels_for(
    text: str, size: float, area: Box, padding_ems: tuple[float, float] = (0.55, 0.25)
) -> Iterator[Label]:
    """At that size, then ever smaller ones for a picture that has no room for it."""
    while True:
        across, down = (ems * size for ems in padding_ems)
        most_width = min(_LINE_EMS * size, 0.9 * area.width - 2 * across)
        yield Label(Lettering.wrapped(text, size, most_width), (across, down))
        if size <= _SMALLEST_SIZE:
            return
        size = max(_SMALLEST_SIZE, size * 0.75)


def shortest_way(start: Box, end: Box) -> tuple[Point, Point]:
    """From the edge of one box to the edge of another, straight across where they face each other."""
    x = _facing(start.x, start.right, end.x, end.right)
    y = _facing(start.y, start.bottom, end.y, end.bottom)
    return Point(x=x[0], y=y[0]), Point(x=x[1], y=y[1])


def _facing(low: float, high: float, other_low: float, other_high: float) -> tuple[float, float]:
    if high <= other_low:
        return high, other_low
    if other_high <= low:
        return low, other_high
    middle = (max(low, other_low) + min(high, other_high)) / 2
    return middle, middle
