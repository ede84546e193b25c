"""Shows a segmentation mask: a colour for each id, and what the colours mean."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging import outlines
from annotate_mcp.imaging.colors import DARK, Color, color_from_text
from annotate_mcp.imaging.drawing import Canvas
from annotate_mcp.imaging.framing import Framing
from annotate_mcp.imaging.lettering import Lettering
from annotate_mcp.imaging.loading import Source, opened, upright
from annotate_mcp.imaging.overlaying import FONT_SIZE
from annotate_mcp.imaging.picture import Picture, opaque

type Ids = NDArray[np.intp]

_ROW = 16
_SWATCH = 10
_GAP = 4


def load_ids(source: Source) -> Image.Image:
    with opened(source) as stored:
        mask = upright(stored)
    if mask.mode not in ("L", "P") and not mask.mode.startswith("I;16"):
        raise AnnotateError(
            f"The mask's mode is {mask.mode}. Save it with a single channel of 8-bit or 16-bit ids."
        )
    # An optimiser turns a grey mask into a palette of greys, and then the greys are the ids.
    is_grey = mask.mode == "P" and not np.ptp(np.reshape(mask.getpalette() or [0] * 3, (-1, 3)), axis=1).any()
    return mask.convert("L") if is_grey else mask


def ids_shown(mask: Image.Image, framing: Framing) -> Ids:
    """By nearest neighbour: an average of two ids would be a third."""
    left, top, right, bottom = framing.crop
    columns, rows = (
        ((start + (np.arange(count) + 0.5) / count * (end - start)) * length).astype(np.intp)
        for start, end, count, length in zip(
            (left, top), (right, bottom), framing.size, mask.size, strict=True
        )
    )
    return np.asarray(mask)[np.ix_(rows, columns)].astype(np.intp)


def present(ids: Ids) -> list[int]:
    """The largest first, without the background."""
    areas = np.bincount(ids.ravel())
    return [each for each in np.argsort(-areas, kind="stable")[: np.count_nonzero(areas)].tolist() if each]


def color_of(segment: int) -> Color:
    return color_from_text(str(segment))


def blended(image: Image.Image, ids: Ids, opacity: float) -> Image.Image:
    """Each segment is tinted, and edged in its full colour."""
    palette = np.zeros((ids.max() + 1, 4), np.uint8)
    for segment in present(ids):
        palette[segment] = color_of(segment).with_opacity(opacity)
    layer, around = palette[ids], np.pad(ids, 1, "edge")
    sides = around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]
    layer[(ids > 0) & np.any([side != ids for side in sides], axis=0), 3] = 255
    return Image.alpha_composite(image.convert("RGBA"), Image.fromarray(layer)).convert(image.mode)


def middles(ids: Ids) -> Iterator[tuple[int, Point]]:
    """For each segment, its pixel nearest to its centre, which for a ring is not the centre."""
    order = np.argsort(ids, axis=None, kind="stable")
    ends = np.cumsum(np.bincount(ids.ravel()))
    for segment in present(ids):
        rows, columns = np.divmod(order[ends[segment - 1] : ends[segment]], ids.shape[1])
        nearest = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
        yield segment, Point(x=columns[nearest] + 0.5, y=rows[nearest] + 0.5)


@dataclass(frozen=True)
class Legend:
    size: tuple[int, int]
    entries: list[tuple[Point, Lettering, Color | None]]

    @classmethod
    def of(cls, names: Mapping[int, str], width: int, most_height: int) -> Legend:
        """Rows of swatches. The last entry counts those that do not fit."""
        rows: list[list[tuple[Lettering, Color | None]]] = [[]]

        def has_room(lettering: Lettering) -> bool:
            return sum(_advance(each) for each, _ in rows[-1]) + _advance(lettering) <= width

        for segment, name in names.items():
            lettering = _on_one_line(name, width - _SWATCH - 4 * _GAP)
            if rows[-1] and not has_room(lettering):
                if (len(rows) + 1) * _ROW + _GAP > most_height:
                    while rows[-1] and not has_room(_more(len(names) - sum(map(len, rows)))):
                        rows[-1].pop()
                    rows[-1].append((_more(len(names) - sum(map(len, rows))), None))
                    break
                rows.append([])
            rows[-1].append((lettering, color_of(segment)))
        entries = [
            (
                Point(
                    x=_GAP + sum(_advance(each) for each, _ in row[:column]),
                    y=_GAP / 2 + (index + 0.5) * _ROW,
                ),
                *entry,
            )
            for index, row in enumerate(rows)
            for column, entry in enumerate(row)
        ]
        return cls((width, len(rows) * _ROW + _GAP), entries)

    def under(self, image: Image.Image) -> Image.Image:
        sheet = Canvas(Picture.whole(Image.new("RGB", (self.size[0], image.height + self.size[1]), "white")))
        sheet.image.paste(opaque(image))
        for start, lettering, color in self.entries:
            swatch = Box(
                x=round(start.x), y=image.height + start.y - _SWATCH / 2, width=_SWATCH, height=_SWATCH
            )
            if color:
                sheet.fill(outlines.rectangle(swatch, 2), color)
            sheet.text(lettering, swatch.offset(_SWATCH + _GAP + lettering.width / 2, _SWATCH / 2), DARK)
        return sheet.image


def _advance(lettering: Lettering) -> int:
    return math.ceil(lettering.width) + _SWATCH + 3 * _GAP


def _more(count: int) -> Lettering:
    return Lettering([f"+{count} more"], FONT_SIZE)


def _on_one_line(name: str, width: float) -> Lettering:
    first, *rest = Lettering.wrapped(name, FONT_SIZE, width - FONT_SIZE).lines
    return Lettering([f"{first}…" if rest else first], FONT_SIZE)
