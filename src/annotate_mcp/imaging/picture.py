"""A picture that knows which part of a page it shows."""

import io
import math
from dataclasses import dataclass

from PIL import Image

from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box, Point


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    area: Box
    """What the image shows, in the units that callers place things in."""

    @classmethod
    def decode(cls, data: bytes, area: Box) -> Picture:
        return cls(Image.open(io.BytesIO(data)).convert("RGB"), area)

    @classmethod
    def whole(cls, image: Image.Image) -> Picture:
        """Measured in its own pixels."""
        return cls(image, Box.between(0, 0, *image.size))

    @property
    def scale(self) -> float:
        """Pixels to the unit."""
        return self.image.width / self.area.width

    def pixel(self, point: Point) -> tuple[float, float]:
        return (point.x - self.area.x) * self.scale, (point.y - self.area.y) * self.scale

    def pixel_box(self, box: Box) -> tuple[int, int, int, int]:
        corners = *self.pixel(box.offset(0, 0)), *self.pixel(box.offset(box.width, box.height))
        # `round` takes a half to the even side, so a page scrolled by one pixel would be cut elsewhere.
        left, top, right, bottom = (math.floor(side + 0.5) for side in corners)
        return left, top, right, bottom

    def part_in_view(self, box: Box) -> Box:
        area, part = self.area, box.overlap(self.area)
        if (
            not (area.holds(part) and box.holds(part))
            or (box.width and not part.width)
            or (box.height and not part.height)
        ):
            raise AnnotateError(
                f"{box} lies outside the picture, which is {area.width:.0f}×{area.height:.0f}. "
                "Give its place in the picture's own pixels."
            )
        return part

    def cropped(self, box: Box) -> Picture:
        """That area, moved as far as it takes to lie within the picture."""
        return self.cut(box.kept_within(self.area))

    def cut(self, box: Box) -> Picture:
        """Just that area, black where it lies outside the picture."""
        left, top, right, bottom = self.pixel_box(box)
        image = self.image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
        # The area is taken back from whole pixels, so that what is drawn later lines up.
        corner = self.area.offset(left / self.scale, top / self.scale)
        width, height = image.width / self.scale, image.height / self.scale
        return Picture(image, Box(x=corner.x, y=corner.y, width=width, height=height))

    def fitted(self, width: int, height: int) -> Picture:
        return Picture(fitted(self.image, width, height), self.area)


def fitted(image: Image.Image, width: int, height: int) -> Image.Image:
    """Scale down, never up, to fit that many pixels."""
    factor = min(width / image.width, height / image.height)
    return scaled(image, factor) if factor < 1 else image


def scaled(image: Image.Image, factor: float) -> Image.Image:
    size = max(1, round(image.width * factor)), max(1, round(image.height * factor))
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def opaque(image: Image.Image) -> Image.Image:
    """As it looks on white."""
    if image.mode != "RGBA":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper


def unit_for(size: tuple[int, int]) -> float:
    """How many of its pixels look like one on a laptop. A long page is read a screen at a time."""
    short, long = sorted(size)
    return max(0.8, math.sqrt(short * min(long, 1.6 * short) / (1280 * 800)))
