"""What a preview can show over its picture. Places run from 0 to 1 across the whole, uncropped source."""

from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from annotate_mcp.imaging.fields import NUMBER, CssColor, Description, Words, plainly

MOST_OVERLAYS = 1000
LONGEST_SIDE = 8000
# Models overshoot an edge a little, and a rotated box's corner does. More than this is pixels by mistake.
_SLACK = 0.1


def _flattened(given: Any) -> Any:
    if isinstance(given, dict) and given.keys() == {"x", "y"}:
        return [given["x"], given["y"]]
    if isinstance(given, dict) and given.keys() == {"x", "y", "width", "height"}:
        if all(isinstance(value, int | float) for value in given.values()):
            return [given["x"], given["y"], given["x"] + given["width"], given["y"] + given["height"]]
    elif isinstance(given, list | tuple) and all(isinstance(pair, list | tuple | dict) for pair in given):
        return [number for pair in given for number in _flattened(pair)]
    return given


def _normalised(numbers: list[float]) -> list[float]:
    if outside := [number for number in numbers if not -_SLACK <= number <= 1 + _SLACK]:
        raise ValueError(f"{outside[0]:g} is outside the picture, whose coordinates run from 0 to 1")
    if len(numbers) % 2:
        raise ValueError("coordinates come in pairs of x and y")
    return numbers


def _a_box(numbers: list[float]) -> list[float]:
    if len(numbers) != 4 or numbers[0] >= numbers[2] or numbers[1] >= numbers[3]:
        raise ValueError("a box is [x_min, y_min, x_max, y_max], each minimum below its maximum")
    if min(numbers[2:]) <= 0 or max(numbers[:2]) >= 1:
        raise ValueError("the box is outside the picture, whose coordinates run from 0 to 1")
    return numbers


Coordinates = Annotated[list[float], BeforeValidator(_flattened)]
_Places = Annotated[Coordinates, AfterValidator(_normalised)]
_ARRAY = plainly("array", items=NUMBER)
Edges = Annotated[_Places, AfterValidator(_a_box), _ARRAY]
Count = Annotated[int, Field(ge=1, le=LONGEST_SIDE), plainly("integer")]
_Opacity = Annotated[float, Field(ge=0, le=1), plainly("number")]


class _Shorthand(Description):
    """It may be given as the value of its main field alone."""

    main_field: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, given: Any) -> Any:
        return given if isinstance(given, dict | cls) else {cls.main_field: given}


class _Labelled(_Shorthand):
    label: Words = ""
    color: CssColor | None = None


class LabelledBox(_Labelled):
    main_field = "bbox"
    bbox: Edges


class Keypoint(_Labelled):
    main_field = "point"
    point: Annotated[_Places, Field(min_length=2, max_length=2), _ARRAY]


class Polygon(_Labelled):
    main_field = "points"
    points: Annotated[_Places, Field(min_length=6, max_length=20_000), _ARRAY]


class Grid(Description):
    columns: Count = 10
    rows: Count = 10
    cell_width: Count | None = Field(None, description="In pixels, instead of columns")
    cell_height: Count | None = None
    color: CssColor | None = None
    opacity: _Opacity = 0.5
    line_width: Count = 1


class Segmentation(_Shorthand):
    """A single-channel picture of ids, with 0 as the background."""

    main_field = "source"
    source: Annotated[Any, plainly("string")]
    names: Annotated[dict[int, Words], plainly("object", description="By id")] = Field(default_factory=dict)
    legend: bool = False
    opacity: _Opacity = 0.5
