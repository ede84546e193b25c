"""A small picture of a large one, which costs a model few tokens."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PIL import Image

from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.imaging import segments
from annotate_mcp.imaging.fields import checked, validated
from annotate_mcp.imaging.framing import Framing, Limits
from annotate_mcp.imaging.loading import Source, load_reduced
from annotate_mcp.imaging.overlaying import Overlayer, draw_grid
from annotate_mcp.imaging.overlays import (
    MOST_OVERLAYS,
    Edges,
    Grid,
    Keypoint,
    LabelledBox,
    Polygon,
    Segmentation,
)

type _Given[Model] = Model | Mapping[str, Any]

# A JPEG is decoded at least this many times as large as it is shown, which keeps its preview sharp.
_HEADROOM = 1.5
_SMALLEST_WITH_LEGEND = (96, 48)


@dataclass(frozen=True)
class Preview:
    image: Image.Image
    framing: Framing
    grid_step: tuple[float, float] | None = None
    """A cell's size, from 0 to 1 of the whole source."""
    ids: Sequence[int] = ()
    """The mask's ids that show, the largest first."""
    labels_left_out: int = 0


def preview(
    source: Source,
    *,
    crop: Sequence[float] | None = None,
    limits: Limits = Limits(384, 384),  # noqa: B008
    grid: _Given[Grid] | None = None,
    boxes: Iterable[_Given[LabelledBox]] = (),
    keypoints: Iterable[_Given[Keypoint]] = (),
    polygons: Iterable[_Given[Polygon]] = (),
    mask: _Given[Segmentation] | Source | None = None,
) -> Preview:
    """Crop, fit and overlay. All places run from 0 to 1 across the whole source."""
    crop, lines = checked(Edges | None, crop, "crop"), checked(Grid | None, grid, "grid")
    segmentation = checked(Segmentation | None, mask, "mask")
    shapes = (
        validated(LabelledBox, boxes, "boxes", MOST_OVERLAYS),
        validated(Polygon, polygons, "polygons", MOST_OVERLAYS),
        validated(Keypoint, keypoints, "keypoints", MOST_OVERLAYS),
    )
    id_image = segmentation and segments.load_ids(segmentation.source)
    image, size = load_reduced(source, lambda size: _HEADROOM * Framing.of(size, crop, limits).scale)
    framing, legend = Framing.of(size, crop, limits), None
    if segmentation and segmentation.legend:
        legend, framing = _with_legend(framing, limits, segmentation, segments.ids_shown(id_image, framing))
    shown = framing.cut_from(image)
    ids = segments.ids_shown(id_image, framing) if segmentation else None
    if ids is not None:
        shown = segments.blended(shown, ids, segmentation.opacity)
    step = lines and add_grid(shown, lines, framing)

    overlayer = Overlayer(shown, framing)
    for box in shapes[0]:
        overlayer.box(box)
    for polygon in shapes[1]:
        overlayer.polygon(polygon)
    for keypoint in shapes[2]:
        overlayer.keypoint(keypoint)
    if ids is not None and not legend:
        for segment, middle in itertools.islice(segments.middles(ids), MOST_OVERLAYS):
            overlayer.label(
                segmentation.names.get(segment, str(segment)), segments.color_of(segment), Box.at(middle)
            )
    left_out = overlayer.finish()
    shown = legend.under(overlayer.canvas.image) if legend else overlayer.canvas.image
    return Preview(shown, framing, step, [] if ids is None else segments.present(ids), left_out)


def add_grid(image: Image.Image, grid: Grid, framing: Framing) -> tuple[float, float]:
    """Returns a cell's size, from 0 to 1 of the whole source."""
    (across, down), (left, top, right, bottom) = draw_grid(image, grid), framing.crop
    return across / image.width * (right - left), down / image.height * (bottom - top)


def _with_legend(
    framing: Framing, limits: Limits, segmentation: Segmentation, ids: segments.Ids
) -> tuple[segments.Legend, Framing]:
    """The picture gives up what height the legend needs, and at most half."""
    width = min(limits.width, max(framing.size[0], 2 * _SMALLEST_WITH_LEGEND[0]))
    height = min(limits.height, limits.pixels // width)
    if width < _SMALLEST_WITH_LEGEND[0] or height < _SMALLEST_WITH_LEGEND[1]:
        raise AnnotateError("A preview this small has no room for a legend. Allow a larger one.")
    names = {segment: segmentation.names.get(segment, str(segment)) for segment in segments.present(ids)}
    legend = segments.Legend.of(names, width, height // 2)
    room = replace(limits, width=width, height=height - legend.size[1])
    return legend, Framing.of(framing.original_size, framing.crop, room)
