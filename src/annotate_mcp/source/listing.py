"""Lists a project's own files. It reads git's ignore files, and needs no git."""

import os
from collections import deque
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

MOST_ENTRIES = 50_000

_FOREIGN = {"node_modules", "bower_components", "site-packages", "__pycache__"}

_Rules = tuple[tuple[str, GitIgnoreSpec], ...]
"""Each with the folder that it applies from, outermost first."""


class Listing:
    """Without links, so that no name leads out of the project, and without hidden or ignored files."""

    def __init__(self, root: Path) -> None:
        self.files: list[str] = []
        self._root = root
        self._stamps: dict[str, int | None] = {}
        self._room = MOST_ENTRIES
        folders = deque([("", self._rules_in(".git/info/exclude", ""))])
        while folders and self._room > 0:
            with suppress(OSError):
                folders += self._visit(*folders.popleft())

    @property
    def is_current(self) -> bool:
        return all(_stamp(path) == stamp for path, stamp in self._stamps.items())

    def _visit(self, folder: str, rules: _Rules) -> list[tuple[str, _Rules]]:
        """Take a folder's files, and return its folders."""
        with os.scandir(self._watch(folder)) as scan:
            entries = {entry.name: entry for entry in scan}
        if folder and "pyvenv.cfg" in entries:
            return []
        if ".gitignore" in entries:
            rules += self._rules_in(f"{folder}.gitignore", folder)
        inner = []
        for name in sorted(entries)[: self._room]:
            self._room -= 1
            if name.startswith(".") or name in _FOREIGN or entries[name].is_junction():
                continue
            if entries[name].is_dir(follow_symlinks=False):
                if not _is_ignored(f"{folder}{name}/", rules):
                    inner.append((f"{folder}{name}/", rules))
            elif entries[name].is_file(follow_symlinks=False) and not _is_ignored(folder + name, rules):
                self.files.append(folder + name)
        return inner

    def _rules_in(self, file: str, folder: str) -> _Rules:
        path = self._watch(file)
        if path.is_symlink() or not path.is_file():
            return ()
        rules = GitIgnoreSpec.from_lines([])
        for line in path.read_text(encoding="utf-8-sig", errors="replace").splitlines():
            with suppress(ValueError):  # Git passes over a faulty pattern too.
                rules += GitIgnoreSpec.from_lines([line])
        return ((folder, rules),)

    def _watch(self, name: str) -> Path:
        path = self._root / name
        self._stamps[str(path)] = _stamp(str(path))
        return path


def _is_ignored(name: str, rules: _Rules) -> bool:
    verdicts = (spec.check_file(name.removeprefix(folder)).include for folder, spec in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _stamp(path: str) -> int | None:
    try:
        return os.stat(path).st_mtime_ns  # noqa: PTH116
    except OSError:
        return None
