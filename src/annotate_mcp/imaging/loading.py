"""Opens pictures as people have them."""

import io

from PIL import Image, ImageOps, UnidentifiedImageError

from annotate_mcp.errors import AnnotateError

MAX_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF", "BMP", "TIFF")


def load(data: bytes) -> Image.Image:
    """The picture upright, in 8-bit RGB or RGBA."""
    too_large = AnnotateError(f"It has more than {MAX_PIXELS // 1_000_000} million pixels. Scale it down.")
    try:
        opened = Image.open(io.BytesIO(data), formats=_FORMATS)
        if opened.width * opened.height > MAX_PIXELS:
            raise too_large
        image = ImageOps.exif_transpose(opened)
        # Converting would clip 16-bit grey to white.
        if image.mode.startswith("I;16"):
            image = image.convert("I").point(lambda value: value / 257)
        return image.convert("RGBA" if image.has_transparency_data else "RGB")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise AnnotateError("It is not a picture. Use PNG, JPEG, WebP, GIF, AVIF, BMP or TIFF.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise AnnotateError("The picture is damaged or cut short. Save it again.") from error
