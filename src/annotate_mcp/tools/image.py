"""The tools for pictures."""

from typing import Annotated, Any, Literal

from mcp.server.mcpserver.tools import Tool
from mcp.types import CallToolResult
from pydantic import BeforeValidator, Field, FiniteFloat

from annotate_mcp import imaging
from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging.annotations import Annotation, Redaction
from annotate_mcp.imaging.coordinates import AxisOrder
from annotate_mcp.imaging.fields import NUMBER, Format, plainly
from annotate_mcp.imaging.overlays import Count, Keypoint, LabelledBox, Polygon, Segmentation
from annotate_mcp.session import Session
from annotate_mcp.settings import Settings
from annotate_mcp.tools import results
from annotate_mcp.tools.pictures import (
    Crop,
    ListOrOne,
    OptionalGrid,
    framing_facts,
    limits_of,
    picture_result,
)
from annotate_mcp.tools.plain import Output, tool

_MOST_LISTED = 200


def _shapes(given: Any) -> Any:
    is_one = isinstance(given, list) and not any(isinstance(each, list) for each in given)
    return [given] if is_one else given


Length = Annotated[FiniteFloat, Field(gt=0), plainly("number")]
Width = Annotated[Count | None, BeforeValidator(lambda given: None if given == "original" else given)]
Shapes = Annotated[
    list[list[FiniteFloat]],
    BeforeValidator(_shapes),
    plainly("array", items={"type": "array", "items": NUMBER}),
]


def image_tools(session: Session, settings: Settings) -> list[Tool]:
    studio = session.studio

    async def image_annotate(
        image: Annotated[
            str, Field(description='A path, a URL, a data URL, or "last" for the previous picture')
        ],
        annotations: Annotated[list[Annotation] | None, ListOrOne] = None,
        redactions: Annotated[list[Redaction] | None, ListOrOne] = None,
        format: Format | None = None,  # noqa: A002
        width: Annotated[Width, Field(description="Scale the result down to 1280, 1920, 2560…")] = None,
        output: Output = None,
        overwrite: bool = False,
    ) -> CallToolResult:
        """Draw on a picture and burn redactions into it. Places are in its pixels. Every shape but freehand
        takes a bbox; a circle also center and radius, an arrow from and to, text and a callout at. With no
        colour or intent, one that stands out is chosen."""
        destination = studio.destination(output, format, "png", overwrite=overwrite)
        source = await studio.picture(image)
        drawn = await studio.run(lambda: imaging.annotate(source, annotations or [], redactions or []))
        result = await studio.run(lambda: imaging.fitted(drawn, width or drawn.width, drawn.height))
        return await picture_result(studio, result, destination, {"original_size": drawn.size})

    async def image_compare(
        before: str,
        after: str,
        threshold: Annotated[float, Field(description="0 to 1; lower sees fainter changes")] = 0.1,
        output: Output = None,
        overwrite: bool = False,
    ) -> CallToolResult:
        """Compare two pictures: the after picture with changed regions boxed, their list and the count of
        changed pixels. Anti-aliasing is ignored."""
        destination = studio.destination(output, None, "png", overwrite=overwrite)
        old, new = await studio.picture(before), await studio.picture(after)
        found = await studio.run(lambda: imaging.compare(old, new, threshold))
        largest = set(sorted(found.regions, key=lambda box: -box.width * box.height)[:_MOST_LISTED])
        facts: dict[str, object] = {
            "changed_pixels": found.changed_pixels,
            "regions": [{side: int(value) for side, value in box} for box in found.regions if box in largest],
            "regions_not_listed": max(0, len(found.regions) - _MOST_LISTED) or None,
        }
        if found.before_size != found.after_size:
            facts |= {"before_size": found.before_size, "after_size": found.after_size}
        return await picture_result(studio, found.image, destination, facts)

    async def image_preview(
        source: str,
        crop: Crop = None,
        max_width: Count | None = None,
        max_height: Count | None = None,
        target_pixels: Annotated[int, Field(ge=1), plainly("integer")] | None = None,
        upscale: bool = False,
        grid: Annotated[OptionalGrid, Field(description="{} is 10×10")] = None,
        boxes: Annotated[list[LabelledBox] | None, ListOrOne] = None,
        keypoints: Annotated[list[Keypoint] | None, ListOrOne] = None,
        polygons: Annotated[list[Polygon] | None, ListOrOne] = None,
        mask: Annotated[Segmentation | None, Field(description="A one-channel picture of ids")] = None,
        format: Format | None = None,  # noqa: A002
        output: Output = None,
        overwrite: bool = False,
    ) -> CallToolResult:
        """See a picture for few tokens: cropped, fitted (384 px, or to the limits given) and overlaid. All
        coordinates run from 0 to 1 across the whole source; a bbox is like crop, and points are
        [x, y, x, y…]. A pixel x of the preview is at crop[0] × original width + x / scale."""
        destination = studio.destination(output, format, "jpeg", overwrite=overwrite)
        picture = await studio.picture(source)
        ids = mask and mask.model_copy(update={"source": await studio.file(str(mask.source))})
        made = await studio.run(
            lambda: imaging.preview(
                picture,
                crop=crop,
                limits=limits_of(settings, max_width, max_height, target_pixels, upscale=upscale),
                grid=grid,
                boxes=boxes or [],
                keypoints=keypoints or [],
                polygons=polygons or [],
                mask=ids,
            )
        )
        facts = framing_facts(made.framing, made.grid_step) | {
            "ids": sorted(made.ids[:_MOST_LISTED]) if mask else None,
            "ids_not_listed": len(made.ids[_MOST_LISTED:]) or None,
            "labels_left_out": made.labels_left_out or None,
        }
        return await picture_result(studio, made.image, destination, facts)

    async def image_coordinates(
        operation: Literal["normalize", "denormalize", "corners"],
        coordinates: Shapes,
        width: Length | None = None,
        height: Length | None = None,
        crop: Crop = None,
        order: AxisOrder = "xy",
        radians: bool = False,
    ) -> CallToolResult:
        """normalize: lists of x, y, x, y… in a frame of `width` by `height` that shows `crop`, to 0-1 of the
        whole source. denormalize: back. corners: [cx, cy, w, h, clockwise degrees] to four corners; for 0-1
        boxes give the picture's width and height."""
        if operation == "corners":
            aspect_ratio = width / height if width and height else 1
            converted = imaging.corners(coordinates, aspect_ratio, radians=radians)
        elif width and height:
            convert = imaging.normalize if operation == "normalize" else imaging.denormalize
            converted = convert(coordinates, (width, height), crop, order)
        else:
            raise AnnotateError(
                f"{operation} needs the width and height of the frame, such as a preview's size."
            )
        return results.with_facts(
            [], {"coordinates": [[round(each, 6) + 0 for each in shape] for shape in converted]}
        )

    async def color_from_text(text: str) -> CallToolResult:
        """The stable colour that previews give this label or mask id."""
        color = imaging.color_from_text(text)
        return results.with_facts([], {"hex": color.hex, "rgb": color[:3]})

    return [
        tool(image_annotate),
        tool(image_compare),
        tool(image_preview),
        tool(image_coordinates, read_only=True),
        tool(color_from_text, read_only=True),
    ]
