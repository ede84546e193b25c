"""Dims or blurs all of a picture but some boxes."""

from collections.abc import Sequence

from PIL import Image, ImageFilter

from annotate_mcp.geometry import Box
from annotate_mcp.imaging.colors import Color
from annotate_mcp.imaging.drawing import tint
from annotate_mcp.imaging.picture import Picture


def focus(image: Image.Image, boxes: Sequence[Box], dim: Color, blur: float, feather: int) -> None:
    """The boxes stay exactly as they are, and the edge fades outward from them."""
    whole = Picture.whole(image)
    kept = [(box, whole.cut(box.grown(3 * feather, 3 * feather).overlap(whole.area))) for box in boxes]
    if blur:
        # A quarter of the size blurs the same, sixteen times as fast.
        small = image.reduce(4).filter(ImageFilter.GaussianBlur(blur / 4))
        image.paste(small.resize(image.size, Image.Resampling.BILINEAR))
    tint(image, dim, Image.new("L", image.size, dim.alpha))
    for box, part in kept:
        mask = Image.new("L", part.image.size)
        mask.paste(255, part.pixel_box(box.grown(1.5 * feather, 1.5 * feather)))
        mask = mask.filter(ImageFilter.GaussianBlur(feather / 2))
        mask.paste(255, part.pixel_box(box))
        image.paste(part.image, whole.pixel_box(part.area), mask)
