"""Which pixels of two pictures differ to the eye. The counts are those of pixelmatch 7.

Colours are compared in YIQ (Kotsarenko and Ramos, 2010), and anti-aliasing is told by its slope of
brightness (Vyšniauskas, 2009).
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

type Mask = NDArray[np.bool]
type _Pixels = NDArray[np.uint32]
"""Red, green, blue and alpha, from the lowest byte up."""
type _Places = NDArray[np.intp]
type _Floats = NDArray[np.float64]

_LARGEST_DISTANCE = 35215
_GOLDEN_RATIO = 1.618033988749895
_OPAQUE = 0xFF000000
# Strips keep memory small whatever the pictures' size, and fit the processor's cache.
_STRIP_PIXELS = 160_000
_HALO = 2  # A pixel's neighbours' neighbours decide whether it is anti-aliasing.
# By column, because of two neighbours that are equally dark the first counts.
_NEIGHBOURS = np.array([(down, across) for across in (-1, 0, 1) for down in (-1, 0, 1) if down or across])


def changed_pixels(before: Image.Image, after: Image.Image, threshold: float) -> Mask:
    """For the area that both have, from the top left."""
    width, height = min(before.width, after.width), min(before.height, after.height)
    changed = np.zeros((height, width), np.bool)
    step = max(16, _STRIP_PIXELS // width)

    def compare_strip(top: int) -> None:
        first, last = max(0, top - _HALO), min(height, top + step + _HALO)
        old, new = (_pixels(image.crop((0, first, width, last))) for image in (before, after))
        rows, columns = _Strip(old, new, first, height).changes(
            range(top - first, top - first + step), threshold
        )
        changed[rows + first, columns] = True

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(compare_strip, range(0, height, step)))
    return changed


def _pixels(image: Image.Image) -> _Pixels:
    return np.frombuffer(image.convert("RGBA").tobytes(), "<u4").reshape(image.height, image.width)


@dataclass(frozen=True)
class _Strip:
    old: _Pixels
    new: _Pixels
    top: int
    picture_height: int

    def changes(self, rows: range, threshold: float) -> tuple[_Places, _Places]:
        width = self.old.shape[1]
        unequal = self.old[rows.start : rows.stop] != self.new[rows.start : rows.stop]
        places = np.flatnonzero(unequal) + rows.start * width
        red, green, blue = self._steps(self.old.take(places), self.new.take(places), places)
        in_phase = red * 0.59597799 - green * 0.27417610 - blue * 0.32180189
        quadrature = red * 0.21147017 - green * 0.52261711 + blue * 0.31114694
        distance = 0.5053 * _brightness(red, green, blue) ** 2 + 0.299 * in_phase**2 + 0.1957 * quadrature**2
        places = places[distance > _LARGEST_DISTANCE * threshold**2]
        if len(places):
            flats = self._flat(self.old), self._flat(self.new)
            for pixels, flat in zip((self.old, self.new), flats, strict=True):
                suspects = np.flatnonzero(~flat.take(places))
                smoothing = self._is_smoothing(pixels, places[suspects], flats[0] & flats[1])
                places = np.delete(places, suspects[smoothing])
        return places // width, places % width

    def _flat(self, pixels: _Pixels) -> Mask:
        """Where three neighbours have a pixel's very colour. The picture's edge counts as one."""
        alike = self._on_edge().astype(np.uint8)
        ahead, behind, level = slice(1, None), slice(-1), slice(None)
        for one, other in (
            ((level, ahead), (level, behind)),
            ((ahead, level), (behind, level)),
            ((ahead, ahead), (behind, behind)),
            ((ahead, behind), (behind, ahead)),
        ):
            same = (pixels[one] == pixels[other]).view(np.uint8)
            alike[one] += same
            alike[other] += same
        return alike > 2

    def _on_edge(self) -> Mask:
        edge = np.zeros(self.old.shape, np.bool)
        edge[:, [0, -1]] = True
        edge[0] |= self.top == 0
        edge[-1] |= self.top + len(edge) == self.picture_height
        return edge

    def _is_smoothing(self, pixels: _Pixels, places: _Places, flat_in_both: Mask) -> Mask:
        """On a slope from darker to brighter, one end of which lies in a flat area of both pictures."""
        height, width = pixels.shape
        rows, columns = (
            part[:, None] + step for part, step in zip(np.divmod(places, width), _NEIGHBOURS.T, strict=True)
        )
        exists = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        neighbours = np.where(exists, rows * width + columns, places[:, None])
        slopes = _brightness(
            *self._steps(pixels.take(places)[:, None], pixels.take(neighbours), places[:, None])
        )
        level = ((slopes == 0) & exists).sum(axis=1) + ~exists.all(axis=1)
        each, lowest, highest = np.arange(len(places)), slopes.argmin(axis=1), slopes.argmax(axis=1)
        is_slope = (level <= 2) & (slopes[each, lowest] < 0) & (slopes[each, highest] > 0)
        ends_flat = flat_in_both.take(neighbours[each, lowest]) | flat_in_both.take(neighbours[each, highest])
        return np.asarray(is_slope & ends_flat)

    def _steps(self, one: _Pixels, other: _Pixels, places: _Places) -> list[_Floats]:
        """How far apart they are in red, green and blue."""
        ones, others = _channels(one), _channels(other)
        if min(one.min(initial=_OPAQUE), other.min(initial=_OPAQUE)) >= _OPAQUE:
            return [np.subtract(ones[band], others[band], dtype=np.float64) for band in range(3)]
        # Over a background that never repeats, so that a change of alpha alone shows whatever the colour.
        offsets = 4 * (places + self.top * self.old.shape[1])
        ground = [
            48,
            *(48 + 159 * (np.floor(offsets / period) % 2) for period in (_GOLDEN_RATIO, _GOLDEN_RATIO + 1)),
        ]
        alpha, other_alpha = ones[3].astype(np.float64), others[3].astype(np.float64)
        return [
            (ones[band] * alpha - others[band] * other_alpha - ground[band] * (alpha - other_alpha)) / 255
            for band in range(3)
        ]


def _channels(pixels: _Pixels) -> NDArray[np.uint8]:
    return np.moveaxis(pixels[..., None].view(np.uint8), -1, 0)


def _brightness(red: _Floats, green: _Floats, blue: _Floats) -> _Floats:
    return red * 0.29889531 + green * 0.58662247 + blue * 0.11448223
