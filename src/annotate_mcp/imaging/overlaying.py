"""Draws grids, boxes, keypoints and polygons on a preview."""

import itertools
from functools import reduce

from PIL import Image, ImageDraw

from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging.colors import Color, color_from_text, parse_color
from annotate_mcp.imaging.drawing import Canvas, tint
from annotate_mcp.imaging.framing import Framing
from annotate_mcp.imaging.labels import labels_for, shortest_way
from annotate_mcp.imaging.overlays import Grid, Keypoint, LabelledBox, Polygon
from annotate_mcp.imaging.picture import Picture
from annotate_mcp.imaging.placing import Layout

FONT_SIZE = 11
_LINE_WIDTH = 2
_DOT = 3
_PADDING_EMS = (0.3, 0.02)
_MOST_MISSES = 20  # After so many labels found no room, the picture is full.


def draw_grid(image: Image.Image, grid: Grid) -> tuple[float, float]:
    """Returns the size of a cell in pixels."""
    width, height = image.size
    across = grid.cell_width or grid.cell_height or width / grid.columns
    down = grid.cell_height or grid.cell_width or height / grid.rows
    color, lines = parse_color(grid.color), Image.new("L", image.size)
    pen, strength = ImageDraw.Draw(lines), round(color.alpha * grid.opacity)

    def starts(step: float, length: int) -> list[int]:
        places = itertools.takewhile(lambda place: place < length - 0.5, itertools.count(step, step))
        return [round(place) - grid.line_width // 2 for place in places]

    for x in starts(across, width):
        pen.rectangle((x, 0, x + grid.line_width - 1, height), strength)
    for y in starts(down, height):
        pen.rectangle((0, y, width, y + grid.line_width - 1), strength)
    tint(image, color, lines)
    return across, down


class Overlayer:
    """Draws the shapes as they come, and their labels at the end, where there is room."""

    def __init__(self, image: Image.Image, framing: Framing) -> None:
        self.canvas = Canvas(Picture.whole(image), rim_width=0)
        self._framing = framing
        self._layout = Layout(self.canvas.area, margin=0.5)
        self._labels: list[tuple[str, Color, Box]] = []
        self._numbers: list[tuple[str, Color, Box]] = []

    def box(self, box: LabelledBox) -> None:
        left, top, right, bottom = (
            round(edge) for point in self._points(box.bbox) for edge in (point.x, point.y)
        )
        bounds = Box.between(left, top, right, bottom)
        self.canvas.outline(bounds, _color_of(box), _LINE_WIDTH)
        self.label(box.label, _color_of(box), bounds)

    def keypoint(self, keypoint: Keypoint) -> None:
        [point] = self._points(keypoint.point)
        self.label(keypoint.label, _color_of(keypoint), self._dot(point, _color_of(keypoint)))

    def polygon(self, polygon: Polygon) -> None:
        points, color = self._points(polygon.points), _color_of(polygon)
        self.canvas.bare_lines([[*points, points[0]]], color, _LINE_WIDTH)
        self._numbers += [
            (str(number), color, self._dot(point, color)) for number, point in enumerate(points, 1)
        ]
        self.label(polygon.label, color, reduce(Box.joined, map(Box.at, points)))

    def label(self, words: str, color: Color, target: Box) -> None:
        if self._shows(target):
            self._layout.spare(target)
            if words.strip():
                self._labels.append((words, color, target.overlap(self.canvas.area)))

    def finish(self) -> int:
        """Returns how many labels found no room."""
        wanted = [*(each for each in self._numbers if self._shows(each[2])), *self._labels]
        placed, misses = [], 0
        for words, color, target in wanted:
            if misses == _MOST_MISSES:
                break
            label = next(labels_for(words, FONT_SIZE, self.canvas.area, _PADDING_EMS))
            spot = self._layout.beside(target, label.size, 1.5, ("above", "below", "right", "left"))
            if not spot:
                misses += 1
                continue
            if spot.is_apart:
                self.canvas.bare_lines([shortest_way(spot.box, target)], color, 1)
            placed.append((label, spot.box, color.with_opacity(1)))
        for label, box, color in placed:
            label.draw(self.canvas, box, color, color.opposite)
        return len(wanted) - len(placed)

    def _shows(self, box: Box) -> bool:
        return self.canvas.area.holds(box.overlap(self.canvas.area)) and box.right >= 0 and box.bottom >= 0

    def _dot(self, point: Point, color: Color) -> Box:
        centre = Point(x=point.x // 1 + 0.5, y=point.y // 1 + 0.5)
        self.canvas.bare_lines([[centre]], color.opposite.with_opacity(0.8), _DOT + 2)
        self.canvas.bare_lines([[centre]], color, _DOT)
        return Box.at(centre).grown(_DOT / 2 + 1, _DOT / 2 + 1)

    def _points(self, coordinates: list[float]) -> list[Point]:
        return [self._framing.point(x, y) for x, y in itertools.batched(coordinates, 2, strict=True)]


def _color_of(shape: LabelledBox | Keypoint | Polygon) -> Color:
    if shape.color:
        return parse_color(shape.color)
    return color_from_text(shape.label) if shape.label else parse_color("red")
