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
    """The line that no twin beats on either side. One put in above it has all that was above."""

    def context(other: int) -> tuple[int, int]:
        above = (
            ours[max(0, index - _MOST_CONTEXT) : index][::-1],
            theirs[max(0, other - _MOST_CONTEXT) : other][::-1],
        )
        below = ours[index + 1 : index + _MOST_CONTEXT], theirs[other + 1 : other + _MOST_CONTEXT]
        return _shared_start(*above), _shared_start(*below)

    contexts = {other: context(other) for other, text in enumerate(theirs) if text == ours[index]}
    most = tuple(map(max, zip(*contexts.values(), strict=True)))
    best = [other for other, sides in contexts.items() if sides == most]
    return best[0] if len(best) == 1 and sum(most) >= _LEAST_CONTEXT else None


def _shared_start(one: list[str], other: list[str]) -> int:
    differing = (index for index, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))
