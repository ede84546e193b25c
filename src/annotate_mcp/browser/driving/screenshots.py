"""Pictures of a page: the viewport, all of it or one element, annotated and redacted."""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import reduce

import anyio
lazy from PIL import Image

from annotate_mcp import imaging
from annotate_mcp.browser.driving import targets
from annotate_mcp.browser.driving.agent_tab import AgentTab
from annotate_mcp.browser.driving.facts import FrameView, Pose
from annotate_mcp.browser.driving.markings import PageAnnotation, PageRedaction
from annotate_mcp.browser.driving.options import USUAL_CONTEXT, USUAL_PADDING
from annotate_mcp.browser.driving.page import LivePage, Match, went_away
from annotate_mcp.browser.driving.placing import Placer, places_of, room_for, seen_through
from annotate_mcp.browser.tab import TALLEST_CAPTURE
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging.annotations import Annotation, Redaction
from annotate_mcp.review.wording import count_of
lazy from annotate_mcp.browser import views
lazy from annotate_mcp.imaging.loading import MAX_PIXELS


@dataclass(frozen=True)
class Screenshot:
    picture: bytes | Image.Image
    """The browser's own PNG, where there was nothing to do to it."""
    caption: str

    def png(self) -> bytes:
        return self.picture if isinstance(self.picture, bytes) else imaging.encode_png(self.picture)


@dataclass(frozen=True)
class _Subject:
    """An element's place in the top document."""

    whole: Box
    unclipped: Box
    neighbours: list[Box]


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
    """A target is shown alone, or if it is annotated, in its surroundings."""
    if not target and any(each.is_placeless for each in annotations):
        raise AnnotateError("An annotation has no place. Give it a locator or a bbox, or give a target.")
    if not (target or full_page or annotations or redactions or page.is_reviewers):
        return Screenshot(await page.tab.capture(), f"The viewport of {page.address}")

    # A capture of the whole page lays it out without scrollbars, so it is measured that way.
    async with page.tab.without_scrollbars() if full_page and page.is_reviewers else nullcontext():
        match = await page.locate(target) if target else None
        controls = min_context if annotations else 0
        placer, posed = await _in_position(page, match, annotations, controls, full_page=full_page)
        subject = posed.unclipped if posed else None
        if subject and not _meet(subject, subject):
            raise _out_of_view(page, match, "Ask the reviewer to scroll to it")
        shapes = [
            await placer.annotation(each, subject, f"annotations.{index}")
            for index, each in enumerate(annotations)
        ]
        wanted = subject or (None if full_page else placer.viewport)
        if posed and subject and shapes:
            wanted = reduce(Box.joined, posed.neighbours, room_for(shapes, subject)).grown(padding, padding)
            if placer.viewport.holds(subject):
                wanted = wanted.overlap(placer.viewport)

        # Measured on both sides of the capture, because something secret may be moving.
        hidden = await placer.redactions(redactions)
        png, area = await _capture(page, wanted, placer.viewport, full_page=full_page)
        if redactions:
            # The viewport may have moved too: the reviewer scrolls, or the capture takes a scrollbar away.
            for viewport in dict.fromkeys([placer.viewport, await page.top.ask(Box, "scrolled")]):
                hidden += await replace(placer, viewport=viewport).redactions(redactions)
            hidden = list(dict.fromkeys(hidden))
        covered = await placer.unsearched_frames() if any(each.locator for each in redactions) else []

    if not _meet(wanted or area, area):
        raise _out_of_view(page, match, "Use full_page=true")
    shown = area.overlap(wanted or area)
    is_finished = shown.grown(1, 1).holds(area) and not (shapes or hidden)
    picture = (
        png if is_finished else await anyio.to_thread.run_sync(_render, png, area, shown, shapes, hidden)
    )
    what = f"{match} on" if match else "All of" if full_page else "The viewport of"
    caption = f"{what} {page.address} · box {shown} of the document"
    if posed and not (part := posed.unclipped.overlap(shown)).grown(1, 1).holds(whole := posed.whole):
        caption += (
            f" · clipped: {part.width:.0f}×{part.height:.0f} of its {whole.width:.0f}×{whole.height:.0f}"
            " is in view"
        )
    if count := sum(_meet(shown, frame) for frame in covered):
        caption += f" · covered whole: {count_of(count, 'frame')} in which a redaction cannot search"
    return Screenshot(picture, caption)


def _out_of_view(page: LivePage, match: Match | None, for_review: str) -> AnnotateError:
    advice = (
        f"The reviewer's page is never scrolled. {for_review}"
        if page.is_reviewers
        else "Open or scroll what it is in"
    )
    return AnnotateError(f"{match} is out of view. {advice}.")


async def _in_position(
    page: LivePage,
    target: Match | None,
    annotations: Sequence[PageAnnotation],
    controls: int,
    *,
    full_page: bool,
) -> tuple[Placer, _Subject | None]:
    """Scrolls to the target, or else the first annotated element. Only a target's place is given."""
    first = next((each.subject for each in annotations if each.subject and not full_page), None)
    match = target or (await page.locate(targets.named(first)) if first else None)

    def placer(before: Box, viewport: Box) -> Placer:
        return Placer(page, viewport, Point(x=0, y=0) if full_page else before.offset(0, 0))

    if not match:
        return placer(viewport := await page.top.ask(Box, "scrolled"), viewport), None
    outer = await page.top.ask(Box, "scrolled") if match.pane.frame.parent_frame else None
    if not (pose := await match.ask(Pose | None, "pose", not page.is_reviewers, controls)):
        raise went_away(match)
    placed = (
        placer(outer, await page.top.ask(Box, "scrolled")) if outer else placer(pose.before, pose.viewport)
    )
    if not target:
        return placed, None
    view = await placed.view_of(target)
    whole, *neighbours = (placed.in_document(view.place(box)) for box in (pose.box, *pose.nearest))
    return placed, _Subject(whole, placed.in_document(view.place_unclipped(pose.unclipped)), neighbours)


async def _capture(
    page: LivePage, wanted: Box | None, viewport: Box, *, full_page: bool
) -> tuple[bytes, Box]:
    """A PNG that holds what is wanted as far as it can, and the area that it shows."""
    tab = page.tab
    is_in_view = wanted is not None and viewport.holds(wanted)
    if full_page if page.review_window else not is_in_view:
        await _require_capturable(page)
    if page.review_window:
        png, area, _ = await views.capture(page.review_window, tab, page.services, full_page=full_page)
        return png, _from_top_left(area) if full_page else viewport
    assert isinstance(tab, AgentTab)
    if wanted == viewport:
        return await tab.capture(), viewport
    if not (wanted and is_in_view):
        png, area = await tab.capture_document()
        return png, _from_top_left(area)
    area = Box.between(*map(math.floor, (wanted.x, wanted.y)), *map(math.ceil, (wanted.right, wanted.bottom)))
    return await tab.capture_part(area), area


def _from_top_left(document: Box) -> Box:
    """As the probe counts."""
    return document.moved(-document.x, -document.y)


async def _require_capturable(page: LivePage) -> None:
    width, height, scale = await page.top.ask(tuple[float, float, float], "extent")
    if height > TALLEST_CAPTURE or width * height * scale**2 > MAX_PIXELS:
        raise AnnotateError(
            f"The page is {width:.0f}×{height:.0f} at scale {scale:g}, and one picture holds "
            f"{TALLEST_CAPTURE:,} px of height and {MAX_PIXELS // 10**6} million pixels. Take the viewport."
        )


def _render(
    png: bytes, area: Box, shown: Box, shapes: list[Annotation], hidden: list[Redaction]
) -> Image.Image:
    picture = imaging.Picture.decode(png, area).cut(shown)
    scale, area = picture.scale, picture.area
    view = FrameView(corner=Point(x=-area.x * scale, y=-area.y * scale), scale=scale)
    for index, shape in enumerate(shapes):
        if not all(_meet(area, place.grown(1, 1)) for place in places_of(shape)):
            raise AnnotateError(f"annotations.{index} is outside the picture. Use full_page=true.")
    return imaging.annotate(
        picture.image,
        [seen_through(view, shape) for shape in shapes],
        [seen_through(view, each) for each in hidden if _meet(area, each.bbox)],
        scale=scale,
    )


def _meet(one: Box, other: Box) -> bool:
    shared = one.overlap(other)
    return min(shared.width, shared.height) >= 0.5
