"""Finds where a CSS rule of the page is written."""

import re
from dataclasses import dataclass

from annotate_mcp.review.sources import Line, Source
from annotate_mcp.source.edits import lines_of
from annotate_mcp.source.origins import Origins, Position, lines_now
from annotate_mcp.source.project import File, Project
from annotate_mcp.source.search import guess_among

# What Vue, Svelte and CSS modules add to a selector, to keep it to one component.
_SCOPE = re.compile(r"\[data-v-\w+\]|:where\(\.(?:svelte|s)-[\w-]+\)|\.(?:svelte-\w+|s-[\w-]{12})(?![\w-])")
_MODULE_CLASS = re.compile(r"\._([a-zA-Z][\w-]*)_[a-z0-9]{5}_\d+")
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)


@dataclass(frozen=True)
class Rule:
    selector: str
    declares: str
    """The property that it wins by, as it is written."""
    position: Position
    file: str | None
    """The one that the dev server says its sheet was made from."""


def unscoped(selector: str) -> str:
    return _MODULE_CLASS.sub(r".\1", _SCOPE.sub("", selector))


def source_of(rule: Rule, project: Project, origins: Origins) -> Source | None:
    sheet = rule.position.asset
    if sheet.map_url and (original := origins.of(rule.position)):
        return _one_of(lines_now(project, original) or [], is_known=True)
    if sheet.is_inline and not rule.file:
        return _one_of(_written_in(list(project.files()), rule), is_known=False)
    text = "\n".join(lines_of(origins.text_of(sheet)))  # As a file is read, whatever its line ends.
    files = project.meant_by(rule.file or sheet.url, text)
    served_whole = [file for file in files if file.text.count(text) == 1]
    lines = [
        Line(file=file.name, line=file.line_at(file.text.index(text)) + rule.position.line)
        for file in served_whole
    ]
    return _one_of(lines, is_known=True) or _one_of(_written_in(files, rule), is_known=False)


def _one_of(lines: list[Line], *, is_known: bool) -> Source | None:
    if len(lines) == 1 and is_known:
        return Source(**dict(lines[0]))
    return guess_among(lines) if lines else None


def _written_in(files: list[File], rule: Rule) -> list[Line]:
    """The rules with that selector which declare that property."""
    parts = re.findall(r"[\w-]+|\S", unscoped(rule.selector).replace("'", '"'))
    if not parts:
        return []
    selector = r"\s*".join("[\"']?" if part == '"' else re.escape(part) for part in parts)
    declaration = rf"(?<![\w-]){re.escape(rule.declares)}\s*:"
    pattern = re.compile(rf"(?:\A|[{{}};]|<style[^>]*>)\s*+({selector})\s*(?=\{{[^{{}}]*?{declaration})")
    longest = max(parts, key=len)
    return [
        Line(file=file.name, line=file.line_at(match.start(1)))
        for file in files
        if longest in file.text and rule.declares in file.text
        for match in pattern.finditer(_COMMENT.sub(lambda comment: " " * len(comment[0]), file.text))
    ]
