"""Follows a line from one version of a text into another."""

import re

_MOST_CONTEXT = 50
_LEAST_CONTEXT = 2  # Lines around it that must be as they were.


def lines_of(text: str) -> list[str]:
    """Not `splitlines`, which also breaks at form feeds and others that no editor counts."""
    return re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))


def carried(line: int, old: str, new: str) -> int | None:
    """Where a line, counted from 1, now is. None if it has changed, or cannot be told from a twin."""
    # A new wrapper indents a line, and leaves it the same line.
    was, now = ([each.strip() for each in lines_of(text)] for text in (old, new))
    if not 0 < line <= len(was):
        return None
    if was == now:
        return line
    index = _counterpart(line - 1, was, now)
    return index + 1 if index is not None and _counterpart(index, now, was) == line - 1 else None


def _counterpart(index: int, ours: list[str], theirs: list[str]) -> int | None:
    def context(other: int) -> int:
        sides = (
            (ours[index + 1 : index + _MOST_CONTEXT], theirs[other + 1 : other + _MOST_CONTEXT]),
            (
                ours[max(0, index - _MOST_CONTEXT) : index][::-1],
                theirs[max(0, other - _MOST_CONTEXT) : other][::-1],
            ),
        )
        return sum(_shared_start(*side) for side in sides)

    ranked = sorted((context(other), other) for other, text in enumerate(theirs) if text == ours[index])
    if not ranked or ranked[-1][0] < _LEAST_CONTEXT or (ranked[1:] and ranked[-2][0] == ranked[-1][0]):
        return None
    return ranked[-1][1]


def _shared_start(one: list[str], other: list[str]) -> int:
    differing = (index for index, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))
