"""What a mark on a figure has besides: its place in the figure's own terms, and the parts it is about."""

import math
from typing import Annotated, Literal

from pydantic import Field

from annotate_mcp.geometry import Length, Point, Value

MAX_HITS = 10
MAX_TEXTS = 200
MAX_LABEL_LENGTH = 300
MAX_ANCESTORS = 8
PATH_START_LENGTH = 30

Label = Annotated[str, Field(max_length=MAX_LABEL_LENGTH)]
Labels = Annotated[list[Label], Field(max_length=MAX_TEXTS)]


class Rect(Value):
    """In a figure's own units, which can be of any size, or as shares of its width and height."""

    x: float
    y: float
    width: float = Field(ge=0)
    height: float = Field(ge=0)

    def written(self, whole: Rect | None = None) -> str:
        """To a thousandth of `whole`, which for shares is 1."""
        side = min(whole.width, whole.height) if whole else 1
        decimals = max(0, 3 - math.floor(math.log10(side or 1)))
        x, y, width, height = (f"{value:z.{decimals}f}" for _, value in self)
        return f"{x},{y}" + (f" {width}×{height}" if self.width or self.height else "")


class Size(Value):
    width: Length
    height: Length


class Spot(Value):
    """A point has no size."""

    units: Rect
    """Of the viewBox, or the picture's own pixels."""
    share: Rect
    """From 0 to 1, from the top left."""


class OnFigure(Value):
    """A mark's geometry, which no zoom changes."""

    unit: Literal["viewBox", "pixels"]
    view_box: Rect
    spot: Spot
    ends: list[Spot] = Field(max_length=2)
    """An arrow's tail and head."""
    texts: Labels
    """All that a region holds, in reading order and once each."""
    hit_count: int = Field(ge=0)
    """How many parts a region has, named or not."""


class Part(Value):
    """What an element of a figure has besides its tag and id."""

    is_space: bool
    """It stands for empty space. Its element is then the figure, and its ancestors what lies around."""
    ancestors: list[Label] = Field(max_length=MAX_ANCESTORS)
    """Innermost first."""
    box: Rect
    """In the figure's units."""
    texts: Labels
    """Its runs of text, as they were drawn."""
    path: Annotated[str, Field(max_length=PATH_START_LENGTH)] | None = None
    """The start of its path data."""
    color: Annotated[str, Field(pattern=r"^#[0-9a-f]{6}$")] | None = None
    """Of a part with no words."""
    coverage: float | None = Field(default=None, ge=0, le=1)
    """How much of it lies in a region."""
    line: int = Field(ge=1)
    """In the SVG."""


class Likeness(Value):
    """What a part is recognised by in a later drawing, which may have other ids. Boxes are shares."""

    id: Label
    index: int = Field(ge=0)
    """Among its kin."""
    kind: Label
    """Its tag and id without their numbers, and those of the groups around it. Its kin have the same."""
    kin: int = Field(ge=0)
    says: Label
    paint: Label
    series: Label = ""
    """What a legend calls it."""
    profile: list[float] = Field(max_length=16)
    """Its height from left to right, which a change of scale leaves alone."""
    twins: int = Field(ge=0)
    """How many of its kin say the same, or if it says nothing, look the same."""
    seat: Rect
    """Its box within the one around it and its twins."""
    box: Rect


class FigureAnchor(Value):
    token: Label
    version: Label
    """Of the figure that was marked."""
    part: Likeness | None = None
    """None on empty space."""
    box: Rect
    """The mark's, as shares of the figure."""
    pivot: Point
    """The point of it that keeps its place in the part."""
    shown: Size
    """The figure's size on the screen then, at which the strokes are."""
    room: Size
    """What the figure was fitted into: the window's size times the zoom."""
    trail: list[Label] = Field(max_length=MAX_ANCESTORS + 1)
    """What a pin could be about, innermost first."""
    level: int = Field(ge=0)
    """Which of those it is about."""
