"""Turns pictures into bytes, within a budget where there is one."""

import io
from dataclasses import dataclass
from typing import Literal

import numpy as np
from PIL import Image

from annotate_mcp.clients import RESULT_PICTURE_SIDE
from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging.fields import Format, checked
from annotate_mcp.imaging.loading import load
from annotate_mcp.imaging.picture import opaque, scaled
from annotate_mcp.imaging.png import encode_png

_QUALITY = 90
# Colour at half the resolution smears thin lines and small letters, so that is only for want of room.
_FINE_JPEG = (_QUALITY, "4:4:4")
_THRIFTY_JPEG = (85, "4:2:0")
# A JPEG's size is foretold from one band in this many. A band is as tall as the format's blocks.
_SAMPLED_BAND, _BAND_HEIGHT = 8, 16
_SHORTEST_SAMPLED = 4 * _SAMPLED_BAND * _BAND_HEIGHT
_LONGEST_SIDES = {"jpeg": 65_500, "webp": 16_383}
_MOST_SHOWN_PIXELS = 16_000_000  # Models see no more.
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
        return _jpeg(image, *_FINE_JPEG)
    buffer = io.BytesIO()
    image.save(buffer, "WEBP", quality=_QUALITY, method=2)
    return Encoded(buffer.getvalue(), file_format, image.size)


def encode_within(image: Image.Image, most_bytes: int, wanted: Format | Encoded = "png") -> Encoded:
    """For a model: as wanted, or as already encoded, if that is small enough; else a JPEG that is."""
    factor = min(
        RESULT_PICTURE_SIDE / max(image.size), (_MOST_SHOWN_PIXELS / image.width / image.height) ** 0.5
    )
    if factor < 1:
        image, wanted = scaled(image, factor), wanted.format if isinstance(wanted, Encoded) else wanted
    # A large photograph as a PNG is slow to make, and never fits.
    is_large = image.width * image.height > 2 * most_bytes
    if (wanted == "smart" or (wanted == "png" and is_large)) and _is_photograph(image):
        wanted = "jpeg"
    if wanted != "jpeg":
        encoded = wanted if isinstance(wanted, Encoded) else encode(image, wanted)
        if len(encoded.data) <= most_bytes:
            return encoded
    return _jpeg_within(load(image), most_bytes)


def _jpeg_within(image: Image.Image, most_bytes: int) -> Encoded:
    """A coarser picture keeps more than a smaller one, and its coordinates too, so that is tried first."""
    is_worth_sampling = image.width * image.height > most_bytes and image.height >= _SHORTEST_SAMPLED
    sample = _bands_of(image) if is_worth_sampling else None

    def foretold(quality: int, subsampling: str) -> float:
        return len(_jpeg(sample, quality, subsampling).data) * image.height / sample.height if sample else 0

    if foretold(*_FINE_JPEG) <= most_bytes and len((fine := _jpeg(image, *_FINE_JPEG)).data) <= most_bytes:
        return fine
    size = foretold(*_THRIFTY_JPEG)
    while True:
        if size > most_bytes:
            # With a margin, because a smaller picture has more detail to the pixel.
            image = scaled(image, 0.9 * (most_bytes / size) ** 0.5)
        encoded = _jpeg(image, *_THRIFTY_JPEG)
        if (size := len(encoded.data)) <= most_bytes or max(image.size) <= 16:
            return encoded


def _bands_of(image: Image.Image) -> Image.Image:
    tops = range(0, image.height, _SAMPLED_BAND * _BAND_HEIGHT)
    bands = Image.new(image.mode, (image.width, len(tops) * _BAND_HEIGHT))
    for index, top in enumerate(tops):
        bands.paste(image.crop((0, top, image.width, top + _BAND_HEIGHT)), (0, index * _BAND_HEIGHT))
    return bands


def _jpeg(image: Image.Image, quality: int, subsampling: str) -> Encoded:
    buffer = io.BytesIO()
    opaque(image).save(buffer, "JPEG", quality=quality, subsampling=subsampling)
    return Encoded(buffer.getvalue(), "jpeg", image.size)


def _is_photograph(image: Image.Image) -> bool:
    rows = np.asarray(image.resize((image.width, min(image.height, 64)), Image.Resampling.NEAREST))
    if image.width < 2 or (image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255)):
        return False
    return bool((rows[:, 1:] == rows[:, :-1]).all(axis=2).mean() < _FLAT_SHARE)
