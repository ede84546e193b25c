"""Text wrapped into lines, measured, and drawn."""

import io
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import uharfbuzz as harfbuzz
from PIL import Image

from annotate_mcp.imaging.colors import Color
from annotate_mcp.imaging.shaping import Glyph, graphemes, shape

LINE_HEIGHT = 1.3
BASELINE = 1.01
"""In ems from the top of a line. It puts capitals and digits in the middle."""

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_NEVER_FIRST = "、。，．！？：；）」』ー"  # noqa: RUF001


@dataclass(frozen=True)
class Lettering:
    lines: list[str]
    size: float

    @classmethod
    def wrapped(cls, text: str, size: float, most_width: float = math.inf) -> Lettering:
        paragraphs = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip().splitlines() or [""]
        return cls([line for words in paragraphs for line in _wrap(words, most_width / size)], size)

    @property
    def width(self) -> float:
        return max(shape(line).width for line in self.lines) * self.size

    @property
    def height(self) -> float:
        return len(self.lines) * LINE_HEIGHT * self.size

    def glyphs(self, left: float, top: float, color: Color) -> Iterator[tuple[Image.Image, int, int]]:
        """Each glyph's picture and corner, for text whose corner is there."""
        for row, line in enumerate(self.lines):
            baseline = round(top + (row * LINE_HEIGHT + BASELINE) * self.size)
            for glyph in shape(line).glyphs:
                if drawn := _draw(glyph, self.size, left, color):
                    image, x, rise = drawn
                    yield image, x, baseline - rise


def _wrap(paragraph: str, ems: float) -> Iterator[str]:
    line, used = "", 0.0
    for word in _words(paragraph):
        for piece in [word] if shape(word.rstrip()).width <= ems else graphemes(word):
            if line and used + shape(piece.rstrip()).width > ems:
                yield line.rstrip()
                line, used = "", 0
            line, used = line + piece, used + shape(piece).width
    yield line.rstrip()


def _words(paragraph: str) -> Iterator[str]:
    """A line may end after a space, or between wide letters, whose scripts use none."""
    word = ""
    for letter in graphemes(re.sub(r"\s+", " ", paragraph)):
        is_wide = unicodedata.east_asian_width(letter[0]) == "W" and letter not in _NEVER_FIRST
        if word.endswith(" ") or (word and is_wide):
            yield word
            word = ""
        word += letter
    yield word


def _draw(glyph: Glyph, size: float, left: float, color: Color) -> tuple[Image.Image, int, int] | None:
    """Its picture, its left edge, and how far its top is above the baseline."""
    font, scale = glyph.font, size / glyph.font.face.upem
    painter = harfbuzz.RasterPaint()
    painter.transform = (scale, 0, 0, scale, left + glyph.x * size, glyph.y * size)
    painter.foreground = harfbuzz.Color(*color)
    extents = font.get_glyph_extents(glyph.number)
    if not extents or not painter.set_glyph_extents(extents):
        return None
    x, y, width, height, _ = painter.extents
    # This build of HarfBuzz cannot read the PNGs that emoji fonts hold.
    if png := font.face.has_color_png and font.get_glyph_color_png(glyph.number).data:
        image = Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA").resize((width, height))
    else:
        painter.paint_glyph(font, glyph.number)
        raster = painter.render()
        image = Image.frombytes(
            "RGBA", (width, height), raster.buffer, "raw", "BGRa", raster.extents.stride, -1
        )
    return image, x, y + height
