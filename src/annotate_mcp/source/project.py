"""The only way to the project's files. A page's path is compared with their names, never opened."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from annotate_mcp.review.sources import Line
from annotate_mcp.source.edits import lines_of
from annotate_mcp.source.listing import Listing
from annotate_mcp.source.markup import Tag, tags_in

MOST_FILE_BYTES = 1_000_000
MOST_SEARCHED_BYTES = 30_000_000

_SCRIPTS = "js jsx mjs cjs ts tsx mts vue svelte astro mdx"
_TEMPLATES = (
    "html htm xhtml svg j2 jinja jinja2 djhtml njk twig liquid hbs mustache ejs erb php tmpl gohtml heex"
)
_STYLES = "css scss sass less styl pcss"
_ENDINGS = tuple(f".{ending}" for ending in f"{_SCRIPTS} {_TEMPLATES} {_STYLES} cshtml razor".split())
_DRIVE = re.compile(r"^/[a-z]:")
# An origin, or what a bundler puts before a path.
_PREFIX = re.compile(r"^(?:[a-z][\w+.-]+://[^/]*)?(?:/@fs|/?\[project\]|/\([\w-]+\)(?=/\./))?")


@dataclass(eq=False)
class File:
    name: str
    """Relative to the project."""
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.text)

    @cached_property
    def tags(self) -> list[Tag]:
        return tags_in(self.text)

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1


class Project:
    """Not for two threads at once."""

    def __init__(self, root: Path, *, is_empty: bool = False) -> None:
        """With `is_empty`, the folder is nobody's project, and none of its files is used."""
        self.root = root
        self._is_empty = is_empty
        self._listing: Listing | None = None
        self._by_last_name: dict[str, list[str]] = {}
        self._read: dict[str, tuple[tuple[int, int], File]] = {}

    def refresh(self) -> None:
        """Take in files that have come or gone."""
        if self._is_empty or (self._listing and self._listing.is_current):
            return
        self._listing = Listing(self.root)
        self._by_last_name = defaultdict(list)
        for name in self._listing.files:
            if name.endswith(_ENDINGS) and ".min." not in name:
                self._by_last_name[posixpath.basename(name)].append(name)
        self._read = {name: self._read[name] for name in self._read.keys() & self._listing.files}

    def files(self) -> Iterator[File]:
        room = MOST_SEARCHED_BYTES
        for names in self._by_last_name.values():
            for file in filter(None, map(self._file, names)):
                if (room := room - len(file.text)) < 0:
                    return
                yield file

    def meant_by(self, claim: str, text: str | None = None) -> list[File]:
        """The files that a path or address may mean, given what it held. A server's root is not known."""
        path = _path_in(claim)
        inside = path.removeprefix(_path_in(self.root.as_posix()) + "/")
        if is_installed(inside):
            return []
        namesakes = list(filter(None, map(self._file, self._by_last_name.get(posixpath.basename(path), []))))
        if inside != path and (exact := [file for file in namesakes if file.name == inside]):
            return exact
        if text is None:
            return [file for file in namesakes if _end_alike(path, f"/{file.name}")]
        lines = lines_of(text)
        if alike := [file for file in namesakes if file.lines == lines]:
            return [file for file in alike if _end_alike(path, f"/{file.name}")] or alike
        # Edited since, then. But a longer path that ends like one of ours may be another package's file.
        return [file for file in namesakes if f"/{file.name}".endswith(path)]

    def is_elsewhere(self, file: str) -> bool:
        """A whole path outside it: the project's file as a container has it, or else a namesake."""
        is_whole = PureWindowsPath(file).root != ""
        return is_whole and not _path_in(file).startswith(_path_in(self.root.as_posix()) + "/")

    def line(self, line: Line) -> str:
        file = self._file(line.file)
        return "".join(file.lines[line.line - 1 : line.line]) if file else ""

    def _file(self, name: str) -> File | None:
        path = f"{self.root}/{name}"
        try:
            status = os.stat(path)  # noqa: PTH116
            if status.st_size > MOST_FILE_BYTES:
                return None
            stamp = status.st_mtime_ns, status.st_size
            if name not in self._read or self._read[name][0] != stamp:
                self._read[name] = stamp, File(name, Path(path).read_text("utf-8-sig", errors="replace"))
        except OSError:
            return None
        return self._read[name][1]


def is_installed(path: str) -> bool:
    return "node_modules" in path


def _path_in(claim: str) -> str:
    path = _PREFIX.sub("", unquote(claim.partition("?")[0]).replace("\\", "/"))
    # Tools on Windows give a drive's letter in either case.
    return _DRIVE.sub(lambda drive: drive[0].upper(), posixpath.normpath("/" + path.lstrip("/")))


def _end_alike(one: str, other: str) -> bool:
    return one.endswith(other) or other.endswith(one)
