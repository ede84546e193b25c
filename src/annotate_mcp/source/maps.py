"""Reads source maps, index maps included, as ECMA-426 lays them down."""

import bisect
import string
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from pydantic import BaseModel, Field

_DIGITS = {
    digit: value
    for value, digit in enumerate(f"{string.ascii_uppercase}{string.ascii_lowercase}{string.digits}+/")
}
_LONGEST_NUMBER = 35  # In bits: seven digits hold the 32 that the standard allows.


@dataclass(frozen=True)
class Original:
    path: str
    line: int
    """From 1."""
    text: str | None
    """The whole file as it was when the code was built."""


class _Offset(BaseModel):
    line: int
    column: int


class _Section(BaseModel):
    offset: _Offset
    map: SourceMap


class SourceMap(BaseModel):
    """A fault in a map is a ValueError, when it is read or at its first use."""

    sections: list[_Section] = Field(default_factory=list)
    mappings: str = ""
    sources: list[str | None] = Field(default_factory=list)
    root: str | None = Field(default=None, alias="sourceRoot")
    texts: list[str | None] | None = Field(default=None, alias="sourcesContent")

    def original(self, line: int, column: int) -> Original | None:
        """For a place in the built code. Both count from 0."""
        if self.sections:
            return self._in_section(line, column)
        segments = self._lines[line] if 0 <= line < len(self._lines) else []
        index = bisect.bisect_right(segments, column, key=lambda segment: segment[0])
        if not index:
            return None
        _, source, original_line = segments[index - 1]
        if not (0 <= source < len(self.sources) and (path := self.sources[source])):
            return None
        text = self.texts[source] if self.texts and source < len(self.texts) else None
        return Original(f"{self.root.rstrip('/')}/{path}" if self.root else path, original_line + 1, text)

    def files(self) -> Iterator[tuple[str, str]]:
        """The path and text of each source that has both."""
        for section in self.sections:
            yield from section.map.files()
        yield from (
            (path, text) for path, text in zip(self.sources, self.texts or [], strict=False) if path and text
        )

    def _in_section(self, line: int, column: int) -> Original | None:
        index = bisect.bisect_right(
            self.sections, (line, column), key=lambda section: (section.offset.line, section.offset.column)
        )
        if not index:
            return None
        section = self.sections[index - 1]
        line -= section.offset.line
        return section.map.original(line, column if line else column - section.offset.column)

    @cached_property
    def _lines(self) -> list[list[tuple[int, int, int]]]:
        """For each built line, its segments: a column, a source or -1 for none, and a line of that source."""
        lines = []
        source = line = 0
        for encoded in self.mappings.split(";"):
            segments, column = [], 0
            for segment in filter(None, encoded.split(",")):
                step, *origin = _numbers(segment)
                column += step
                if origin:
                    source_step, line_step, *_ = origin
                    source += source_step
                    line += line_step
                segments.append((column, source if origin else -1, line))
            lines.append(sorted(segments))
        return lines


def _numbers(segment: str) -> list[int]:
    """Base64 VLQ: five bits to a digit, lowest first, with the sign in the lowest bit of all."""
    numbers = []
    value = shift = 0
    for character in segment:
        if (digit := _DIGITS.get(character)) is None or (digit & 31 and shift >= _LONGEST_NUMBER):
            raise ValueError("The map's mappings are not valid.")
        value |= (digit & 31) << shift
        shift += 5
        if not digit & 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return numbers
