"""Turns pictures into bytes, within a budget where there is one."""

import io
from dataclasses import dataclass
from typing import Literal

from PIL import Image

from annotate_mcp.imaging.picture import scaled


@dataclass(frozen=True)
class Encoded:
    data: bytes
    mime_type: Literal["image/png", "image/jpeg"]


def encode_png(image: Image.Image) -> bytes:
    return _encode(image, "PNG", compress_level=3)


def encode_within(png: bytes, most_bytes: int) -> Encoded:
    """The PNG itself if it is small enough; else a JPEG, scaled down as far as it takes."""
    if len(png) <= most_bytes:
        return Encoded(png, "image/png")
    opened = Image.open(io.BytesIO(png)).convert("RGBA")
    image = Image.alpha_composite(Image.new("RGBA", opened.size, "white"), opened).convert("RGB")
    while len(data := _encode(image, "JPEG", quality=85)) > most_bytes and image.size != (1, 1):
        image = scaled(image, min(0.7, (most_bytes / len(data)) ** 0.5))
    return Encoded(data, "image/jpeg")


def _encode(image: Image.Image, file_format: str, **options: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, file_format, **options)
    return buffer.getvalue()
