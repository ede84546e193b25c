"""Keeps a line that was found right while its file is edited."""

import hashlib
from pathlib import Path

from annotate_mcp.review.sources import Source
from annotate_mcp.source.edits import carried
from annotate_mcp.source.project import MOST_FILE_BYTES

_MOST_TEXTS = 100
# A line that was itself rewritten is placed by one of these neighbours.
_NEIGHBOURS = (-1, 1, -2, 2, -3, 3)


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


class Versions:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._texts: dict[str, str] = {}

    def path_of(self, name: str) -> Path | None:
        """A store can come with a repository, so even its paths are checked."""
        if Path(name).anchor:
            return None
        path = (self._root / name).resolve()
        return path if path.is_relative_to(self._root) and path.is_file() else None

    def of(self, name: str) -> str | None:
        """The version that a file is now, or None if it has gone."""
        try:
            if not (path := self.path_of(name)) or path.stat().st_size > MOST_FILE_BYTES:
                return None
            content = path.read_bytes()
        except OSError, ValueError:
            return None
        version = version_of(content)
        self._texts[version] = self._texts.pop(version, "") or content.decode(errors="replace")
        if len(self._texts) > _MOST_TEXTS:
            del self._texts[next(iter(self._texts))]
        return version

    def dated(self, source: Source | None) -> Source | None:
        if not source or source.version:
            return source
        return source.model_copy(update={"version": self.of(source.file)})

    def follow(self, source: Source, version: str | None) -> Source | None:
        """The source in another version of its file. A guess, unless its line is found unchanged."""
        if version == source.version:
            return source
        if not version:
            return None
        old, new = self._texts.get(source.version or ""), self._texts.get(version)
        if old is None or new is None:
            return source.model_copy(update={"is_guess": True})
        for step in (0, *_NEIGHBOURS):
            if (line := carried(source.line + step, old, new)) and line > step:
                ties = tuple(tie for tie in source.ties if tie.file != source.file)
                moved = {"line": line - step, "is_guess": source.is_guess or step != 0, "ties": ties}
                return source.model_copy(update=moved | {"version": version})
        return None
