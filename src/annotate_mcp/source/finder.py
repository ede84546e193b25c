"""From an element's clues to its line: by what built the page if that can be confirmed, else by searching."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from annotate_mcp.review.sources import Line, Source
from annotate_mcp.source import search
from annotate_mcp.source.clues import Clues, Looks, Sketch, Step
from annotate_mcp.source.likeness import is_named, likeness
from annotate_mcp.source.origins import Origins, Position, lines_now
from annotate_mcp.source.project import File, Project

MOST_COMPONENTS = 3

_COMPONENT_NAME = re.compile(r"[\w$.()\[\]+-]{1,60}")
_PACKAGE_IMPORT = re.compile(r"""^import\b([^"';]*)["']@?\w""", re.MULTILINE)
_CREATION = re.compile(r"\bcreateElement(NS)?\(")


@dataclass(frozen=True)
class Call:
    function: str
    position: Position | None


@dataclass(frozen=True)
class _Lead:
    """A step whose tag is not known to be a library's."""

    step: Step
    files: list[File]
    lines: list[Line]
    is_first: bool
    is_after_gap: bool
    """A step before it gave no sign of where it is written, so the element may be there."""
    is_elsewhere: bool

    def file_of(self, line: Line) -> File:
        return next(file for file in self.files if file.name == line.file)


class Finder:
    def __init__(self, project: Project, origins: Origins, stacks: list[list[Call]]) -> None:
        self._project = project
        self._origins = origins
        self._stacks = stacks

    def find(self, clues: Clues, page: str) -> Source | None:
        leads = list(islice(self._leads(clues.steps), MOST_COMPONENTS))
        found = _follow(leads, clues.looks) if leads else None
        if not found and clues.creation is not None:
            found = self._creation(clues.creation, clues.looks.tag)
        if not found:
            return search.in_project(self._project, clues.looks, page, is_own=True)
        outwards = leads[_index_of(found, leads) :]
        names = (lead.step.owner for lead in outwards)
        components = tuple(name for name in names if name and _COMPONENT_NAME.fullmatch(name))
        return found.model_copy(update={"components": components, "used_at": _use(outwards[1:], clues.looks)})

    def _leads(self, steps: list[Step]) -> Iterator[_Lead]:
        has_gap = False
        for step in steps:
            files: list[File] = []
            lines: list[Line] | None = None
            if step.file:
                files = self._project.meant_by(step.file)
                lines = [Line(file=file.name, line=step.line) for file in files if step.line]
            elif step.stack is not None:
                # The first call is React's own, and the second has the tag.
                calls = self._stacks[step.stack]
                position = calls[1].position if len(calls) > 1 else None
                original = position and self._origins.of(position)
                has_gap |= not original or any(_is_stand_in(call) for call in calls[:2])
                lines = lines_now(self._project, original) if original else None
                if original and lines is not None:
                    files = self._project.meant_by(original.path, original.text)
            if files:
                is_elsewhere = self._project.is_elsewhere(step.file or "")
                yield _Lead(step, files, lines or [], step is steps[0], has_gap, is_elsewhere)

    def _creation(self, stack: int, tag: str) -> Source | None:
        """The innermost line that names the tag, so a helper that makes every element is passed over."""
        naming = re.compile(rf"""["'`]<?{re.escape(tag)}(?![\w-])""", re.IGNORECASE)
        # The first call is our hook.
        for call in self._stacks[stack][1:]:
            original = call.position and self._origins.of(call.position)
            lines = original and lines_now(self._project, original)
            if lines and naming.search(self._project.line(lines[0])):
                return search.guess_among(lines) if lines[1:] else Source(**dict(lines[0]))
        return None


def _follow(leads: list[_Lead], looks: Looks) -> Source | None:
    lead = leads[0]
    if lead.step.is_vague:
        return _as_guess(search.in_files([file for each in leads for file in each.files], looks))
    if not lead.is_first:
        looks = _looks_of_component(lead.step, looks)
    confirmed = [line for line in lead.lines if _has_tag(lead, line, looks)]
    if confirmed:
        found = search.guess_among(confirmed) if confirmed[1:] else Source(**dict(confirmed[0]))
    else:
        found = search.in_files(lead.files, looks)
    # Only Vue names a file and no line.
    is_contradicted = not confirmed and (lead.step.line, lead.step.stack) != (None, None)
    may_be_deeper = lead.is_after_gap and not (confirmed and _uses_package(lead, confirmed[0]))
    return _as_guess(found) if is_contradicted or may_be_deeper or lead.is_elsewhere else found


def _use(outer: list[_Lead], looks: Looks) -> Source | None:
    """Only if it is certain, and in a component: the line that mounts the app helps nobody."""
    found = _follow(outer, looks) if outer and outer[0].step.owner else None
    return found if found and not found.is_guess else None


def _uses_package(lead: _Lead, line: Line) -> bool:
    """React takes no stacks in a package's server components, so a gap inside one hides nothing."""
    file = lead.file_of(line)
    imported = " ".join(_PACKAGE_IMPORT.findall(file.text))
    return {tag.name for tag in file.tags if tag.line == line.line and not tag.is_element} <= set(
        re.findall(r"\w+", imported)
    )


def _has_tag(lead: _Lead, line: Line, sketch: Sketch) -> bool:
    """A line is believed only if the file, as it is now, has a fitting tag there."""
    file, step = lead.file_of(line), lead.step
    tags = [tag for tag in file.tags if tag.line == line.line]
    if step.line is None:
        is_call = bool(_CREATION.search(file.lines[line.line - 1]))
        return is_call or any(is_named(tag, sketch.tag) or not tag.is_element for tag in tags)
    # No map vouches for a number that was compiled in, and some builds count lines of their own in it.
    return any(
        tag.column == step.column
        and (is_named(tag, sketch.tag) or not tag.is_element)
        and not likeness(tag, sketch).has_conflict
        for tag in tags
    )


def _looks_of_component(step: Step, element: Looks) -> Looks:
    """What the tag of the library's component that rendered the element would look like."""
    return element.model_copy(update={"tag": step.tag, "attributes": step.props, "descendants": []})


def _is_stand_in(call: Call) -> bool:
    """What React puts in a stack that it did not take."""
    return call.function == "UnknownOwner" or call.function.endswith("react_stack_bottom_frame")


def _index_of(found: Source, leads: list[_Lead]) -> int:
    having = (index for index, lead in enumerate(leads) if found.file in (file.name for file in lead.files))
    return next(having, len(leads))


def _as_guess(source: Source | None) -> Source | None:
    return source and source.model_copy(update={"is_guess": True})
