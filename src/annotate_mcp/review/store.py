"""The folder that holds a review. Every write is whole or not at all."""

import codecs
import os
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path

import filelock
from pydantic import ValidationError

from annotate_mcp.changes import Changes
from annotate_mcp.errors import AnnotateError, first_problem
from annotate_mcp.review.models import Mark, State

_LOCK_SECONDS = 5  # Another process holds the lock for one write.


class Store:
    def __init__(self, folder: Path, changes: Changes) -> None:
        self.folder = folder
        self.path = folder / "store.json"
        self._changes = changes
        self._state = _empty()
        self._stamp: tuple[int, int, int] | None = None

    def read(self) -> State:
        """The current state, which callers must not change. It is the same object until the state changes."""
        try:
            stamp = self._stamp_on_disk()
            if stamp != self._stamp:
                self._state = self._load() if stamp else _empty()
                self._stamp = stamp
                self._changes.announce()
        except OSError as error:
            raise self._unusable("read", error) from error
        return self._state

    @contextmanager
    def edit(self) -> Iterator[State]:
        """Lend a copy of the state to change. It is on disk when the block ends."""
        with self._writing(), filelock.FileLock(self.folder / ".lock", timeout=_LOCK_SECONDS):
            before = self.read()
            state = before.model_copy(update={name: copy(value) for name, value in before})
            yield state
            if state != before:
                text = state.model_dump_json(indent=2, exclude_none=True)
                _replace(self.path, f"{text}\n".encode(), durable=True)
                self._state, self._stamp = state, self._stamp_on_disk()
                self._changes.announce()

    def write(self, path: Path, content: bytes) -> None:
        """Write a briefing or a shot."""
        with self._writing():
            path.parent.mkdir(exist_ok=True)
            _replace(path, content, durable=False)

    def shot(self, mark_id: int, *, inked: bool = True) -> Path:
        return self.folder / "shots" / f"{mark_id}{'' if inked else '.clean'}.png"

    def reference(self, name: str) -> Path:
        return self.folder / "shots" / f"reference-{name}.png"

    def pictures_of(self, marks: Iterable[Mark]) -> set[Path]:
        return {
            path
            for mark in marks
            for path in (
                self.shot(mark.id),
                self.shot(mark.id, inked=False),
                *map(self.reference, mark.references),
            )
        }

    def remove(self, paths: Iterable[Path]) -> None:
        with self._writing():
            for path in paths:
                path.unlink(missing_ok=True)

    def remove_shots(self, mark_id: int) -> None:
        self.remove(self.shot(mark_id, inked=inked) for inked in (True, False))

    def remove_unused_pictures(self, former: Collection[Mark]) -> None:
        """Remove the pictures that those marks had, and that no mark has now."""
        ids, names = {mark.id for mark in former}, {name for mark in former for name in mark.references}
        users = (mark for mark in self.read().marks if mark.id in ids or names.intersection(mark.references))
        self.remove(self.pictures_of(former) - self.pictures_of(users))

    def require_usable(self) -> None:
        """Fail before anyone types a note that could not be kept. Creates nothing."""
        self.read()
        try:
            nearest = next(path for path in (self.folder, *self.folder.parents) if path.exists())
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise self._unusable("write to", error) from error

    def _load(self) -> State:
        try:
            return State.model_validate_json(self.path.read_bytes().removeprefix(codecs.BOM_UTF8))
        except ValidationError as error:
            raise AnnotateError(
                f"{self.path} is not a store that this release can read ({first_problem(error)}). "
                "It is untouched: mend it, move it away, or set ANNOTATE_DIR to another folder."
            ) from error

    def _stamp_on_disk(self) -> tuple[int, int, int] | None:
        try:
            stat = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        return stat.st_ino, stat.st_mtime_ns, stat.st_size

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            if not self.folder.is_dir():
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / ".gitignore").write_text("*\n")
            yield
        except filelock.Timeout as error:
            raise AnnotateError(f"Another process keeps {self.folder} locked. Try again.") from error
        except OSError as error:
            raise self._unusable("write to", error) from error

    def _unusable(self, verb: str, error: OSError) -> AnnotateError:
        return AnnotateError(
            f"Cannot {verb} {self.folder} ({error.strerror}). "
            "Mend that, or set ANNOTATE_DIR to another folder."
        )


def _empty() -> State:
    return State(version=1, marks=[], batches=[])


def _replace(path: Path, content: bytes, *, durable: bool) -> None:
    scratch = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with scratch.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
    # A rename is durable once its folder is synced. Windows cannot open a folder, and need not.
    if durable and os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
