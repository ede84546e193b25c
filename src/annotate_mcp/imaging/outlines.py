"""Shapes as the points along their edges."""

import math

lazy from svg.path import Linear, Move, parse_path

from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box, Point

_MOST_PATH_POINTS = 50_000


def rectangle(box: Box, radius: float = 0) -> list[Point]:
    radius = min(radius, box.width / 2, box.height / 2)
    return _rounded(box, radius, radius)


def ellipse(box: Box) -> list[Point]:
    return _rounded(box, box.width / 2, box.height / 2)


def arrow(tail: Point, tip: Point, head_length: float) -> tuple[list[Point], list[Point]]:
    """Its shaft and its head."""
    length = math.hypot(tip.x - tail.x, tip.y - tail.y) or 1
    share = min(head_length / length, 0.7)
    back_x, back_y = (tail.x - tip.x) * share, (tail.y - tip.y) * share

    def behind_tip(back: float, aside: float) -> Point:
        return Point(x=tip.x + back * back_x - aside * back_y, y=tip.y + back * back_y + aside * back_x)

    notch = behind_tip(0.85, 0)
    return [tail, notch], [tip, behind_tip(1, 0.42), notch, behind_tip(1, -0.42), tip]


def svg_path(commands: str) -> list[list[Point]]:
    """One list for each stroke."""
    strokes: list[list[complex]] = []
    count = 0
    try:
        for segment in parse_path(commands):
            if isinstance(segment, Move):
                strokes.append([segment.end])
                continue
            reach = abs(segment.point(0.3) - segment.start) + abs(segment.end - segment.point(0.3))
            steps = 1 if isinstance(segment, Linear) else 2 + min(200, round(2 * reach**0.5))
            strokes[-1] += [segment.point(step / steps) for step in range(1, steps + 1)]
            if (count := count + steps) > _MOST_PATH_POINTS:
                raise AnnotateError(
                    f"Its path takes more than {_MOST_PATH_POINTS:,} points to draw. Simplify it."
                )
        drawn = [[Point(x=point.real, y=point.imag) for point in stroke] for stroke in strokes]
        return [drawn[0], *drawn[1:]]
    except (ValueError, LookupError, ArithmeticError) as error:
        raise AnnotateError("Its path is not SVG path data. Give one such as M10 10 L90 40.") from error


def _rounded(box: Box, across: float, down: float) -> list[Point]:
    steps = math.ceil(2 * max(across, down) ** 0.5)
    left, top, right, bottom = box.x + across, box.y + down, box.right - across, box.bottom - down
    points = [
        Point(x=x + across * math.cos(angle), y=y + down * math.sin(angle))
        for quarter, (x, y) in enumerate([(right, bottom), (left, bottom), (left, top), (right, top)])
        for step in range(steps + 1)
        for angle in [(quarter + step / (steps or 1)) * math.pi / 2]
    ]
    return [*points, points[0]]
