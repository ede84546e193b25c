"""Where two pictures differ."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from PIL import Image

from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.imaging.difference import changed_pixels
from annotate_mcp.imaging.drawing import Canvas
from annotate_mcp.imaging.loading import MAX_PIXELS, Size, Source, load
from annotate_mcp.imaging.picture import Picture, unit_for
from annotate_mcp.imaging.regions import regions_of

_CELL = 6
_GONE = "#c9ccd4"


@dataclass(frozen=True)
class Comparison:
    image: Image.Image
    """The after picture with the regions boxed, and grey where only the before picture reached."""
    changed_pixels: int
    regions: list[Box]
    before_size: Size
    after_size: Size


def compare(before: Source, after: Source, threshold: float = 0.1) -> Comparison:
    """`threshold` is how far a colour may move unnoticed, from 0 to 1. Anti-aliasing is no change."""
    if not 0 <= threshold <= 1:
        raise AnnotateError(f"The threshold is {threshold}. Give one from 0 to 1, such as 0.1.")
    with ThreadPoolExecutor(2) as threads:
        old, new = threads.map(load, (before, after))
    sizes = old.size, new.size
    whole = max(old.width, new.width), max(old.height, new.height)
    if whole[0] * whole[1] > MAX_PIXELS:
        raise AnnotateError(
            "The pictures are of too different shapes to lay one on the other. Check the two paths."
        )
    changed = changed_pixels(old, new, threshold)
    del old  # Large pictures take 200 MB each.
    unit = unit_for(whole)
    regions = regions_of(changed, round(_CELL * unit))
    extra = [box for size in sizes for box in _beyond(size, changed.shape[::-1])]
    count = np.count_nonzero(changed) + sum(box.width * box.height for box in extra)
    regions += extra
    new = _extended(new, whole)
    canvas = Canvas(Picture.whole(new), copy=new is after)
    width, rim = round(2 * unit), max(1, round(unit / 2))
    for color, reach, pixels in (("white", rim, width + 2 * rim), ("red", 0, width)):
        for box in regions:
            canvas.frame(box.grown(2 * width + reach, 2 * width + reach).overlap(canvas.area), color, pixels)
    return Comparison(canvas.image, int(count), regions, *sizes)


def _beyond(size: Size, common: tuple[int, ...]) -> list[Box]:
    strips = Box.between(common[0], 0, size[0], common[1]), Box.between(0, common[1], *size)
    return [strip for strip in strips if strip.width and strip.height]


def _extended(image: Image.Image, size: Size) -> Image.Image:
    if image.size == size:
        return image
    larger = Image.new(image.mode, size, _GONE)
    larger.paste(image)
    return larger
