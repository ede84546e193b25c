"""Works out where annotations and redactions go, in the CSS pixels of the top document."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import cast

from playwright.async_api import Error, Frame

from annotate_mcp.browser.driving import targets
from annotate_mcp.browser.driving.facts import FrameView
from annotate_mcp.browser.driving.markings import PageAnnotation, PageRedaction
from annotate_mcp.browser.driving.page import LivePage, Match, still_hidden, went_away
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging.annotations import Annotation, Redaction
from annotate_mcp.imaging.fields import checked
lazy from annotate_mcp.imaging.labels import shortest_way

_CLEARANCE = 3  # Between an element and a line around it.
_ROOM_FOR_LINES = 8
_ROOM_FOR_WORDS = (130, 80)  # Across and down: for an arrow, or a few words.
_BULGE = (math.sqrt(2) - 1) / 2  # An ellipse through the corners of a box is √2 times its size.
_LENGTHS = ("radius", "stroke_width", "font_size", "badge_size")
# A sandboxed blank frame is the review panel, or else empty: the page cannot write into it.
_MAY_SHOW_CONTENT = """(frame, isBlank) => !(isBlank && frame.getAttribute('sandbox') === 'allow-scripts')
    && frame.checkVisibility({ opacityProperty: true, visibilityProperty: true })"""


@dataclass(frozen=True)
class Placer:
    page: LivePage
    viewport: Box
    corner: Point
    """What the agent's own coordinates count from."""

    def in_document(self, box: Box) -> Box:
        return box.moved(self.viewport.x, self.viewport.y)

    async def view_of(self, match: Match) -> FrameView:
        """Of the match's own frame, which may have moved since the match was found."""
        async for pane in self.page.panes():
            if pane.frame == match.pane.frame:
                return pane.view
        raise went_away(match)

    async def annotation(self, given: PageAnnotation, target: Box | None, name: str) -> Annotation:
        shape = seen_through(FrameView(corner=self.corner), given)
        subject = target if given.is_placeless else await self._located(given.subject) or shape.target
        start = await self._located(given.at_locator) if given.at_locator != given.subject else None
        fields = {key: getattr(shape, key) for key in shape.model_fields_set & Annotation.model_fields.keys()}
        if subject and not shape.target:
            fields["bbox"] = subject = subject.grown(_CLEARANCE, _CLEARANCE)
        if start and shape.type == "arrow":
            fields["from_"], fields["to"] = shortest_way(start, subject or Box.at(shape.to or start.centre))
            fields["bbox"] = None
        elif start:
            fields |= {"at": start.centre, "anchor": "middle"}
        placed: Annotation = checked(Annotation, fields, name)
        return placed

    async def redactions(self, given: Sequence[PageRedaction]) -> list[Redaction]:
        return [
            Redaction(bbox=box, style=redaction.style, color=redaction.color)
            for redaction in given
            for box in await self._hidden_by(redaction)
        ]

    async def unsearched_frames(self) -> list[Box]:
        """Those that show, and in which no locator looks: on other hosts, or in closed shadow roots."""
        searched = [pane.frame async for pane in self.page.panes()]
        others = (inner for frame in searched for inner in frame.child_frames if inner not in searched)
        return [self.in_document(box) for frame in others if (box := await _shown_box(frame))]

    async def _hidden_by(self, redaction: PageRedaction) -> list[Box]:
        if redaction.bbox:
            return [redaction.bbox.moved(self.corner.x, self.corner.y)]
        target = targets.named(redaction.locator)

        async def painted() -> list[Box]:
            # A match with no box of its own counts as hidden, and may yet have contents that show.
            match = await self.page.locate(target, hidden_too=True)
            boxes = [
                self.in_document(placed.overlap(pane.view.box or placed)).grown(1, 1)
                for pane, matches in await self.page.matches(target)
                for placed in map(pane.view.place, await pane.ask(list[Box], "paintedBoxes", about=matches))
            ]
            if not boxes:
                raise still_hidden(target, match)
            return boxes + [box.grown(1, 1) for box in await self.unsearched_frames()]

        return await self.page.patience.until(painted)

    async def _located(self, locator: str) -> Box | None:
        if not locator:
            return None
        match = await self.page.locate(targets.named(locator))
        return self.in_document((await self.view_of(match)).place(match.element.box))


async def _shown_box(frame: Frame) -> Box | None:
    """In the top viewport."""
    try:
        element = await frame.frame_element()
        shows = await element.evaluate(_MAY_SHOW_CONTENT, frame.url == "about:blank")
        box = await element.bounding_box() if shows else None
    except Error:
        if frame.is_detached():
            return None
        raise
    return Box(**box) if box and box["width"] and box["height"] else None


def seen_through[Marking: Annotation | Redaction](view: FrameView, marking: Marking) -> Marking:
    changes: dict[str, object] = {}
    for name, value in marking:
        if isinstance(value, Box):
            changes[name] = view.place(value)
        elif isinstance(value, Point):
            changes[name] = view.place(Box.at(value)).centre
        elif name in _LENGTHS and value:
            changes[name] = value * view.scale
        elif name == "path" and value and view != FrameView():
            raise AnnotateError('A path cannot be moved or scaled. Draw it with image_annotate on "last".')
    return cast(Marking, marking.model_copy(update=changes))


def places_of(shape: Annotation) -> list[Box]:
    places = (value for _, value in shape if isinstance(value, Box | Point))
    return [Box.at(place) if isinstance(place, Point) else place for place in places]


def room_for(shapes: Sequence[Annotation], subject: Box) -> Box:
    """The subject, and all that the shapes may take up."""
    parts = [subject]
    for shape in shapes:
        for place in places_of(shape):
            if shape.type == "circle":
                radius = shape.radius or math.hypot(place.width, place.height) / 2
                place = Box.at(place.centre).grown(radius, radius)
            elif shape.type == "ellipse":
                place = place.grown(place.width * _BULGE, place.height * _BULGE)
            parts.append(place.grown(_ROOM_FOR_LINES, _ROOM_FOR_LINES))
            if shape.words or shape.type in ("arrow", "numberedBadge"):
                parts.append(
                    Box.at(place.centre).grown(_ROOM_FOR_WORDS[0], place.height / 2 + _ROOM_FOR_WORDS[1])
                )
                parts.append(place.grown(_ROOM_FOR_WORDS[0] * (shape.label_position in ("left", "right")), 0))
    return reduce(Box.joined, parts)
