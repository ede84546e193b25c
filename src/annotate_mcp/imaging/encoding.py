"""Turns pictures into bytes, within a budget where there is one."""

import io
from dataclasses import dataclass
from typing import Literal

import numpy as np
from PIL import Image

from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging.fields import Format, checked
from annotate_mcp.imaging.loading import load
from annotate_mcp.imaging.picture import opaque, scaled
from annotate_mcp.imaging.png import encode_png

_QUALITY = 90
_THRIFTY_QUALITY = 85
_LONGEST_SIDES = {"jpeg": 65_500, "webp": 16_383}
# Models refuse a side past 8,000, and see no more than this many pixels.
_LONGEST_SHOWN_SIDE = 7800
_MOST_SHOWN_PIXELS = 16_000_000
# Of a screenshot's pixels most repeat their neighbour exactly, and of a photograph's few do.
_FLAT_SHARE = 0.6


@dataclass(frozen=True)
class Encoded:
    data: bytes
    format: Literal["png", "jpeg", "webp"]
    size: tuple[int, int]

    @property
    def mime_type(self) -> str:
        return f"image/{self.format}"


def encode(image: Image.Image, file_format: Format = "png") -> Encoded:
    """With no metadata. `smart` is JPEG for a photograph, and PNG for the rest."""
    image, file_format = load(image), checked(Format, file_format, "format")
    if file_format == "smart":
        file_format = "jpeg" if _is_photograph(image) else "png"
    if file_format == "png":
        return Encoded(encode_png(image), "png", image.size)
    if max(image.size) > (longest := _LONGEST_SIDES[file_format]):
        raise AnnotateError(f"{file_format} holds no side longer than {longest:,} pixels. Use png.")
    if file_format == "jpeg":
        # Colour at half the resolution would smear thin lines and small letters.
        return _jpeg(image, _QUALITY, "4:4:4")
    buffer = io.BytesIO()
    image.save(buffer, "WEBP", quality=_QUALITY, method=2)
    return Encoded(buffer.getvalue(), file_format, image.size)


def encode_within(image: Image.Image, most_bytes: int, wanted: Format | Encoded = "png") -> Encoded:
    """For a model: as wanted, or as already encoded, if that is small enough; else a JPEG that is."""
    factor = min(
        _LONGEST_SHOWN_SIDE / max(image.size), (_MOST_SHOWN_PIXELS / image.width / image.height) ** 0.5
    )
    if factor < 1:
        image, wanted = scaled(image, factor), wanted.format if isinstance(wanted, Encoded) else wanted
    # A large photograph as a PNG is slow to make, and never fits.
    if wanted == "png" and image.width * image.height > 2 * most_bytes and _is_photograph(image):
        wanted = "jpeg"
    encoded = wanted if isinstance(wanted, Encoded) else encode(image, wanted)
    if len(encoded.data) > most_bytes and encoded.format != "jpeg":
        encoded = encode(image, "jpeg")
    # A coarser picture keeps more than a smaller one, and its coordinates too.
    if len(encoded.data) > most_bytes:
        encoded = _jpeg(image, _THRIFTY_QUALITY, "4:2:0")
    while len(encoded.data) > most_bytes and max(image.size) > 16:
        image = scaled(image, 0.95 * (most_bytes / len(encoded.data)) ** 0.5)
        encoded = _jpeg(image, _THRIFTY_QUALITY, "4:2:0")
    return encoded


def _jpeg(image: Image.Image, quality: int, subsampling: str) -> Encoded:
    buffer = io.BytesIO()
    opaque(image).save(buffer, "JPEG", quality=quality, subsampling=subsampling)
    return Encoded(buffer.getvalue(), "jpeg", image.size)


def _is_photograph(image: Image.Image) -> bool:
    rows = np.asarray(image.resize((image.width, min(image.height, 64)), Image.Resampling.NEAREST))
    if image.width < 2 or (image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255)):
        return False
    return bool((rows[:, 1:] == rows[:, :-1]).all(axis=2).mean() < _FLAT_SHARE)
