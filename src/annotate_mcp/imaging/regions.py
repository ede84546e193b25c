"""Gathers changed pixels into boxes."""

import itertools
from collections.abc import Iterator

import numpy as np

from annotate_mcp.geometry import Box
from annotate_mcp.imaging.difference import Mask

_FEWEST_PIXELS = 4


def regions_of(changed: Mask, cell: int) -> list[Box]:
    """Pixels in neighbouring cells belong together, so that a changed word is one box."""
    rows, columns = (-(-side // cell) for side in changed.shape)
    padded = np.pad(changed, ((0, rows * cell - changed.shape[0]), (0, columns * cell - changed.shape[1])))
    grid = padded.reshape(rows, cell, columns, cell)
    row, column = np.nonzero(grid.any(axis=1).any(axis=2))
    cells = grid[row, :, column]
    across, down, counts = cells.any(axis=1), cells.any(axis=2), np.count_nonzero(cells, axis=(1, 2))
    left, right = column * cell + across.argmax(axis=1), (column + 1) * cell - across[:, ::-1].argmax(axis=1)
    top, bottom = row * cell + down.argmax(axis=1), (row + 1) * cell - down[:, ::-1].argmax(axis=1)
    edges = np.array([left, top, right, bottom])
    return [
        Box.between(*edges[:2, group].min(axis=1), *edges[2:, group].max(axis=1))
        for group in _touching(list(zip(row.tolist(), column.tolist(), strict=True)))
        if counts[group].sum() >= _FEWEST_PIXELS
    ]


def _touching(cells: list[tuple[int, int]]) -> Iterator[list[int]]:
    """The indexes of each group of cells, in reading order."""
    unseen = {cell: index for index, cell in enumerate(cells)}
    for first in cells:
        if first not in unseen:
            continue
        group = [unseen.pop(first)]
        for index in group:
            row, column = cells[index]
            around = itertools.product((row - 1, row, row + 1), (column - 1, column, column + 1))
            group.extend(unseen.pop(cell) for cell in around if cell in unseen)
        yield group
