"""Colours: as CSS writes them, by intent, by contrast and by name."""

import colorsys
import hashlib
import math
from functools import lru_cache
from typing import Literal, NamedTuple

lazy import coloraide
lazy from PIL import ImageColor

from annotate_mcp.errors import AnnotateError

Intent = Literal["info", "warning", "error", "success", "neutral"]


class Color(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int = 255

    @property
    def hex(self) -> str:
        return "#" + bytes(self if self.alpha < 255 else self[:3]).hex()

    @property
    def is_light(self) -> bool:
        """Whether dark letters read better on it than white ones."""
        return 0.299 * self.red + 0.587 * self.green + 0.114 * self.blue > 140

    @property
    def opposite(self) -> Color:
        """What reads on it, and what it reads on."""
        return DARK if self.is_light else WHITE

    def with_opacity(self, opacity: float) -> Color:
        return self._replace(alpha=round(255 * opacity))


WHITE = Color(255, 255, 255)
DARK = Color(20, 22, 28)
_OTHER_NAMES = {
    "info": "#2563eb",
    "warning": "#f59e0b",
    "error": "#e02424",
    "success": "#059669",
    "neutral": "#64748b",
    "none": "#0000",
}
_GOLDEN_STEP = (math.sqrt(5) - 1) / 2
_LOUD = ("red", "lime", "blue", "yellow", "magenta", "cyan")


@lru_cache(maxsize=1024)
def parse_color(text: str) -> Color:
    """Any CSS colour, or an intent."""
    name = text.strip().lower()
    name = _OTHER_NAMES.get(name, name)
    try:
        # Pillow knows these two forms, and the library that knows them all is slow to load.
        if name.startswith("#") or name in ImageColor.colormap:
            return Color(*ImageColor.getrgb(name))
        srgb = coloraide.Color(name).convert("srgb").fit()
    except ValueError:
        raise AnnotateError(
            f"{text[:40]!r} is not a colour. Give one as CSS does: red, #ff8800, rgb(0 0 0 / 50%)."
        ) from None
    return Color(*(round(255 * part) for part in (*srgb.coords(nans=False), srgb.alpha(nans=False))))


def contrasting(surroundings: Color, preferred: Color, min_contrast: float) -> Color:
    def distance(color: Color) -> float:
        return math.dist(color[:3], surroundings[:3])

    return preferred if distance(preferred) >= min_contrast else max(map(parse_color, _LOUD), key=distance)


def color_from_text(text: str) -> Color:
    """A strong colour that is the same for the same text, on any machine and in any run."""
    digest = hashlib.sha256(text.encode(errors="replace")).digest()
    # A mask's ids are counted up, and a golden step puts each far from those before it.
    is_id = text.isdecimal() and len(text) < 10
    hue = int(text) * _GOLDEN_STEP % 1 if is_id else int.from_bytes(digest[:2]) / 2**16
    saturation, value = (0.7 + 0.3 * byte / 255 for byte in digest[2:4])
    return Color(*(round(255 * part) for part in colorsys.hsv_to_rgb(hue, saturation, value)))
