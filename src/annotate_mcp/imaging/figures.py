"""An annotation worked out for one picture: its lines, its colour and what its label is about."""

import itertools
import math
from dataclasses import dataclass
from functools import reduce
from typing import cast

from PIL import Image, ImageStat

from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging import outlines
from annotate_mcp.imaging.annotations import Annotation
from annotate_mcp.imaging.colors import Color, contrasting, parse_color
from annotate_mcp.imaging.picture import Picture, opaque

_LINE_WIDTH = 3
_BREATH = 3  # Between a ring and what it encloses.
_SURROUNDINGS = 8


@dataclass(frozen=True)
class Figure:
    annotation: Annotation
    ink: Color
    width: float
    paths: list[list[Point]]
    bounds: Box
    """Of its lines, or of its target if it has none."""


def figure_of(annotation: Annotation, picture: Picture, unit: float) -> Figure:
    width = round(_LINE_WIDTH * unit) if annotation.stroke_width is None else annotation.stroke_width
    target = annotation.target and picture.part_in_view(annotation.target)
    paths = _paths(annotation, target, picture.area, width, unit)
    points = list(itertools.chain(*paths))
    bounds = (
        reduce(Box.joined, map(Box.at, points)) if points else target or Box.at(cast(Point, annotation.at))
    )
    bounds = picture.part_in_view(bounds)
    if given := annotation.stroke or annotation.color or annotation.intent:
        ink = parse_color(given)
    else:
        reach = _SURROUNDINGS * unit
        around = _surroundings(picture, bounds.grown(reach, reach), target)
        ink = contrasting(around, parse_color(annotation.prefer_color), annotation.min_contrast)
    return Figure(annotation, ink, width, paths, bounds)


def _paths(shape: Annotation, target: Box | None, area: Box, width: float, unit: float) -> list[list[Point]]:
    breath = _BREATH * unit + width / 2
    match shape.type:
        case "freehand" if shape.path is not None:
            return outlines.svg_path(shape.path)
        case "circle" if shape.center and shape.radius:
            return [outlines.ellipse(Box.at(shape.center).grown(shape.radius, shape.radius))]
        case "circle" if target:
            radius = math.hypot(target.width, target.height) / 2 + breath
            return [outlines.ellipse(Box.at(target.centre).grown(radius, radius))]
        case "ellipse" if target:
            # Such an ellipse goes through the box's corners.
            across, down = (side / math.sqrt(2) + breath for side in (target.width, target.height))
            return [outlines.ellipse(Box.at(target.centre).grown(across, down))]
        case "rect" | "callout" | "numberedBadge" if target:
            return [_frame(target, area, width)]
        case "arrow" if shape.from_ and shape.to:
            return [[shape.from_, shape.to]]
    return []


def _frame(box: Box, area: Box, width: float) -> list[Point]:
    """A line around a box that covers only its outermost pixels, and stays in the picture."""
    outset, inset = max(0, width / 2 - 1), min(width, area.width, area.height) / 2
    whole = Box.between(*map(round, (box.x, box.y, box.right, box.bottom)))
    return outlines.rectangle(whole.grown(outset, outset).overlap(area.grown(-inset, -inset)), width / 2)


def _surroundings(picture: Picture, area: Box, target: Box | None) -> Color:
    """The mean colour of the area, without the target."""
    part = picture.cut(area.overlap(picture.area))
    band = Image.new("1", part.image.size, 1)
    if target:
        band.paste(0, part.pixel_box(target))
    mean = ImageStat.Stat(opaque(part.image), band if band.getbbox() else None).mean
    return Color(*map(round, mean))
