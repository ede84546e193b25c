import io

from PIL import Image, ImageChops

ACCENT = (0xD8, 0x1B, 0x60)


def extent(picture, color, tolerance=24):
    """The box (left, top, right, bottom) around the pixels of that colour, or None."""
    channels = ImageChops.difference(picture, Image.new("RGB", picture.size, color)).split()
    farthest = ImageChops.lighter(ImageChops.lighter(*channels[:2]), channels[2])
    return farthest.point(lambda difference: 255 * (difference <= tolerance)).getbbox()


def is_near(picture, point, color, reach=2):
    x, y = map(round, point)
    return extent(picture.crop((x - reach, y - reach, x + reach + 1, y + reach + 1)), color) is not None


def as_bytes(image, file_format="PNG"):
    image.save(buffer := io.BytesIO(), file_format)
    return buffer.getvalue()
