"""Several pictures on one sheet, each under its title."""

import math
from collections.abc import Sequence

from PIL import Image

from annotate_mcp.geometry import Point
from annotate_mcp.imaging.colors import WHITE
from annotate_mcp.imaging.drawing import Canvas
from annotate_mcp.imaging.lettering import Lettering
from annotate_mcp.imaging.picture import Picture

_GAP = 8
_TITLE_HEIGHT = 26
_TITLE_SIZE = 14
_PAPER = "#32343d"


def contact_sheet(titled: Sequence[tuple[str, Image.Image]], columns: int) -> Image.Image:
    titles = [Lettering([title], _TITLE_SIZE) for title, _ in titled]
    widest = max(*(image.width for _, image in titled), *(math.ceil(title.width) for title in titles))
    across, down = widest + _GAP, max(image.height for _, image in titled) + _TITLE_HEIGHT
    size = min(columns, len(titled)) * across + _GAP, math.ceil(len(titled) / columns) * down + _GAP
    sheet = Canvas(Picture.whole(Image.new("RGB", size, _PAPER)))
    for index, (title, (_, image)) in enumerate(zip(titles, titled, strict=True)):
        left, top = _GAP + index % columns * across, index // columns * down
        sheet.text(title, Point(x=left + title.width / 2, y=top + _TITLE_HEIGHT / 2 + 1), WHITE)
        sheet.image.paste(image, (left, top + _TITLE_HEIGHT))
    return sheet.image
