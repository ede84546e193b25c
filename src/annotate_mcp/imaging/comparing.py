"""Where two pictures differ, and the two side by side."""

from PIL import Image, ImageChops, ImageDraw

from annotate_mcp.imaging.drawing import font

# Of 255. A browser's rasteriser gives the same page edges and gradients that differ by about this much.
_NOISE = 3
_GAP = 12
_TITLE_HEIGHT = 28
_PAPER, _TEXT = "#32343d", "white"


def difference(before: Image.Image, after: Image.Image) -> Image.Image:
    """A mask of the pixels that differ, in pictures of one size."""
    channels = ImageChops.difference(before, after).point(lambda step: 255 * (step > _NOISE))
    return channels.convert("L")


def side_by_side(titled: dict[str, Image.Image]) -> Image.Image:
    width = sum(image.width + _GAP for image in titled.values()) + _GAP
    height = max(image.height for image in titled.values()) + _TITLE_HEIGHT + _GAP
    sheet = Image.new("RGB", (width, height), _PAPER)
    left = _GAP
    for title, image in titled.items():
        ImageDraw.Draw(sheet).text((left, _TITLE_HEIGHT / 2), title, _TEXT, font(16), anchor="lm")
        sheet.paste(image, (left, _TITLE_HEIGHT))
        left += image.width + _GAP
    return sheet
