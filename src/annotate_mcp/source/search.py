"""Finds an element's tag by its looks: in files that are known to have it, or in the whole project."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass

from annotate_mcp.review.sources import Line, Source
from annotate_mcp.source.clues import Looks, Sketch
from annotate_mcp.source.likeness import IDENTIFYING, for_ancestors, for_neighbours, is_named, likeness
from annotate_mcp.source.markup import Tag
from annotate_mcp.source.project import File, Project

MOST_TIES = 3

_MOST_FILES = 12  # Of those with the most of the element's words, to be read closely.
_MOST_FINALISTS = 60
# The right surroundings are enough on the developer's own host. Another site may not be the project's at all.
_LEAST_POINTS, _LEAST_ELSEWHERE = 1.5, 6
_TIE_POINTS = 0.4
_PAGES_OWN_FILE = 2
_LONGEST_NEEDLE = 24  # Longer words are likely to be broken across lines.


@dataclass(frozen=True)
class Match:
    file: File
    tag: Tag
    points: float
    has_conflict: bool

    @property
    def line(self) -> Line:
        return Line(file=self.file.name, line=self.tag.line)


def in_files(files: list[File], looks: Looks) -> Source | None:
    """A guess, unless the files are known to have the tag and all others of its name are ruled out."""
    matches = _ranked(files, looks, page="")
    possible = [match for match in matches if not match.has_conflict]
    has_wild_card = any(tag.name in ("component", "Component") for file in files for tag in file.tags)
    if possible and possible == matches[:1] and possible[0].points >= 0 and not has_wild_card:
        return Source(**dict(possible[0].line))
    return _best(matches, least=0)


def in_project(project: Project, looks: Looks, page: str, *, is_own: bool) -> Source | None:
    """`page` is the path in the page's address, which names the file of a static site."""
    needles, opening = _needles(looks), f"<{looks.tag}"
    hits = (
        (sum(weight for needle, weight in needles.items() if needle in file.text), file)
        for file in project.files()
        if opening in file.text
    )
    likeliest = heapq.nlargest(_MOST_FILES, hits, key=lambda hit: (hit[0], _is_at(page, hit[1])))
    matches = _ranked((file for _, file in likeliest), looks, page)
    return _best(matches, least=_LEAST_POINTS if is_own else _LEAST_ELSEWHERE)


def guess_among(lines: Iterable[Line]) -> Source | None:
    """None if there are too many to be of use."""
    first, *ties = dict.fromkeys(lines)
    return Source(**dict(first), is_guess=True, ties=tuple(ties)) if len(ties) <= MOST_TIES else None


def _ranked(files: Iterable[File], looks: Looks, page: str) -> list[Match]:
    rough = (
        Match(file, tag, own.points + for_ancestors(tag, looks), own.has_conflict)
        for file in files
        for tag in file.tags
        if is_named(tag, looks.tag) and (own := likeness(tag, looks))
    )
    finalists = heapq.nlargest(
        _MOST_FINALISTS, rough, key=lambda match: (match.points, _is_at(page, match.file))
    )

    def weighed(match: Match) -> Match:
        points = match.points + for_neighbours(match.tag, looks)
        bonus = _PAGES_OWN_FILE if points > 0 and _is_at(page, match.file) else 0
        return Match(match.file, match.tag, points + bonus, match.has_conflict)

    return sorted(map(weighed, finalists), key=lambda match: -match.points)


def _best(matches: list[Match], least: float) -> Source | None:
    if not matches or matches[0].points < least:
        return None
    return guess_among(match.line for match in matches if matches[0].points - match.points <= _TIE_POINTS)


def _is_at(page: str, file: File) -> bool:
    name = f"/{file.name}"
    return bool(page) and name.endswith((page, f"{page}.html", f"{page.rstrip('/')}/index.html"))


def _needles(looks: Looks) -> dict[str, float]:
    """What the element's file is likely to contain, and how much each counts."""
    nearby = filter(None, (*looks.ancestors[:2], *looks.descendants[:3], looks.before, looks.after))
    return {needle: 1 for sketch in nearby for needle in _needles_of(sketch)} | dict.fromkeys(
        _needles_of(looks), 3
    )


def _needles_of(sketch: Sketch) -> list[str]:
    attributes = sketch.attributes
    named = (attributes.get(name, "") for name in (*IDENTIFYING, "name", "href", "aria-label", "placeholder"))
    found = [*named, *attributes.get("class", "").split()[:3], sketch.words[:_LONGEST_NEEDLE]]
    return [needle for needle in found if len(needle) > 2]
