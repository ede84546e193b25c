"""Pictures of a page, with annotations and redactions placed on its elements.

Places are worked out in the document's CSS pixels, and turned into the picture's own at the end.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import anyio
lazy from PIL import Image

from annotate_mcp.browser.driving import targets
from annotate_mcp.browser.driving.agent_tab import AgentTab
from annotate_mcp.browser.driving.facts import FrameView
from annotate_mcp.browser.driving.markings import USUAL_CONTEXT, USUAL_PADDING, PageAnnotation, PageRedaction
from annotate_mcp.browser.driving.page import LivePage, Match
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box, Point
lazy from annotate_mcp import imaging
lazy from annotate_mcp.browser import views

# Across and down, around a target: for an arrow, or a few words beside it.
_ROOM_FOR_WORDS = (130, 80)
_ROOM_FOR_LINES = 8


@dataclass(frozen=True)
class Screenshot:
    picture: bytes | Image.Image
    """The browser's own PNG, where there was nothing to do to it."""
    caption: str

    def png(self) -> bytes:
        return self.picture if isinstance(self.picture, bytes) else imaging.encode_png(self.picture)


async def screenshot(
    page: LivePage,
    target: targets.Target | None = None,
    *,
    full_page: bool = False,
    annotations: Sequence[PageAnnotation] = (),
    redactions: Sequence[PageRedaction] = (),
    min_context: int = USUAL_CONTEXT,
    padding: int = USUAL_PADDING,
) -> Screenshot:
    """Of the viewport, the whole page, or the target: alone, or if annotated with its surroundings."""
    if not target and any(each.is_placeless for each in annotations):
        raise AnnotateError("An annotation has no place. Give it a locator or a bbox, or give a target.")
    if not (target or full_page or annotations or redactions):
        png, _ = await _capture(page, None, None)
        return Screenshot(png, f"The viewport of {page.address}")

    # A `bbox` is from the corner of the viewport as the agent last saw it.
    corner = Point(x=0, y=0) if full_page else (await _viewport(page)).offset(0, 0)
    match = await page.locate(target) if target else None
    if not (page.is_reviewers or (full_page and not match)):
        await _bring_into_view(page, match, annotations)
    viewport = await _viewport(page)
    subject = await _box_of(page, match, viewport) if match else None
    shapes = [await _placed(page, each, subject, corner, viewport) for each in annotations]

    wanted = None if full_page else viewport
    if match and subject:
        wanted = subject
        if shapes:
            nearest = await match.ask(list[Box] | None, "contextOf", min_context) or []
            context = [_in_document(match.pane.view, box, viewport) for box in nearest]
            wanted = _surroundings(subject, context, annotations, shapes, padding, viewport)
    if page.is_reviewers and wanted and not full_page and not viewport.holds(Box.at(wanted.centre)):
        raise AnnotateError(
            f"{match} is out of the reviewer's view, which is never moved. Use full_page=true."
        )

    # Measured on both sides of the capture, because something secret may be moving.
    hidden = await _hidden(page, redactions, corner)
    png, area = await _capture(page, wanted, viewport, beyond_viewport=full_page)
    hidden += [each for each in await _hidden(page, redactions, corner) if each not in hidden]

    picture: bytes | Image.Image = png
    shown = wanted.overlap(area) if wanted else area
    if not _meet(shown, area):
        raise AnnotateError(f"{match} is outside the page, where it cannot be seen.")
    if shapes or hidden or not shown.grown(1, 1).holds(area):
        picture = await anyio.to_thread.run_sync(_render, png, area, shown, shapes, hidden)
    what = (
        f"{match}{' in its surroundings' * bool(shapes)}, on"
        if match
        else "All of"
        if full_page
        else "The viewport of"
    )
    return Screenshot(picture, f"{what} {page.address} · box {shown} of the document")


async def _viewport(page: LivePage) -> Box:
    return await page.top.ask(Box, "scrolled")


async def _bring_into_view(
    page: LivePage, match: Match | None, annotations: Sequence[PageAnnotation]
) -> None:
    first = next((each.subject for each in annotations if each.subject), None)
    if shown := match or (first and await page.locate(targets.named(first))):
        await shown.ask(None, "reveal")


async def _box_of(page: LivePage, match: Match, viewport: Box) -> Box:
    """Its frame may have moved since it was found."""
    async for pane in page.panes():
        if pane.frame == match.pane.frame and (box := await match.ask(Box | None, "box")):
            return _in_document(pane.view, box, viewport)
    raise AnnotateError(f"{match} went away meanwhile. Look at the page again.")


def _in_document(view: FrameView, box: Box, viewport: Box) -> Box:
    return view.place(box).moved(viewport.x, viewport.y)


async def _placed(
    page: LivePage, annotation: PageAnnotation, target: Box | None, corner: Point, viewport: Box
) -> dict[str, Any]:
    async def box_of(locator: str) -> Box | None:
        if not locator:
            return None
        return (await _box_of(page, await page.locate(targets.named(locator)), viewport)).moved(
            -corner.x, -corner.y
        )

    subject = await box_of(annotation.subject)
    if target and annotation.is_placeless:
        subject = target.moved(-corner.x, -corner.y)
    start = await box_of(annotation.at_locator) if annotation.at_locator != annotation.subject else None
    return _seen_through(FrameView(corner=corner), annotation.placed(subject, start))


def _seen_through(view: FrameView, shape: dict[str, Any]) -> dict[str, Any]:
    if shape.get("path") and view != FrameView():
        raise AnnotateError(
            'A freehand path is in the picture\'s pixels. Draw it with image_annotate on "last".'
        )
    moved = dict(shape)
    for name, value in shape.items():
        if isinstance(value, Box):
            moved[name] = view.place(value)
        elif isinstance(value, Point):
            moved[name] = view.place(Box.at(value)).centre
        elif name in ("radius", "stroke_width", "font_size", "badge_size") and value:
            moved[name] = value * view.scale
    return moved


def _meet(one: Box, other: Box) -> bool:
    shared = one.overlap(other)
    return min(shared.width, shared.height) >= 0.5


def _places_of(shape: dict[str, Any]) -> list[Box]:
    points = [Box.at(value) for value in shape.values() if isinstance(value, Point)]
    return [*points, *(value for value in shape.values() if isinstance(value, Box))]


def _surroundings(
    subject: Box,
    context: list[Box],
    annotations: Sequence[PageAnnotation],
    shapes: list[dict[str, Any]],
    padding: int,
    viewport: Box,
) -> Box:
    parts = [subject, *(box.overlap(viewport) for box in context)]
    for annotation, shape in zip(annotations, shapes, strict=True):
        for place in _places_of(shape):
            # An ellipse through the corners of a box is √2 times its size.
            bulge = (math.sqrt(2) - 1) / 2 if annotation.type in ("circle", "ellipse") else 0
            parts.append(
                place.grown(place.width * bulge + _ROOM_FOR_LINES, place.height * bulge + _ROOM_FOR_LINES)
            )
            if annotation.words or annotation.type in ("arrow", "numberedBadge"):
                parts.append(place.grown(*_ROOM_FOR_WORDS))
    whole = reduce(Box.joined, parts).grown(padding, padding)
    return whole.overlap(viewport) if viewport.holds(subject) else whole


async def _hidden(page: LivePage, redactions: Sequence[PageRedaction], corner: Point) -> list[dict[str, Any]]:
    hidden = []
    for redaction in redactions:
        if redaction.bbox:
            boxes = [redaction.bbox.moved(corner.x, corner.y)]
        else:
            target = targets.named(redaction.locator)
            await page.locate(target)
            viewport = await _viewport(page)
            boxes = [
                _in_document(pane.view, box, viewport)
                for pane, matches in await page.matches(target)
                for box in await pane.ask(list[Box], "paintedBoxes", about=matches)
            ]
        hidden += [{"bbox": box, "style": redaction.style, "color": redaction.color} for box in boxes]
    return hidden


async def _capture(
    page: LivePage, wanted: Box | None, viewport: Box | None, *, beyond_viewport: bool = False
) -> tuple[bytes, Box]:
    """A PNG that holds what is wanted as far as it can, and the area that it shows."""
    tab, nowhere = page.tab, Box.between(0, 0, 0, 0)
    if page.review_window:
        png, area, _ = await views.capture(page.review_window, tab, page.services, full_page=beyond_viewport)
        return png, area if beyond_viewport else viewport or area
    assert isinstance(tab, AgentTab)
    if not viewport or wanted == viewport:
        return await tab.capture(), viewport or nowhere
    if wanted and viewport.holds(wanted):
        area = Box.between(
            math.floor(wanted.x), math.floor(wanted.y), math.ceil(wanted.right), math.ceil(wanted.bottom)
        )
        return await tab.capture_part(area), area
    return await tab.capture_document()


def _render(
    png: bytes, area: Box, shown: Box, shapes: list[dict[str, Any]], hidden: list[dict[str, Any]]
) -> Image.Image:
    picture = imaging.Picture.decode(png, area).cut(shown)
    scale, area = picture.scale, picture.area
    view = FrameView(corner=Point(x=-area.x * scale, y=-area.y * scale), scale=scale)
    for index, shape in enumerate(shapes):
        if not all(_meet(area, place.grown(1, 1)) for place in _places_of(shape)):
            raise AnnotateError(f"annotations.{index} is outside the picture. Use full_page=true.")
    in_view = [each for each in hidden if _meet(area, each["bbox"])]
    return imaging.annotate(
        picture.image,
        [_seen_through(view, shape) for shape in shapes],
        [_seen_through(view, each) for each in in_view],
        scale=scale,
    )
