"""Between a model's coordinates and those from 0 to 1 that previews take."""

import cmath
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Literal

from annotate_mcp.errors import AnnotateError

type Shapes = Sequence[Sequence[float]]
"""Each is x, y, x, y…: a point, a box or a polygon."""

AxisOrder = Literal["xy", "yx"]

_WHOLE = (0, 0, 1, 1)


def normalize(
    shapes: Shapes, size: tuple[float, float], crop: Sequence[float] | None = None, order: AxisOrder = "xy"
) -> list[list[float]]:
    """From a frame of that size, which shows `crop` and has its pairs in that order, to the whole source."""
    left, top, right, bottom = crop or _WHOLE

    def convert(first: float, second: float) -> tuple[float, float]:
        x, y = (first, second) if order == "xy" else (second, first)
        return left + x / size[0] * (right - left), top + y / size[1] * (bottom - top)

    return _each_pair(shapes, convert)


def denormalize(
    shapes: Shapes, size: tuple[float, float], crop: Sequence[float] | None = None, order: AxisOrder = "xy"
) -> list[list[float]]:
    """The reverse of `normalize`."""
    left, top, right, bottom = crop or _WHOLE

    def convert(x: float, y: float) -> tuple[float, float]:
        x, y = (x - left) / (right - left) * size[0], (y - top) / (bottom - top) * size[1]
        return (x, y) if order == "xy" else (y, x)

    return _each_pair(shapes, convert)


def corners(boxes: Shapes, aspect_ratio: float = 1, *, radians: bool = False) -> list[list[float]]:
    """Each box is centre x and y, width, height and clockwise angle. Corners run clockwise from top left.

    `aspect_ratio` is the picture's width over its height, for boxes that run from 0 to 1.
    """
    if any(len(box) != 5 or min(box[2:4]) < 0 for box in boxes):
        raise AnnotateError("A rotated box is five numbers. Give [cx, cy, width, height, angle].")
    return [
        [
            number
            for across, down in ((-1, -1), (1, -1), (1, 1), (-1, 1))
            for reach in [complex(across * width * aspect_ratio, down * height) * turn / 2]
            for number in (x + reach.real / aspect_ratio, y + reach.imag)
        ]
        for x, y, width, height, angle in boxes
        for turn in [cmath.rect(1, angle if radians else math.radians(angle))]
    ]


def _each_pair(shapes: Shapes, convert: Callable[[float, float], tuple[float, float]]) -> list[list[float]]:
    if any(len(shape) % 2 for shape in shapes):
        raise AnnotateError("Coordinates come in pairs. Give each shape as [x, y, x, y, …].")
    return [
        [number for pair in itertools.batched(shape, 2, strict=True) for number in convert(*pair)]
        for shape in shapes
    ]
