"""Frames a mark in a picture and draws it there as the overlay shows it."""

from annotate_mcp.browser.protocol import ACCENT, AGENT_COLOR, BADGE_SIZE, INK_WIDTH, Sighted
from annotate_mcp.geometry import Box
from annotate_mcp.imaging import Canvas, Picture, encode_png
from annotate_mcp.review.models import Anchor, Mark

MOST_CROP_PIXELS = (1280, 1280)

_CLOSED_COLOR = "#5f6b7a"
_CONTEXT = 48
_SMALLEST_CROP = (400, 240)
_LARGEST_WHOLE_ELEMENT = (900, 500)
_LARGEST_WHOLE_STRIP = (1920, 200)


def shots(picture: Picture, mark: Mark) -> tuple[bytes, bytes]:
    """The mark's crop as it was placed, as PNGs without and with its ink."""
    seen = as_placed(mark)
    clean = crop(picture, mark, seen)
    canvas = Canvas(clean)
    draw(canvas, mark, seen)
    return encode_png(clean.image), encode_png(canvas.image)


def as_placed(mark: Mark) -> Sighted:
    return Sighted(
        id=mark.id, box=mark.placed_box, badge=mark.badge, element=mark.elements[0].box, clipped=False
    )


def crop(picture: Picture, mark: Mark, seen: Sighted) -> Picture:
    return picture.cropped(frame(mark, seen)).fitted(*MOST_CROP_PIXELS)


def frame(mark: Mark, seen: Sighted) -> Box:
    """The mark, its number and what a pin or an arrow points at, with some context around them."""
    subject = seen.box.joined(Box.at(seen.box.offset(seen.badge.x, seen.badge.y)))
    if element := _framed_element(mark, seen):
        subject = subject.joined(element)
    if mark.kind == "arrow" and seen.box == mark.placed_box:
        for end in filter(_fits, (element.box for element in mark.elements)):
            subject = subject.joined(end)
    return subject.grown(
        max(_CONTEXT, (_SMALLEST_CROP[0] - subject.width) / 2),
        max(_CONTEXT, (_SMALLEST_CROP[1] - subject.height) / 2),
    )


def draw(canvas: Canvas, mark: Mark, seen: Sighted) -> None:
    color = _CLOSED_COLOR if mark.is_closed else AGENT_COLOR if mark.author == "agent" else ACCENT
    badge = seen.box.offset(seen.badge.x, seen.badge.y)
    if mark.kind == "pin":
        tip = seen.box.offset(0, 0)
        if element := _framed_element(mark, seen):
            canvas.outline(element.grown(2, 2), color, width=1.5)
        canvas.lines([[tip, badge]], color, width=1.5)
        canvas.lines([[tip]], color, width=5)
    else:
        strokes = [[seen.box.offset(x, y) for x, y in stroke] for stroke in seen.strokes or mark.strokes]
        canvas.lines(strokes, color, INK_WIDTH)
    canvas.badge(badge, str(mark.id), color, BADGE_SIZE)


def _framed_element(mark: Mark, seen: Sighted) -> Box | None:
    if mark.kind != "pin" or mark.is_on_space or not (element := seen.element):
        return None
    # Around a pin on the empty part of a bar there is nothing to know the bar by.
    is_on_words = isinstance(mark.anchor, Anchor) and mark.anchor.is_on_words
    is_on_bar = not is_on_words and _fits(element, _LARGEST_WHOLE_STRIP)
    return element if is_on_bar or _fits(element) else None


def _fits(element: Box, size: tuple[int, int] = _LARGEST_WHOLE_ELEMENT) -> bool:
    return element.width <= size[0] and element.height <= size[1]
