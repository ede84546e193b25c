"""Opens pictures as people have them."""

import io
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError
lazy from PIL import ImageCms

from annotate_mcp.errors import AnnotateError

type Source = Image.Image | bytes | str | os.PathLike[str]
type Size = tuple[int, int]

MAX_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF", "BMP", "TIFF")
# `ImageOps.exif_transpose` also writes the EXIF out again, and fails on some cameras' tags.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_ON_ITS_SIDE = (5, 6, 7, 8)


def load(source: Source) -> Image.Image:
    """The picture upright, in 8-bit sRGB with or without alpha, and with none of its metadata."""
    return load_reduced(source, lambda _size: 1)[0]


def load_reduced(source: Source, share_needed: Callable[[Size], float]) -> tuple[Image.Image, Size]:
    """The same with its full size. A JPEG is decoded smaller if only a share of each side is needed."""
    with opened(source) as stored:
        size = None
        if stored is not source and stored.format in ("JPEG", "MPO"):
            width, height = stored.size
            size = (height, width) if _orientation(stored) in _ON_ITS_SIDE else (width, height)
            share = share_needed(size)
            stored.draft(None, (math.ceil(width * share), math.ceil(height * share)))
        image = _plain(upright(stored))
    # The other formats' readers hold on to the file's metadata, and need it.
    if (image is source and image.info) or image.format not in (None, "PNG", "JPEG"):
        image = image.copy()
    image.info = {}
    return image, size or image.size


@contextmanager
def opened(source: Source) -> Iterator[Image.Image]:
    """The picture as it is stored. What goes wrong in decoding it is explained."""
    path = None if isinstance(source, Image.Image | bytes) else Path(source).expanduser()
    name = path.name if path else "It"
    too_large = AnnotateError(
        f"{name} has more than {MAX_PIXELS // 1_000_000} million pixels. Scale it down."
    )
    try:
        if isinstance(source, Image.Image):
            yield source
            return
        with (
            io.BytesIO(source) if isinstance(source, bytes) else Path(source).expanduser().open("rb") as file
        ):
            image = Image.open(file, formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            yield image
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise AnnotateError(
            f"{name} is not a picture, or is cut short. Use PNG, JPEG, WebP, GIF, AVIF, BMP or TIFF."
        ) from error
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise AnnotateError(f"Cannot read {path} ({error.strerror}). Check the path.") from error
    except (OSError, SyntaxError, ValueError, RuntimeError, EOFError) as error:
        raise AnnotateError(f"{name} is damaged or cut short. Save it again.") from error


def upright(image: Image.Image) -> Image.Image:
    image.load()
    turn = _TURNS.get(_orientation(image))
    return image if turn is None else image.transpose(turn)


def _orientation(image: Image.Image) -> int:
    return cast(int, image.getexif().get(ExifTags.Base.Orientation, 1))


def _plain(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":
        image = _eight_bit(image)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode not in (mode, "CMYK"):
        image = image.convert(mode)
    if profile := image.info.get("icc_profile"):
        image = _in_srgb(image, profile, mode)
    return image if image.mode == mode else image.convert(mode)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow would clip deep greys to white. Those with no fixed range are stretched to their own."""
    levels = np.asarray(image)
    values = np.nan_to_num(levels.astype(np.float32), posinf=0, neginf=0)
    low, high = values.min(initial=0), values.max(initial=65535 if image.mode.startswith("I;16") else 1)
    grey = Image.fromarray(((values - low) * (255 / (high - low))).round().astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(levels != image.info["transparency"]))
    return grey


def _in_srgb(image: Image.Image, profile: bytes, mode: str) -> Image.Image:
    """A wide-gamut screenshot would look dull without its profile. One that does not fit is ignored."""
    try:
        own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if "sRGB" in (own.profile.profile_description or ""):
            return image
        return ImageCms.profileToProfile(image, own, ImageCms.createProfile("sRGB"), outputMode=mode) or image
    except OSError, ImageCms.PyCMSError:
        return image
