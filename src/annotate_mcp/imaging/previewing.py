"""A small picture of a large one, which costs a model few tokens."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PIL import Image

from annotate_mcp.imaging.fields import checked, validated
from annotate_mcp.imaging.framing import Framing, Limits
from annotate_mcp.imaging.legend import Legend
from annotate_mcp.imaging.loading import Source, load_reduced
from annotate_mcp.imaging.overlaying import Overlay, Overlayer, draw_grid
from annotate_mcp.imaging.overlays import (
    MOST_OVERLAYS,
    Edges,
    Grid,
    Keypoint,
    LabelledBox,
    Polygon,
    Segmentation,
)
from annotate_mcp.imaging.segments import Segments, load_mask

type _Given[Model] = Model | Mapping[str, Any]

# A JPEG is decoded at least this many times as large as it is shown, which keeps its preview sharp.
_HEADROOM = 1.5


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
    style: Segmentation | None = checked(Segmentation | None, mask, "mask")
    shapes: list[Overlay] = [
        *validated(LabelledBox, boxes, "boxes", MOST_OVERLAYS),
        *validated(Polygon, polygons, "polygons", MOST_OVERLAYS),
        *validated(Keypoint, keypoints, "keypoints", MOST_OVERLAYS),
    ]
    image, size = load_reduced(source, lambda size: _HEADROOM * Framing.of(size, crop, limits).scale)
    framing, segments, legend = Framing.of(size, crop, limits), None, None
    if style:
        framing, segments, legend = _segmented(style, framing, limits)
    shown = framing.cut_from(image)
    if segments:
        shown = segments.blended_over(shown)
    step = draw_grid(shown, lines, framing) if lines else None

    overlayer = Overlayer(shown, framing)
    for shape in shapes:
        overlayer.draw(shape)
    if segments and not legend:
        for segment, middle in segments.middles():
            overlayer.name_area(*segments.key(segment), middle)
    left_out = overlayer.finish()
    shown = legend.under(overlayer.canvas.image) if legend else overlayer.canvas.image
    return Preview(shown, framing, step, segments.ids if segments else [], left_out)


def _segmented(
    style: Segmentation, framing: Framing, limits: Limits
) -> tuple[Framing, Segments, Legend | None]:
    """The picture gives up the height that a legend needs."""
    mask = load_mask(style.source)
    segments = Segments(mask, style, framing)
    if not (style.legend and segments.ids):
        return framing, segments, None
    legend = Legend([*map(segments.key, segments.ids)], framing.size[0], limits)
    smaller = Framing.of(framing.original_size, framing.crop, legend.room_for_picture)
    return smaller, Segments(mask, style, smaller), legend
