"""A mark's shot beside the same part of the page as it is now."""

from dataclasses import dataclass
from functools import reduce
from statistics import median
from typing import Literal

from PIL import Image, ImageChops, ImageFilter

from annotate_mcp.browser import ink
from annotate_mcp.browser.protocol import Sighted
from annotate_mcp.geometry import Box
from annotate_mcp.imaging import Picture, load
from annotate_mcp.review.models import Mark

_OUT_OF_VIEW = "#dfe1e7"
# Of 255. A browser's rasteriser gives the same page edges and gradients that differ by about this much.
_NOISE = 3
# An icon that it draws anew can differ by more, in a few pixels along its edges.
_FAINT = 32
_MOST_SPECKS = 32
_AROUND_A_POINT = 48
_AROUND_A_GROWN_ELEMENT = 16
_THINNEST_DRAWING = 32  # A straight line is about what it runs along.
_BLURRED_EDGE = 3  # Scaling smears the edge of what was in view.

type Change = Literal["at the mark", "around it", "none"]


@dataclass(frozen=True)
class Comparison:
    """Two pictures of one size, with the shot's area in their middle."""

    before: Image.Image
    after: Image.Image
    change: Change


def is_comparable(mark: Mark, seen: Sighted, viewport: Box) -> bool:
    """Whether as much of what the mark is about is in view as was when it was made."""
    was = _subject(mark).overlap(mark.viewport.box)
    now = was.moved(*_shift(mark, seen, viewport)).overlap(viewport)
    is_in_view = seen.is_within(viewport) and now.width * now.height >= 0.9 * was.width * was.height
    return is_in_view and not seen.is_rescaled and not is_laid_out_anew(mark, viewport.width)


def is_laid_out_anew(mark: Mark, width: float) -> bool:
    """A page at another width differs without any edit. A figure only has another zoom."""
    return not mark.figure and abs(width - mark.viewport.width) > 1


def compare(clean_shot: bytes, now: Picture, mark: Mark, seen: Sighted) -> Comparison:
    before, shift = load(clean_shot), _shift(mark, seen, now.area)
    area = _shot_area(mark).moved(*shift)
    after, in_view = _part(now, area, before.size)
    steps = _difference(before, Image.composite(after.image, before, in_view))
    subject = after.pixel_box(_subject(mark).moved(*shift).grown(1, 1))
    change: Change = "around it" if _shows_change(steps, after.scale) else "none"
    if _shows_change(steps.crop(subject), after.scale):
        change = "at the mark"

    if any(margins := _margins(mark, seen, area, now.area)):
        across, down = (round(margin * after.scale) for margin in margins)
        before = centred(before, (before.width + 2 * across, before.height + 2 * down))
        after, in_view = _part(now, area.grown(*margins), before.size)
    shown = Image.composite(after.image, Image.new("RGB", before.size, _OUT_OF_VIEW), in_view)
    return Comparison(before, shown, change)


def centred(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Padded or cut to that size, equally on opposite sides."""
    paper = Image.new("RGB", size, _OUT_OF_VIEW)
    paper.paste(image, ((size[0] - image.width) // 2, (size[1] - image.height) // 2))
    return paper


def _part(now: Picture, area: Box, size: tuple[int, int]) -> tuple[Picture, Image.Image]:
    """That area in so many pixels, and a mask of what is in view of it."""
    cut = now.cut(area)
    part = Picture(cut.image.resize(size, Image.Resampling.BICUBIC), cut.area)
    in_view = area if now.area.holds(area) else area.overlap(now.area.grown(-_BLURRED_EDGE, -_BLURRED_EDGE))
    mask = Image.new("1", size)
    mask.paste(1, part.pixel_box(in_view))
    return part, mask


def _margins(mark: Mark, seen: Sighted, area: Box, viewport: Box) -> tuple[int, int]:
    """How much more it takes, across and down, to show all of an element that the shot showed all of."""
    if not seen.element or area.holds(seen.element) or not _shot_area(mark).holds(mark.elements[0].box):
        return 0, 0
    whole = seen.element.grown(_AROUND_A_GROWN_ELEMENT, _AROUND_A_GROWN_ELEMENT).overlap(viewport)
    across = max(0, area.x - whole.x, whole.right - area.right)
    return round(across), round(max(0, area.y - whole.y, whole.bottom - area.bottom))


def _difference(before: Image.Image, after: Image.Image) -> Image.Image:
    """Of each pixel, in the channel that differs most."""
    return reduce(ImageChops.lighter, ImageChops.difference(before, after).split())


def _shows_change(steps: Image.Image, scale: float) -> bool:
    """Far stricter than `imaging.compare`, because a fix may be one shade of grey."""
    counts = steps.histogram()
    if any(counts[_FAINT + 1 :]) or sum(counts[_NOISE + 1 :]) > _MOST_SPECKS * scale:
        return True
    solid = steps.filter(ImageFilter.MinFilter(3))
    return any(solid.histogram()[_NOISE + 1 :])


def _subject(mark: Mark) -> Box:
    box = mark.placed_box
    if mark.kind in ("stroke", "arrow"):
        return box.grown(*(max(0, _THINNEST_DRAWING - side) / 2 for side in (box.width, box.height)))
    if mark.kind != "pin":
        return box
    if mark.is_on_space:
        return box.grown(_AROUND_A_POINT, _AROUND_A_POINT)
    return mark.elements[0].box


def _shot_area(mark: Mark) -> Box:
    return ink.frame(mark, ink.as_placed(mark)).kept_within(mark.viewport.box)


def _shift(mark: Mark, seen: Sighted, viewport: Box) -> tuple[float, float]:
    """The picture stays on the page's same part, so that a small move shows. It follows a larger one."""
    if not seen.element:
        return 0, 0
    was, now = mark.elements[0].box, seen.element
    corner = now.x - was.x, now.y - was.y
    scrolled = viewport.x - mark.viewport.scroll.x, viewport.y - mark.viewport.scroll.y
    is_fixed = all(abs(own - page) < 1 for own, page in zip(corner, scrolled, strict=True))
    if is_fixed:
        return corner
    # It has moved only as far as both of its sides have. The rest is growth.
    moved = median([0, corner[0], now.right - was.right]), median([0, corner[1], now.bottom - was.bottom])
    stays = _shot_area(mark).holds(_subject(mark).overlap(_shot_area(mark)).moved(*moved))
    return (0, 0) if stays else moved
