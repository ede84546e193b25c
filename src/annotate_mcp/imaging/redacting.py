"""Destroys parts of a picture."""

import math

from PIL import Image, ImageFilter

from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging.annotations import Redaction
from annotate_mcp.imaging.colors import parse_color
from annotate_mcp.imaging.picture import Picture

_SMALLEST_CELL = {"mosaic": 16, "blur": 12}
# Text is no taller than its box's short side, and cannot be read from so few cells.
_CELLS_ACROSS = 3


def burn(image: Image.Image, redaction: Redaction) -> None:
    box = Picture.whole(image).part_in_view(redaction.bbox)
    if not box.width * box.height:
        raise AnnotateError("Its box has no area, and would hide nothing. Give its width and height.")
    edges = math.floor(box.x), math.floor(box.y), math.ceil(box.right), math.ceil(box.bottom)
    if redaction.style == "solid":
        image.paste(parse_color(redaction.color).with_opacity(1)[: len(image.mode)], edges)
        return
    part = image.crop(edges)
    cell = max(_SMALLEST_CELL[redaction.style], min(part.size) // _CELLS_ACROSS)
    # A blur alone can be reversed, so it too is made from the cells' averages and nothing else.
    cells = part.resize((max(1, part.width // cell), max(1, part.height // cell)), Image.Resampling.BOX)
    if redaction.style == "blur":
        image.paste(
            cells.filter(ImageFilter.GaussianBlur(1)).resize(part.size, Image.Resampling.BICUBIC), edges
        )
    else:
        image.paste(cells.resize(part.size, Image.Resampling.NEAREST), edges)


def clear_hidden_pixels(image: Image.Image) -> None:
    """A transparent pixel keeps its colour, and an eraser often leaves a whole picture that way."""
    if image.mode == "RGBA":
        image.paste((0, 0, 0, 0), mask=image.getchannel("A").point(lambda alpha: 255 * (alpha == 0)))
