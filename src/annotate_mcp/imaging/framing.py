"""Which part of a source a preview shows, and how large."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box, Point
from annotate_mcp.imaging.loading import MAX_PIXELS, Size
from annotate_mcp.imaging.overlays import LONGEST_SIDE


@dataclass(frozen=True)
class Limits:
    width: int = LONGEST_SIDE
    height: int = LONGEST_SIDE
    pixels: int = MAX_PIXELS
    upscale: bool = False

    def __post_init__(self) -> None:
        if min(self.width, self.height, self.pixels) < 1 or self.pixels > MAX_PIXELS:
            raise AnnotateError(f"Limits run from 1 pixel to {MAX_PIXELS:,} in all. Give others.")


@dataclass(frozen=True)
class Framing:
    original_size: Size
    part: Box
    """In whole pixels of the source."""
    size: Size

    @classmethod
    def of(cls, original_size: Size, crop: Sequence[float] | None, limits: Limits) -> Framing:
        (width, height), (left, top, right, bottom) = original_size, crop or (0, 0, 1, 1)
        (x, x_end), (y, y_end) = _whole_pixels(left, right, width), _whole_pixels(top, bottom, height)
        part = Box.between(x, y, x_end, y_end)
        scale = min(limits.width / part.width, limits.height / part.height, math.inf if limits.upscale else 1)
        size = max(1, round(part.width * scale)), max(1, round(part.height * scale))
        if size[0] * size[1] > limits.pixels:
            scale = math.sqrt(limits.pixels / (part.width * part.height))
            across = min(limits.pixels, max(1, int(part.width * scale)))
            size = across, max(1, min(int(part.height * scale), limits.pixels // across))
        return cls(original_size, part, size)

    @property
    def scale(self) -> float:
        """Pixels of the preview to one of the source, along its longer side, which rounding changes least."""
        return max(self.size) / max(self.part.width, self.part.height)

    @property
    def crop(self) -> tuple[float, float, float, float]:
        (width, height), part = self.original_size, self.part
        return part.x / width, part.y / height, part.right / width, part.bottom / height

    def point(self, x: float, y: float) -> Point:
        """Where the preview shows a place of the source that is given from 0 to 1."""
        left, top, right, bottom = self.crop
        return Point(
            x=(x - left) / (right - left) * self.size[0], y=(y - top) / (bottom - top) * self.size[1]
        )

    def cut_from(
        self, image: Image.Image, resample: Image.Resampling = Image.Resampling.LANCZOS
    ) -> Image.Image:
        """From the source, or from a copy of it of any size."""
        left, top, right, bottom = self.crop
        box = left * image.width, top * image.height, right * image.width, bottom * image.height
        return image.resize(self.size, resample, box, reducing_gap=2)


def _whole_pixels(low: float, high: float, length: int) -> tuple[int, int]:
    start = min(length - 1, max(0, round(low * length)))
    return start, min(length, max(start + 1, round(high * length)))
