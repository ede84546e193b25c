"""The drawing core: anti-aliased shapes with a light rim, legible on any background."""

import math
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging.picture import Picture

# Pillow draws hard edges, so shapes are drawn this many times too large and averaged down.
_OVERSAMPLING = 3
_RIM_COLOR = "white"
_RIM_WIDTH = 0.75


class Canvas:
    """Draws on a copy of a picture. Places and sizes are in the picture's units."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        self.image = picture.image.copy()

    def lines(self, paths: Sequence[Sequence[Point]], color: str, width: float) -> None:
        """Draw paths with round ends and joins. A path of one point is a dot."""
        self._paint(paths, _RIM_COLOR, width + 2 * _RIM_WIDTH)
        self._paint(paths, color, width)

    def outline(self, box: Box, color: str, width: float) -> None:
        corners = [(0, 0), (box.width, 0), (box.width, box.height), (0, box.height), (0, 0)]
        self._paint([[box.offset(*corner) for corner in corners]], color, width)

    def badge(self, centre: Point, label: str, color: str, height: float) -> None:
        """Draw a short label on a disc, which widens to a pill if it must."""
        scale = self._picture.scale
        letters = font(max(1, round(height * 0.6 * scale)))
        reach = max(0, letters.getlength(label) / scale - height * 0.7) / 2
        self.lines([[Box.at(centre).offset(side * reach, 0) for side in (-1, 1)]], color, height)
        ImageDraw.Draw(self.image).text(
            self._picture.pixel(centre), label, _RIM_COLOR, letters, anchor="mm", stroke_width=0.3 * scale
        )

    def _paint(self, paths: Sequence[Sequence[Point]], color: str, width: float) -> None:
        pixels = [[self._picture.pixel(point) for point in path] for path in paths]
        radius = width * self._picture.scale / 2
        xs, ys = zip(*(point for path in pixels for point in path), strict=True)
        left, top = max(0, math.floor(min(xs) - radius)), max(0, math.floor(min(ys) - radius))
        right = min(self.image.width, math.ceil(max(xs) + radius))
        bottom = min(self.image.height, math.ceil(max(ys) + radius))
        if left >= right or top >= bottom:
            return
        mask = Image.new("L", ((right - left) * _OVERSAMPLING, (bottom - top) * _OVERSAMPLING))
        pen = ImageDraw.Draw(mask)
        for path in pixels:
            points = [((x - left) * _OVERSAMPLING, (y - top) * _OVERSAMPLING) for x, y in path]
            pen.line(points, fill=255, width=round(2 * radius * _OVERSAMPLING))
            for point in points:
                pen.circle(point, max(0, radius * _OVERSAMPLING - 0.5), fill=255)
        self.image.paste(color, (left, top), mask.reduce(_OVERSAMPLING))


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
