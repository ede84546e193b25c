"""Points and boxes, shared by marks and pictures."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

# Chromium lays out nothing beyond 2**25 pixels.
_FARTHEST = 2**26

Coordinate = Annotated[float, Field(ge=-_FARTHEST, le=_FARTHEST)]
Length = Annotated[float, Field(ge=0, le=_FARTHEST)]


class Value(BaseModel):
    """An immutable record, so that what has changed can be told by identity."""

    # A process uses few of the records, and building the validators of all would slow every start.
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Point(Value):
    x: Coordinate
    y: Coordinate


class Box(Value):
    x: Coordinate
    y: Coordinate
    width: Length
    height: Length

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> Box:
        return cls(x=left, y=top, width=right - left, height=bottom - top)

    @classmethod
    def at(cls, point: Point) -> Box:
        return cls(x=point.x, y=point.y, width=0, height=0)

    def __str__(self) -> str:
        size = f" {self.width:.0f}×{self.height:.0f}" if self.width or self.height else ""
        return f"{self.x:.0f},{self.y:.0f}{size}"

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def offset(self, x: float, y: float) -> Point:
        """The point that far from the top left corner."""
        return Point(x=self.x + x, y=self.y + y)

    @property
    def centre(self) -> Point:
        return self.offset(self.width / 2, self.height / 2)

    def holds(self, other: Box) -> bool:
        across = self.x <= other.x and other.right <= self.right
        return across and self.y <= other.y and other.bottom <= self.bottom

    def moved(self, x: float, y: float) -> Box:
        return Box(x=self.x + x, y=self.y + y, width=self.width, height=self.height)

    def overlap(self, other: Box) -> Box:
        """It has no size if they do not meet."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box.between(left, top, max(left, right), max(top, bottom))

    def grown(self, x: float, y: float) -> Box:
        return Box.between(self.x - x, self.y - y, self.right + x, self.bottom + y)

    def joined(self, other: Box) -> Box:
        return Box.between(
            min(self.x, other.x),
            min(self.y, other.y),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def kept_within(self, bounds: Box) -> Box:
        """Slide into `bounds`, and shrink only where it does not fit."""
        width, height = min(self.width, bounds.width), min(self.height, bounds.height)
        x = max(bounds.x, min(self.x, bounds.right - width))
        y = max(bounds.y, min(self.y, bounds.bottom - height))
        return Box(x=x, y=y, width=width, height=height)
