"""What to draw on a picture and what to hide, in the vocabulary of annot-annotator's JSON."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel
from pydantic.json_schema import SkipJsonSchema

from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging.colors import Intent
from annotate_mcp.imaging.fields import NUMBER, CssColor, Description, Words, plainly

MOST_ANNOTATIONS = 500
MOST_REDACTIONS = 2000

Side = Literal["below", "above", "right", "left"]
Corner = Literal["topLeft", "topRight", "bottomLeft", "bottomRight"]
Shape = Literal[
    "rect", "circle", "ellipse", "arrow", "text", "callout", "numberedBadge", "freehand", "focusMask"
]


def _in_pixels(box: Box) -> Box:
    if max(box.x, box.y, box.width, box.height) <= 1 and 0 < box.width * box.height < 1:
        raise ValueError("a box is in pixels, and this one runs from 0 to 1")
    return box


PixelBox = Annotated[
    Box, AfterValidator(_in_pixels), plainly("object", properties=dict.fromkeys(Box.model_fields, NUMBER))
]
PixelPoint = Annotated[Point, plainly("object", properties=dict.fromkeys(Point.model_fields, NUMBER))]
Size = Annotated[float, Field(ge=4, le=1000), plainly("number")]

_OTHER_PLACES: dict[Shape, tuple[str, ...]] = {
    "circle": ("center", "radius"),
    "arrow": ("from", "to"),
    "text": ("at",),
    "freehand": ("path",),
}


class Annotation(Description):
    """A shape. Each takes a `bbox` in pixels, or the place that is natural to it."""

    model_config = ConfigDict(alias_generator=to_camel)

    type: Shape
    bbox: PixelBox | None = None
    content: Words = Field("", description="The words, or any shape's label")
    label_position: Side | None = None
    intent: Intent | None = None
    color: CssColor | None = None
    stroke: CssColor | None = None
    stroke_width: Annotated[float, Field(ge=0, le=200), plainly("number")] | None = None
    fill: CssColor | None = None
    font_size: Size | None = None
    center: PixelPoint | None = None
    radius: Annotated[float, Field(gt=0, le=100_000), plainly("number")] | None = None
    from_: PixelPoint | None = Field(None, alias="from")
    to: PixelPoint | None = None
    at: PixelPoint | None = None
    number: Annotated[int, Field(ge=0, le=99_999), plainly("integer")] | None = None
    path: Annotated[str, Field(max_length=200_000), plainly("string")] | None = Field(
        None, description="SVG path data"
    )
    blur: bool = Field(False, description="focusMask: blur, not dim")
    # The rest are in the docs and in the answer to a wrong field, and not in every conversation.
    label: SkipJsonSchema[Words] = ""
    target_bbox: SkipJsonSchema[PixelBox | None] = None
    cutout: SkipJsonSchema[PixelBox | None] = None
    anchor: SkipJsonSchema[Literal["start", "middle", "end"]] = "start"
    placement: SkipJsonSchema[Literal["auto", Corner]] = "auto"
    badge_size: SkipJsonSchema[Size | None] = None
    dim_color: SkipJsonSchema[CssColor | None] = None
    prefer_color: SkipJsonSchema[CssColor] = "red"
    min_contrast: SkipJsonSchema[Annotated[float, Field(ge=0)]] = 140
    image_width: SkipJsonSchema[float | None] = None
    image_height: SkipJsonSchema[float | None] = None

    @property
    def target(self) -> Box | None:
        return self.bbox or self.target_bbox or self.cutout

    @property
    def words(self) -> str:
        return (self.content or self.label).strip()

    @property
    def has_place(self) -> bool:
        other = _OTHER_PLACES.get(self.type)
        if self.target and self.type != "freehand":
            return True
        return other is not None and self.model_dump(by_alias=True, exclude_none=True).keys() >= set(other)

    @classmethod
    def refuse(cls, given: dict[str, Any]) -> None:
        if given.get("type") == "raw" or "svgFragment" in given:
            raise ValueError('raw SVG (type "raw", svgFragment) is not drawn; use shapes, or a freehand path')

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.has_place:
            places = [
                " and ".join(_OTHER_PLACES.get(self.type, ())),
                "" if self.type == "freehand" else "bbox",
            ]
            raise ValueError(f"{self.type} needs {', or '.join(filter(None, places))}")
        if self.type in ("text", "callout") and not self.words:
            raise ValueError(f"{self.type} needs content")
        return self


class Redaction(Description):
    bbox: PixelBox
    style: Literal["solid", "mosaic", "blur"] = "solid"
    color: CssColor = "black"
