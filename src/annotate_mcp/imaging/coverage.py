"""Anti-aliased masks of lines and areas, in pixels."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from PIL import Image, ImageDraw

type XY = tuple[float, float]
type Patch = tuple[Image.Image, int, int]
"""A mask and its corner."""

# Pillow draws hard edges, so shapes are drawn this many times too large and averaged down.
_OVERSAMPLING = 4
# A line is drawn tile by tile, so that a large frame costs no more than its length.
_TILE = 128


def of_lines(paths: Sequence[Sequence[XY]], width: float, size: tuple[int, int]) -> Iterator[Patch]:
    """With round ends and joins. A path of one point is a dot."""
    reach = width / 2 + 1
    tiles: defaultdict[tuple[int, int], list[tuple[XY, XY]]] = defaultdict(list)
    for path in paths:
        for segment in itertools.pairwise([*path, *path] if len(path) == 1 else path):
            for row, part in _bands(segment, 1, reach, size[1]):
                for column, piece in _bands(part, 0, reach, size[0]):
                    tiles[column, row].append(piece)
    for (column, row), pieces in tiles.items():
        xs, ys = zip(*itertools.chain(*pieces), strict=True)
        (left, right), (top, bottom) = _span(xs, reach, column), _span(ys, reach, row)
        mask, pen = _blank(right - left, bottom - top)
        for piece in pieces:
            start, end = (_enlarged(point, left, top) for point in piece)
            _draw_segment(pen, start, end, max(0, width * _OVERSAMPLING - 1) / 2)
        yield mask.reduce(_OVERSAMPLING), left, top


def of_area(outline: Sequence[XY], size: tuple[int, int]) -> Iterator[Patch]:
    xs, ys = zip(*outline, strict=True)
    left, right = max(0, math.floor(min(xs))), min(size[0], math.ceil(max(xs)))
    last = min(size[1], math.ceil(max(ys))) if left < right else 0
    for top in range(max(0, math.floor(min(ys))), last, _TILE):
        mask, pen = _blank(right - left, min(_TILE, last - top))
        pen.polygon([_whole(*_enlarged(point, left, top)) for point in outline], fill=255)
        yield mask.reduce(_OVERSAMPLING), left, top


def _bands(
    segment: tuple[XY, XY], axis: int, reach: float, length: int
) -> Iterator[tuple[int, tuple[XY, XY]]]:
    """The rows or columns of tiles that a segment's ink touches, each with its part of the segment."""
    start, end = sorted(segment, key=lambda point: point[axis])
    low, high = start[axis], end[axis]

    def at(place: float) -> XY:
        share = (place - low) / (high - low)
        return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])

    for band in range(int(max(0, low - reach) // _TILE), int(min(length - 1, high + reach) // _TILE) + 1):
        near, far = band * _TILE - reach, (band + 1) * _TILE + reach
        yield band, (at(near) if low < near <= high else start, at(far) if low <= far < high else end)


def _span(places: Sequence[float], reach: float, band: int) -> tuple[int, int]:
    low = min((band + 1) * _TILE - 1, max(band * _TILE, math.floor(min(places) - reach)))
    return low, max(low + 1, min((band + 1) * _TILE, math.ceil(max(places) + reach)))


def _blank(width: int, height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    mask = Image.new("L", (width * _OVERSAMPLING, height * _OVERSAMPLING))
    return mask, ImageDraw.Draw(mask)


def _enlarged(point: XY, left: int, top: int) -> XY:
    """Pillow counts from the middle of a pixel."""
    return (point[0] - left) * _OVERSAMPLING - 0.5, (point[1] - top) * _OVERSAMPLING - 0.5


def _whole(x: float, y: float) -> XY:
    return math.floor(x + 0.5), math.floor(y + 0.5)


def _draw_segment(pen: ImageDraw.ImageDraw, start: XY, end: XY, radius: float) -> None:
    for x, y in (start, end):
        pen.ellipse([_whole(x - radius, y - radius), _whole(x + radius, y + radius)], fill=255)
    if length := math.dist(start, end):
        dx, dy = (start[1] - end[1]) * radius / length, (end[0] - start[0]) * radius / length
        corners = ((start, 1), (end, 1), (end, -1), (start, -1))
        pen.polygon([_whole(x + side * dx, y + side * dy) for (x, y), side in corners], fill=255)
