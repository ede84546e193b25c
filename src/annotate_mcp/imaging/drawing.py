"""The drawing core: anti-aliased shapes and text, legible on any background."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from PIL import Image, ImageDraw

from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging import coverage, outlines
from annotate_mcp.imaging.colors import Color, parse_color
from annotate_mcp.imaging.lettering import Lettering
from annotate_mcp.imaging.picture import Picture

type Paths = Sequence[Sequence[Point]]

_RIM_WIDTH = 0.75


class Canvas:
    """Draws on a picture, or on a copy of it. Places and sizes are in the picture's units."""

    def __init__(self, picture: Picture, rim_width: float = _RIM_WIDTH, *, copy: bool = True) -> None:
        self.area = picture.area
        self.image = picture.image.copy() if copy else picture.image
        self._picture = picture
        self._rim_width = rim_width

    def lines(self, paths: Paths, color: Color | str, width: float) -> None:
        """Lines with a thin rim, which sets them off from a background of any colour."""
        ink = _color(color)
        self.bare_lines(paths, _rim(ink), width + 2 * self._rim_width)
        self.bare_lines(paths, ink, width)

    def bare_lines(self, paths: Paths, color: Color | str, width: float) -> None:
        pixels = [[self._picture.pixel(point) for point in path] for path in paths]
        self._paint(coverage.of_lines(pixels, width * self._picture.scale, self.image.size), _color(color))

    def outline(self, box: Box, color: Color | str, width: float) -> None:
        self.bare_lines([outlines.rectangle(box)], color, width)

    def frame(self, box: Box, color: Color | str, pixels: int) -> None:
        """A solid line of whole pixels just inside the box, which is crisp and costs next to nothing."""
        left, top, right, bottom = self._picture.pixel_box(box)
        edges = left, top, max(left, right - 1), max(top, bottom - 1)
        ImageDraw.Draw(self.image).rectangle(edges, outline=_color(color)[:3], width=pixels)

    def fill(self, outline: Sequence[Point], color: Color | str) -> None:
        self._paint(coverage.of_area([*map(self._picture.pixel, outline)], self.image.size), _color(color))

    def arrow(self, shaft: Sequence[Point], head: Sequence[Point], color: Color, width: float) -> None:
        for ink, extra in ((_rim(color), 2 * self._rim_width), (color, 0)):
            self.bare_lines([shaft], ink, width + extra)
            self.bare_lines([head], ink, width / 2 + extra)
        self.fill(head, color)

    def text(self, lettering: Lettering, centre: Point, color: Color) -> None:
        scaled = replace(lettering, size=lettering.size * self._picture.scale)
        x, y = self._picture.pixel(centre)
        for glyph, left, top in scaled.glyphs(x - scaled.width / 2, y - scaled.height / 2, color):
            if self.image.mode == "RGBA":
                self.image.alpha_composite(glyph, (left, top))
            else:
                self.image.paste(glyph, (left, top), glyph)

    def plate(self, box: Box, color: Color, radius: float) -> None:
        """A rimmed surface for text."""
        rim = self._rim_width
        if rim and color.alpha == 255:
            self.fill(outlines.rectangle(box.grown(rim, rim), radius + rim), _rim(color))
        self.fill(outlines.rectangle(box, radius), color)

    def badge(self, centre: Point, label: str, color: Color | str, height: float) -> None:
        """A short label on a disc, which widens to a pill if it must."""
        ink = _color(color)
        self.plate(badge_box(centre, label, height), ink, height / 2)
        self.text(_badge_lettering(label, height), centre, ink.opposite)

    def _paint(self, patches: Iterable[coverage.Patch], color: Color) -> None:
        for mask, left, top in patches:
            strength = mask if color.alpha == 255 else mask.point(lambda value: value * color.alpha // 255)
            tint(self.image, color, strength, (left, top))


def tint(image: Image.Image, color: Color, strength: Image.Image, corner: tuple[int, int] = (0, 0)) -> None:
    """Lay a colour over the image, as strongly as a mask says."""
    if image.mode == "RGBA":
        layer = Image.new("RGBA", strength.size, color)
        layer.putalpha(strength)
        image.alpha_composite(layer, corner)
    else:
        image.paste(color[:3], corner, strength)


def badge_box(centre: Point, label: str, height: float) -> Box:
    return Box.at(centre).grown(
        max(height, _badge_lettering(label, height).width + 0.3 * height) / 2, height / 2
    )


def _badge_lettering(label: str, height: float) -> Lettering:
    return Lettering([label], 0.58 * height)


def _rim(ink: Color) -> Color:
    """A dark rim at full strength would look like a cartoon's."""
    return ink.opposite.with_opacity(ink.alpha / 255 * (0.7 if ink.is_light else 1))


def _color(color: Color | str) -> Color:
    return parse_color(color) if isinstance(color, str) else color
