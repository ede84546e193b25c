"""Draws grids, boxes, keypoints and polygons on a preview."""

import itertools
from functools import reduce
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw

from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging.colors import Color, color_from_text, parse_color
from annotate_mcp.imaging.drawing import Canvas, tint
from annotate_mcp.imaging.framing import Framing
from annotate_mcp.imaging.labels import labels_for, shortest_way
from annotate_mcp.imaging.overlays import Grid, Keypoint, LabelledBox, Polygon
from annotate_mcp.imaging.picture import Picture, opaque
from annotate_mcp.imaging.placing import Layout

type Overlay = LabelledBox | Keypoint | Polygon

FONT_SIZE = 11
_LINE_WIDTH = 2
_DOT = 3
_LIGHT = 150
_PADDING_EMS = (0.3, 0.02)
_MOST_MISSES = 20  # After so many labels found no room, the picture is full.


def draw_grid(image: Image.Image, grid: Grid, framing: Framing) -> tuple[float, float]:
    """Returns a cell's size, from 0 to 1 of the whole source."""
    width, height = image.size
    across = grid.cell_width or grid.cell_height or width / grid.columns
    down = grid.cell_height or grid.cell_width or height / grid.rows
    color, lines = parse_color(grid.color or "white"), Image.new("L", image.size)
    pen, strength = ImageDraw.Draw(lines), round(color.alpha * grid.opacity)

    def starts(step: float, length: int) -> list[int]:
        places = itertools.takewhile(lambda place: place < length - 0.5, itertools.count(step, step))
        return [round(place) - grid.line_width // 2 for place in places]

    for x in starts(across, width):
        pen.rectangle((x, 0, x + grid.line_width - 1, height), strength)
    for y in starts(down, height):
        pen.rectangle((0, y, width, y + grid.line_width - 1), strength)
    if not grid.color:
        # White lines would not show on what is light.
        is_light = opaque(image).convert("L").point(lambda level: 255 * (level > _LIGHT))
        tint(image, Color(0, 0, 0), ImageChops.darker(lines, is_light))
        lines = ImageChops.subtract(lines, is_light)
    tint(image, color, lines)
    left, top, right, bottom = framing.crop
    return across / width * (right - left), down / height * (bottom - top)


class _Wanted(NamedTuple):
    words: str
    color: Color
    target: Box
    goes_on_it: bool = False


class Overlayer:
    """Draws the shapes as they come, and their labels at the end, where there is room."""

    def __init__(self, image: Image.Image, framing: Framing) -> None:
        self.canvas = Canvas(Picture.whole(image), rim_width=0)
        self._framing = framing
        self._layout = Layout(self.canvas.area, margin=0.5)
        self._labels: list[_Wanted] = []
        self._numbers: list[_Wanted] = []

    def draw(self, shape: Overlay) -> None:
        color = _color_of(shape)
        match shape:
            case LabelledBox():
                start, end = self._points(shape.bbox)
                bounds = Box.between(*map(round, (start.x, start.y, end.x, end.y)))
                # A side on the picture's edge stays in view, and one that is cropped away does not.
                reach = self.canvas.area.joined(bounds)
                self.canvas.frame(bounds.grown(1, 1).overlap(reach), color, _LINE_WIDTH)
            case Keypoint():
                bounds = self._dot(self._points(shape.point)[0], color)
            case Polygon():
                points = self._points(shape.points)
                self.canvas.bare_lines([[*points, points[0]]], color, _LINE_WIDTH)
                for number, point in enumerate(points, 1):
                    self._numbers.append(_Wanted(str(number), color, self._dot(point, color)))
                bounds = reduce(Box.joined, map(Box.at, points))
        self._layout.spare(bounds)
        if shape.label.strip():
            self._labels.append(_Wanted(shape.label, color, bounds))

    def name_area(self, name: str, color: Color, middle: Point) -> None:
        self._labels.append(_Wanted(name, color, Box.at(middle), goes_on_it=True))

    def finish(self) -> int:
        """Returns how many labels found no room."""
        wanted = [each for each in (*self._labels, *self._numbers) if self._shows(each.target)]
        placed, misses = [], 0
        for each in wanted:
            if misses == _MOST_MISSES:
                break
            label = next(labels_for(each.words, FONT_SIZE, self.canvas.area, _PADDING_EMS))
            if spot := self._place(each, label.size):
                placed.append((label, spot, each.color.with_opacity(1)))
            else:
                misses += 1
        for label, spot, color in placed:
            label.draw(self.canvas, spot, color, color.opposite)
        return len(wanted) - len(placed)

    def _place(self, wanted: _Wanted, size: tuple[float, float]) -> Box | None:
        target = wanted.target.overlap(self.canvas.area)
        if wanted.goes_on_it and (box := self._layout.exactly(target.grown(size[0] / 2, size[1] / 2))):
            return box
        spot = self._layout.beside(target, size, 1.5, ("above", "below", "right", "left"))
        if spot and spot.is_apart:
            self.canvas.bare_lines([shortest_way(spot.box, target)], wanted.color, 1)
        return spot.box if spot else None

    def _shows(self, box: Box) -> bool:
        area = self.canvas.area
        return box.right >= 0 and box.bottom >= 0 and box.x <= area.width and box.y <= area.height

    def _dot(self, point: Point, color: Color) -> Box:
        centre = Point(x=point.x // 1 + 0.5, y=point.y // 1 + 0.5)
        self.canvas.bare_lines([[centre]], color.opposite.with_opacity(0.8), _DOT + 2)
        self.canvas.bare_lines([[centre]], color, _DOT)
        return Box.at(centre).grown(_DOT / 2 + 1, _DOT / 2 + 1)

    def _points(self, coordinates: list[float]) -> list[Point]:
        return [self._framing.point(x, y) for x, y in itertools.batched(coordinates, 2, strict=True)]


def _color_of(shape: Overlay) -> Color:
    if shape.color:
        return parse_color(shape.color)
    return color_from_text(shape.label) if shape.label else parse_color("red")
