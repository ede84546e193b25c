"""A segmentation mask as a preview shows it."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Point
from annotate_mcp.imaging.colors import Color, color_from_text
from annotate_mcp.imaging.framing import Framing
from annotate_mcp.imaging.loading import Source, opened, upright
from annotate_mcp.imaging.overlays import Segmentation


def load_mask(source: Source) -> Image.Image:
    with opened(source) as stored:
        mask = upright(stored)
    if mask.mode not in ("L", "P") and not mask.mode.startswith("I;16"):
        raise AnnotateError(
            f"The mask's mode is {mask.mode}. Save it with a single channel of 8-bit or 16-bit ids."
        )
    # An optimiser turns a grey mask into a palette of greys, and then the greys are the ids.
    is_grey = mask.mode == "P" and not np.ptp(np.reshape(mask.getpalette() or [], (-1, 3)), axis=1).any()
    return mask.convert("L") if is_grey else mask


class Segments:
    def __init__(self, mask: Image.Image, style: Segmentation, framing: Framing) -> None:
        left, top, right, bottom = framing.crop
        # By nearest neighbour, because an average of two ids would be a third.
        columns, rows = (
            ((start + (np.arange(count) + 0.5) / count * (end - start)) * length).astype(np.intp)
            for start, end, count, length in zip(
                (left, top), (right, bottom), framing.size, mask.size, strict=True
            )
        )
        self._pixels = np.asarray(mask)[np.ix_(rows, columns)].astype(np.uint16)
        self._areas = np.bincount(self._pixels.ravel())
        self._style = style
        by_area = np.argsort(-self._areas, kind="stable")[: np.count_nonzero(self._areas)]
        self.ids: list[int] = by_area[by_area > 0].tolist()
        """Those that show, the largest first."""

    def key(self, segment: int) -> tuple[str, Color]:
        return self._style.names.get(segment, str(segment)), color_from_text(str(segment))

    def blended_over(self, image: Image.Image) -> Image.Image:
        """Each is tinted, and edged in its full colour."""
        palette = np.zeros((len(self._areas), 4), np.uint8)
        for segment in self.ids:
            palette[segment] = self.key(segment)[1].with_opacity(self._style.opacity)
        layer, around = palette[self._pixels], np.pad(self._pixels, 1, "edge")
        sides = around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]
        layer[(self._pixels > 0) & np.any([side != self._pixels for side in sides], axis=0), 3] = 255
        return Image.alpha_composite(image.convert("RGBA"), Image.fromarray(layer)).convert(image.mode)

    def middles(self) -> Iterator[tuple[int, Point]]:
        """For each, its pixel nearest to its centre, which for a ring is not the centre."""
        order, ends = np.argsort(self._pixels, axis=None, kind="stable"), np.cumsum(self._areas)
        for segment in self.ids:
            rows, columns = np.divmod(order[ends[segment - 1] : ends[segment]], self._pixels.shape[1])
            nearest = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
            yield segment, Point(x=columns[nearest] + 0.5, y=rows[nearest] + 0.5)
