"""Finds the lines of a plotting script, in any language, that hold a figure's words."""

import re
from collections.abc import Iterable

from annotate_mcp.source.edits import lines_of

MOST_LINES = 6

_LONGEST_LINE = 5_000  # A longer one is data, as a notebook's pictures are.
_COMMENT = re.compile(r"\s*(#|//|%)")
_WORD = re.compile(r"[^\W\d_]{3}")
_ESCAPE = re.compile(r"""\\([\\"'])|\\u([0-9a-fA-F]{4})""")
# A label of several lines is drawn as one run of text for each.
_OPENS, _CLOSES = r"""(?:["'`]|\\n)\s*""", r"""\s*(?:["'`]|\\n)"""


class Script:
    def __init__(self, text: str) -> None:
        self._lines = {
            number: (line, _ESCAPE.sub(lambda escape: escape[1] or chr(int(escape[2], 16)), line))
            for number, line in enumerate(lines_of(text), 1)
            if not _COMMENT.match(line) and len(line) <= _LONGEST_LINE
        }
        """Each as it is written, and with its escapes read."""

    def lines_holding(self, texts: Iterable[str]) -> list[int]:
        """Those of the first text come first."""
        found: dict[int, None] = {}
        for text in texts:
            found |= dict.fromkeys(next(filter(None, map(self._lines_matching, _patterns(text))), []))
            if len(found) >= MOST_LINES:
                break
        return list(found)[:MOST_LINES]

    def _lines_matching(self, pattern: re.Pattern[str]) -> list[int]:
        return [number for number, forms in self._lines.items() if any(map(pattern.search, forms))]


def _patterns(text: str) -> list[re.Pattern[str]]:
    """A whole string is best. A tick's "0.5" or "x" would be found all over a script in any other way."""
    words = r"\s+".join(map(re.escape, text.split()))
    # Graphviz names an edge `a->b`, however that was spaced and quoted.
    words = words.replace(r"\->", r'"?\s*->\s*"?')
    loose = [rf"(?<!\w){words}(?!\w)"] if _WORD.search(text) or "->" in text else []
    return [re.compile(pattern) for pattern in (f"{_OPENS}{words}{_CLOSES}", *loose) if words]
