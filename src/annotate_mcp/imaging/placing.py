"""Finds room for labels: inside the picture, and off each other and what they are about."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotate_mcp.geometry import Box
from annotate_mcp.imaging.annotations import Side

type _Edges = NDArray[np.float64]
"""A row of left, top, right and bottom for each box."""

SIDES: tuple[Side, ...] = ("below", "above", "right", "left")
_SEARCH_STEPS = 40
_NOTHING: _Edges = np.empty((0, 4))


@dataclass(frozen=True)
class Spot:
    box: Box
    is_apart: bool
    """Too far from its target to be understood without a line."""


class Layout:
    def __init__(self, area: Box, margin: float) -> None:
        self._margin = margin
        self._area = area.grown(-min(margin, area.width / 4), -min(margin, area.height / 4))
        self._taken = _NOTHING
        self._shapes = _NOTHING

    def take(self, box: Box) -> None:
        """No label may cover this."""
        self._taken = np.vstack([self._taken, _edges(box.grown(self._margin, self._margin))])

    def spare(self, box: Box) -> None:
        """A label covers this only for want of other room."""
        self._shapes = np.vstack([self._shapes, _edges(box)])

    def first_free(self, choices: Sequence[Box]) -> Box | None:
        """Those that lie in the picture are tried before those that must be moved into it."""
        ranked = sorted(choices, key=lambda box: not self._area.holds(box))
        return next(filter(None, map(self.exactly, ranked)), None)

    def beside(
        self,
        target: Box,
        size: tuple[float, float],
        gap: float,
        sides: Sequence[Side] = SIDES,
        *,
        insist: bool = False,
    ) -> Spot | None:
        """At the first side with room, or as near as can be. With `insist`, other shapes do not count."""
        # Whatever lies around the target cannot be got away from.
        around = (self._shapes[:, :2] <= (target.x, target.y)) & (
            self._shapes[:, 2:] >= (target.right, target.bottom)
        )
        shapes = self._shapes[~around.all(axis=1)]
        own = _edges(target.grown(gap / 2, gap / 2))
        near = self._slid([_at_side(target, size, gap, side) for side in sides], size)
        if box := self._claim(near, [own] if insist else [np.vstack([own, shapes]), own], size):
            return Spot(box, is_apart=False)
        far = self._by_distance(target, size, gap)
        if box := self._claim(far, [np.vstack([own, shapes]), own], size):
            return Spot(box, is_apart=True)
        # The target leaves no room outside itself.
        inside = self._slid([(target.x + self._margin, target.y + self._margin)], size)
        box = self._claim(np.vstack([inside, far]), [_NOTHING], size)
        return Spot(box, is_apart=False) if box else None

    def exactly(self, wanted: Box) -> Box | None:
        """There, or just enough aside to be in the picture."""
        size = wanted.width, wanted.height
        return self._claim(self._slid([(wanted.x, wanted.y)], size), [_NOTHING], size)

    def near(self, wanted: Box) -> Box | None:
        """There, or a line or two away, or as near as can be."""
        size, line = (wanted.width, wanted.height), wanted.height + 2 * self._margin
        for lines in (0, 1, -1, 2, -2):
            if box := self.exactly(wanted.moved(0, lines * line)):
                return box
        return self._claim(self._by_distance(Box.at(wanted.centre), size, 0), [_NOTHING], size)

    def _claim(self, places: _Edges, obstacles: list[_Edges], size: tuple[float, float]) -> Box | None:
        """The first place that is clear of the first obstacles, or failing that of the next."""
        if size[0] > self._area.width or size[1] > self._area.height:
            return None
        places = places[~_meets(places, self._taken)]
        for avoided in obstacles:
            if len(clear := places[~_meets(places, avoided)]):
                self.take(box := Box(x=clear[0, 0], y=clear[0, 1], width=size[0], height=size[1]))
                return box
        return None

    def _slid(self, corners: Sequence[tuple[float, float]] | _Edges, size: tuple[float, float]) -> _Edges:
        area = self._area
        kept = np.clip(corners, (area.x, area.y), (area.right - size[0], area.bottom - size[1])).round()
        return np.hstack([kept, kept + size])

    def _by_distance(self, target: Box, size: tuple[float, float], gap: float) -> _Edges:
        """Places all over the picture, denser near the target, those about `gap` away from it first."""
        area, shares = self._area, np.linspace(-1, 1, _SEARCH_STEPS) ** 3
        xs = target.centre.x - size[0] / 2 + shares * area.width
        ys = target.centre.y - size[1] / 2 + shares * area.height
        places = self._slid(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2), size)
        apart = np.maximum(
            (target.x, target.y) - places[:, 2:], places[:, :2] - (target.right, target.bottom)
        )
        order: NDArray[np.intp] = np.argsort(abs(np.hypot(*apart.clip(0).T) - gap), kind="stable")
        return places[order]


def _at_side(target: Box, size: tuple[float, float], gap: float, side: Side) -> tuple[float, float]:
    x, y = target.centre.x - size[0] / 2, target.centre.y - size[1] / 2
    return {
        "below": (x, target.bottom + gap),
        "above": (x, target.y - gap - size[1]),
        "right": (target.right + gap, y),
        "left": (target.x - gap - size[0], y),
    }[side]


def _edges(box: Box) -> _Edges:
    return np.array([[box.x, box.y, box.right, box.bottom]])


def _meets(places: _Edges, obstacles: _Edges) -> NDArray[np.bool]:
    (left, top, right, bottom), other = places.T[:, :, None], obstacles.T
    meeting = (left < other[2]) & (other[0] < right) & (top < other[3]) & (other[1] < bottom)
    return np.asarray(meeting.any(axis=1))
