"""A strip under a preview that says what its colours mean."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.imaging import outlines
from annotate_mcp.imaging.colors import DARK, Color
from annotate_mcp.imaging.drawing import Canvas
from annotate_mcp.imaging.framing import Limits
from annotate_mcp.imaging.lettering import Lettering
from annotate_mcp.imaging.overlaying import FONT_SIZE
from annotate_mcp.imaging.picture import Picture, opaque

_ROW = 16
_SWATCH = 10
_GAP = 4
_USUAL_WIDTH = 192  # Under a narrower picture the strip is still this wide, if the limits allow.
_SMALLEST = (96, 48)


@dataclass(frozen=True)
class _Entry:
    lettering: Lettering
    color: Color | None = None

    @property
    def width(self) -> int:
        return math.ceil(self.lettering.width) + _SWATCH + 3 * _GAP


class Legend:
    def __init__(self, colors: Sequence[tuple[str, Color]], picture_width: int, limits: Limits) -> None:
        """It takes at most half of the height, and its last entry counts those that do not fit."""
        self._width = width = min(limits.width, max(picture_width, _USUAL_WIDTH))
        height = min(limits.height, limits.pixels // width)
        if width < _SMALLEST[0] or height < _SMALLEST[1]:
            raise AnnotateError("A preview this small has no room for a legend. Allow a larger one.")
        self._rows: list[list[_Entry]] = [[]]
        for name, color in colors:
            entry = _Entry(_on_one_line(name, width - _SWATCH - 3 * _GAP), color)
            if not self._has_room(entry):
                if self._height + _ROW > height // 2:
                    self._count_the_rest(len(colors))
                    break
                self._rows.append([])
            self._rows[-1].append(entry)
        self.room_for_picture = Limits(width, height - self._height, limits.pixels, limits.upscale)

    def under(self, image: Image.Image) -> Image.Image:
        sheet = Canvas(Picture.whole(Image.new("RGB", (self._width, image.height + self._height), "white")))
        sheet.image.paste(opaque(image))
        for index, row in enumerate(self._rows):
            top = image.height + index * _ROW + (_GAP + _ROW - _SWATCH) // 2
            swatch = Box(x=_GAP, y=top, width=_SWATCH, height=_SWATCH)
            for entry in row:
                if entry.color:
                    sheet.fill(outlines.rectangle(swatch, 2), entry.color)
                middle = swatch.offset(_SWATCH + _GAP + entry.lettering.width / 2, _SWATCH / 2)
                sheet.text(entry.lettering, middle, DARK)
                swatch = swatch.moved(entry.width, 0)
        return sheet.image

    @property
    def _height(self) -> int:
        return len(self._rows) * _ROW + _GAP

    def _has_room(self, entry: _Entry) -> bool:
        return not self._rows[-1] or sum(each.width for each in (*self._rows[-1], entry)) <= self._width

    def _count_the_rest(self, total: int) -> None:
        def rest() -> _Entry:
            return _Entry(Lettering([f"+{total - sum(map(len, self._rows))} more"], FONT_SIZE))

        while not self._has_room(rest()):
            self._rows[-1].pop()
        self._rows[-1].append(rest())


def _on_one_line(name: str, width: float) -> Lettering:
    first, *rest = Lettering.wrapped(name, FONT_SIZE, width - FONT_SIZE).lines
    return Lettering([f"{first}…" if rest else first], FONT_SIZE)
