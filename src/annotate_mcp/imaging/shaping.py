"""Turns a line of text in any script into glyphs, in the order in which they are seen."""

import itertools
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import uharfbuzz as harfbuzz

from annotate_mcp.imaging.fonts import font_for

_Run = tuple[int, harfbuzz.Font, str]
"""Its level, which is odd from right to left, its font and its text."""

_DIRECTIONS = {"L": "left", "R": "right", "AL": "right", "EN": "number", "AN": "number"}


@dataclass(frozen=True)
class Glyph:
    """Its place is in ems from the start of the baseline, with y up."""

    font: harfbuzz.Font
    number: int
    x: float
    y: float


@dataclass(frozen=True)
class Line:
    glyphs: list[Glyph]
    width: float


def graphemes(text: str) -> list[str]:
    return [str(each) for each in unicodedata.iter_graphemes(text)]


@lru_cache(maxsize=1024)
def shape(text: str) -> Line:
    glyphs, pen = [], 0.0
    for level, font, words in _as_seen(_runs(graphemes(text))):
        buffer = harfbuzz.Buffer()
        buffer.add_str(words)
        buffer.direction = "rtl" if level % 2 else "ltr"
        buffer.guess_segment_properties()
        harfbuzz.shape(font, buffer)
        em = font.face.upem
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append(Glyph(font, info.codepoint, pen + place.x_offset / em, place.y_offset / em))
            pen += place.x_advance / em
    return Line(glyphs, pen)


def _runs(letters: list[str]) -> list[_Run]:
    keyed = zip(_levels(letters), map(font_for, letters), letters, strict=True)
    groups = itertools.groupby(keyed, key=lambda each: each[:2])
    return [(level, font, "".join(each[2] for each in run)) for (level, font), run in groups]


def _levels(letters: list[str]) -> list[int]:
    """Unicode's bidirectional algorithm as far as a label needs it: no embeddings and no bracket pairs."""
    kinds = [_DIRECTIONS.get(unicodedata.bidirectional(letter[0])) for letter in letters]
    if "right" not in kinds:
        return [0] * len(letters)
    base = before = next(kind for kind in kinds if kind in ("left", "right"))
    sides: list[str | None] = []
    for kind in kinds:
        before = kind if kind in ("left", "right") else before
        sides.append(kind and before)

    def level(index: int) -> int:
        is_in_number = kinds[index - 1 : index + 2 : 2] == ["number", "number"] and letters[index] != " "
        if kinds[index] == "number" or (is_in_number and not kinds[index]):
            return 0 if base == (sides[index] or sides[index - 1]) == "left" else 2
        earlier = next(filter(None, sides[index::-1]), base)
        later = next(filter(None, sides[index:]), base)
        side = earlier if earlier == later else base
        return 1 if side == "right" else 0 if base == "left" else 2

    return [level(index) for index in range(len(letters))]


def _as_seen(runs: list[_Run]) -> list[_Run]:
    for level in (2, 1):
        stretches = itertools.groupby(runs, key=lambda run: run[0] >= level)
        runs = [run for is_deep, stretch in stretches for run in list(stretch)[:: -1 if is_deep else 1]]
    return runs
