"""Draws annotations on a picture, and burns redactions into it."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, get_args

from PIL import Image

from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging import outlines
from annotate_mcp.imaging.annotations import MOST_ANNOTATIONS, MOST_REDACTIONS, Annotation, Corner, Redaction
from annotate_mcp.imaging.colors import parse_color
from annotate_mcp.imaging.drawing import Canvas, badge_box
from annotate_mcp.imaging.fields import validated
from annotate_mcp.imaging.figures import Figure, figure_of
from annotate_mcp.imaging.focusing import focus
from annotate_mcp.imaging.labels import Label, labels_for, shortest_way
from annotate_mcp.imaging.lettering import BASELINE
from annotate_mcp.imaging.loading import Source, load
from annotate_mcp.imaging.picture import Picture, unit_for
from annotate_mcp.imaging.placing import SIDES, Layout, Spot
from annotate_mcp.imaging.redacting import burn, clear_hidden_pixels

# In units, which are pixels on a laptop's screen.
_FONT_SIZE = 15
_BADGE_SIZE = 26
_GAP = 7
_ARROW_LENGTH = 56
_FEATHER = 5
_BLUR = 7
_DIM = "#00000080"
_DIM_OF_BLUR = "#00000026"


def annotate(
    source: Source,
    annotations: Iterable[Annotation | Mapping[str, Any]] = (),
    redactions: Iterable[Redaction | Mapping[str, Any]] = (),
    *,
    scale: float | None = None,
) -> Image.Image:
    """A new picture. Lines and letters grow with its size, or with `scale`, a screenshot's pixel ratio."""
    shapes = validated(Annotation, annotations, "annotations", MOST_ANNOTATIONS)
    hidden = validated(Redaction, redactions, "redactions", MOST_REDACTIONS)
    image = load(source)
    unit = scale or unit_for(image.size)
    canvas = Canvas(Picture.whole(image), rim_width=max(1, round(unit / 2)), copy=image is source)
    for index, redaction in enumerate(hidden):
        with _naming(f"redactions.{index}"):
            burn(canvas.image, redaction)
    if hidden:
        clear_hidden_pixels(canvas.image)
    figures = []
    for index, shape in enumerate(shapes):
        with _naming(f"annotations.{index}"):
            figures.append(figure_of(shape, Picture.whole(canvas.image), unit))
    _Illustrator(canvas, unit).draw(figures)
    return canvas.image


@contextmanager
def _naming(culprit: str) -> Iterator[None]:
    try:
        yield
    except AnnotateError as error:
        raise AnnotateError(f"{culprit}: {error}") from error


class _Illustrator:
    """Lays everything out before it draws the words, so that no line crosses them."""

    def __init__(self, canvas: Canvas, unit: float) -> None:
        self._canvas = canvas
        self._unit = unit
        self._layout = Layout(canvas.area, margin=2 * unit)

    def draw(self, figures: Sequence[Figure]) -> None:
        self._focus([figure for figure in figures if figure.annotation.type == "focusMask"])
        for figure in figures:
            self._shape(figure)
        numbered = [figure for figure in figures if figure.annotation.type == "numberedBadge"]
        badges = [(figure, *self._place_badge(figure, count)) for count, figure in enumerate(numbered, 1)]
        labels = []
        # Words with a place of their own choose first.
        for index, figure in sorted(enumerate(figures), key=lambda each: each[1].annotation.at is None):
            with _naming(f"annotations.{index}"):
                if placed := self._place_label(figure):
                    labels.append((figure, *placed))
        for figure, box, number in badges:
            self._canvas.badge(box.centre, number, figure.ink, box.height)
        for figure, box, label in labels:
            self._label(figure, box, label)

    def _focus(self, masks: Sequence[Figure]) -> None:
        """Several masks are one with several openings, or each would dim the others' targets."""
        if masks:
            blurs = any(mask.annotation.blur for mask in masks)
            given = (mask.annotation.dim_color for mask in masks)
            dim = parse_color(next(filter(None, given), _DIM_OF_BLUR if blurs else _DIM))
            boxes = [mask.bounds for mask in masks]
            focus(self._canvas.image, boxes, dim, blurs * _BLUR * self._unit, round(_FEATHER * self._unit))

    def _shape(self, figure: Figure) -> None:
        shape = figure.annotation
        if shape.type == "arrow" and figure.paths:
            self._arrow(figure, *figure.paths[0])
            return
        self._layout.spare(figure.bounds)
        if shape.fill and shape.type != "numberedBadge":
            for path in figure.paths:
                self._canvas.fill([*path, path[0]], shape.fill)
        if figure.width:
            self._canvas.lines(figure.paths, figure.ink, figure.width)

    def _arrow(self, figure: Figure, tail: Point, tip: Point) -> None:
        width = figure.width or 1
        shaft, head = outlines.arrow(tail, tip, head_length=6 * self._unit + 3 * width)
        self._canvas.arrow(shaft, head, figure.ink, width)
        for step in range(1, 9):
            along = Point(x=tail.x + (tip.x - tail.x) * step / 8, y=tail.y + (tip.y - tail.y) * step / 8)
            self._layout.spare(Box.at(along).grown(2 * width, 2 * width))

    def _place_badge(self, figure: Figure, count: int) -> tuple[Box, str]:
        shape, bounds = figure.annotation, figure.bounds
        number = str(count if shape.number is None else shape.number)
        size = shape.badge_size or round(_BADGE_SIZE * self._unit)
        # A little out from the corner, so that it hides next to nothing of a small target.
        around = bounds.grown(size / 5, size / 5)
        centres = itertools.product((0, around.height), (0, around.width))
        choices = [
            badge_box(around.offset(x, y), number, size)
            for corner, (y, x) in zip(get_args(Corner), centres, strict=True)
            if shape.placement in ("auto", corner)
        ]
        box = self._layout.first_free(choices)
        if not box and (box := self._layout.near(choices[0])):
            self._lead(figure, box)
        # Only a picture that is full, or smaller than a badge, has it cover another.
        return box or choices[0].kept_within(self._canvas.area), number

    def _lead(self, figure: Figure, start: Box) -> None:
        self._canvas.lines(
            [shortest_way(Box.at(start.centre), _subject(figure))], figure.ink, 1.5 * self._unit
        )

    def _place_label(self, figure: Figure) -> tuple[Box, Label] | None:
        """Also draws what joins the label to its target."""
        shape = figure.annotation
        points = shape.type == "callout" or (shape.type == "arrow" and not figure.paths)
        if not shape.words:
            if points:
                self._point_at(figure, self._room(figure, (0, 0), _ARROW_LENGTH))
            return None
        for label in labels_for(shape.words, shape.font_size or _FONT_SIZE * self._unit, self._canvas.area):
            if shape.at:
                box = self._layout.near(_at_baseline(label, shape.at, shape.anchor))
                spot = Spot(box, is_apart=False) if box else None
            else:
                spot = self._room(figure, label.size, _ARROW_LENGTH if points else _GAP)
            if not spot:
                continue
            if points:
                self._point_at(figure, spot)
            elif spot.is_apart:
                self._lead(figure, spot.box)
            return spot.box, label
        raise AnnotateError("The picture has no room left for its words. Use fewer, or a larger picture.")

    def _room(self, figure: Figure, size: tuple[float, float], gap: float) -> Spot | None:
        side = figure.annotation.label_position
        sides = sorted(SIDES, key=lambda other: other != side)
        if figure.annotation.type == "arrow" and figure.paths and not side:
            sides = sorted(SIDES, key=lambda other: other != _behind(*figure.paths[0]))
        reach = gap * self._unit + figure.width / 2
        return self._layout.beside(_subject(figure), size, reach, sides, insist=side is not None)

    def _point_at(self, figure: Figure, spot: Spot | None) -> None:
        start = spot.box if spot else Box.at(self._canvas.area.offset(0, 0))
        # From under the plate, whose corners are round.
        start = start.grown(-min(start.width, start.height) / 4, -min(start.width, start.height) / 4)
        clearance = figure.width + self._unit
        tail, tip = shortest_way(start, figure.bounds.grown(clearance, clearance))
        # From on top of its target, an arrow can only point at the middle.
        self._arrow(
            figure, *(shortest_way(start, Box.at(figure.bounds.centre)) if tail == tip else (tail, tip))
        )

    def _label(self, figure: Figure, box: Box, label: Label) -> None:
        shape = figure.annotation
        if shape.type == "text":
            letters = parse_color(shape.color) if shape.color else figure.ink
            plate = parse_color(shape.fill) if shape.fill else letters.opposite
        else:
            plate = figure.ink.with_opacity(1)
            letters = plate.opposite
        label.draw(self._canvas, box, plate, letters)


def _subject(figure: Figure) -> Box:
    """What a label goes beside. For an arrow that is its tail, so that the words hide nothing at its tip."""
    is_arrow = figure.annotation.type == "arrow" and figure.paths
    return Box.at(figure.paths[0][0]) if is_arrow else figure.bounds


def _behind(tail: Point, tip: Point) -> str:
    angle = math.atan2(tail.y - tip.y, tail.x - tip.x)
    return ("right", "below", "left", "above")[round(angle / (math.pi / 2)) % 4]


def _at_baseline(label: Label, at: Point, anchor: str) -> Box:
    """As in SVG, the point is on the first line's baseline."""
    (across, down), (width, height) = label.padding, label.size
    before = {"start": across, "middle": width / 2, "end": width - across}[anchor]
    return Box(x=at.x - before, y=at.y - down - BASELINE * label.lettering.size, width=width, height=height)
