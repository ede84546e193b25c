"""The folder that holds a review. Every write is whole or not at all."""

import hashlib
import os
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from pathlib import Path

import filelock

from annotate_mcp import files
from annotate_mcp.changes import Changes
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review.codec import Codec, DamagedError, ForeignError
from annotate_mcp.review.models import Mark, State
from annotate_mcp.review.wording import count_of

_LOCK_SECONDS = 5  # Another process holds the lock for one write.
_EDITOR_SECONDS = 0.3  # An editor that saves in place leaves the file cut short for a moment.

_Stamp = tuple[int, int, int] | None


class Store:
    def __init__(self, folder: Path, changes: Changes) -> None:
        self.folder = folder
        self.path = folder / "store.json"
        self._backup = folder / "store.backup.json"
        self._lock = filelock.FileLock(folder / ".lock", timeout=_LOCK_SECONDS)
        self._changes = changes
        self._codec = Codec()
        self._state = _empty()
        self._stamp: _Stamp = None
        self._refusal: str | None = None

    def read(self) -> State:
        """The current state, which callers must not change. It is the same object until the state changes."""
        try:
            while (stamp := self._stamp_on_disk()) != self._stamp:
                self._load(stamp)
        except OSError as error:
            raise self._unusable("read", error) from error
        if self._refusal:
            raise AnnotateError(self._refusal)
        return self._state

    @contextmanager
    def edit(self) -> Iterator[State]:
        """Lend a copy of the state to change. It is on disk when the block ends."""
        with self._writing():
            before = self.read()
            state = before.model_copy(update={name: copy(value) for name, value in before})
            yield state
            if state != before:
                self._save(state)

    def take_notice(self) -> str | None:
        """What became of a damaged store, once."""
        with suppress(AnnotateError):
            if notice := self.read().notice:
                with self.edit() as state:
                    state.notice = None
                return notice
        return None

    def write(self, path: Path, content: bytes) -> None:
        """Write a briefing or a shot."""
        with self._writing():
            path.parent.mkdir(exist_ok=True)
            files.replace(path, content, durable=False)

    def pictured_ids(self) -> set[int]:
        """The marks that have a shot."""
        with suppress(OSError):
            names = (name.removesuffix(".png") for name in os.listdir(self.folder / "shots"))  # noqa: PTH208
            return {int(name) for name in names if name.isdecimal()}
        return set()

    def shot(self, mark_id: int, *, inked: bool = True) -> Path:
        return self.folder / "shots" / f"{mark_id}{'' if inked else '.clean'}.png"

    def after_shot(self, mark_id: int) -> Path:
        return self.folder / "shots" / f"{mark_id}.after.png"

    def shots_of(self, mark_id: int) -> list[Path]:
        return [self.shot(mark_id), self.shot(mark_id, inked=False), self.after_shot(mark_id)]

    def reference(self, name: str) -> Path:
        return self.folder / "shots" / f"reference-{name}.png"

    def pictures_of(self, marks: Iterable[Mark]) -> set[Path]:
        return {
            path
            for mark in marks
            for path in (*self.shots_of(mark.id), *map(self.reference, mark.references))
        }

    def remove(self, paths: Iterable[Path]) -> None:
        with self._writing():
            for path in paths:
                path.unlink(missing_ok=True)

    def remove_shots(self, mark_id: int) -> None:
        self.remove(self.shots_of(mark_id))

    def remove_unused_pictures(self, former: Collection[Mark]) -> None:
        """Remove the pictures that those marks had, and that no mark has now."""
        ids, names = {mark.id for mark in former}, {name for mark in former for name in mark.references}
        users = (mark for mark in self.read().marks if mark.id in ids or names.intersection(mark.references))
        self.remove(self.pictures_of(former) - self.pictures_of(users))

    def require_usable(self) -> None:
        """Fail before anyone types a note that could not be kept. Creates nothing."""
        self.read()
        self._require_writable()

    def examine(self) -> None:
        """The same, but a damaged store is named and not mended."""
        self._require_writable()
        try:
            if self.path.exists():
                self._codec.decode(files.once_free(self.path.read_bytes))
        except ForeignError as error:
            raise AnnotateError(self._left_alone(error)) from error
        except DamagedError as error:
            raise AnnotateError(
                f"{self.path} is damaged ({error}). Mend it, or run annotate-mcp list, which sets it aside "
                "and takes the last good copy."
            ) from error
        except OSError as error:
            raise self._unusable("read", error) from error

    def _left_alone(self, error: ForeignError) -> str:
        return f"{self.path} is untouched, because {error}, or set ANNOTATE_DIR to another folder."

    def _require_writable(self) -> None:
        try:
            nearest = next(path for path in (self.folder, *self.folder.parents) if path.exists())
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise self._unusable("write to", error) from error

    def _save(self, state: State) -> None:
        content = self._codec.encode(state)
        if not self._stamp and self._backup.exists():
            # Someone has deleted the store, perhaps by mistake, and this is all that is left of it.
            self._set_aside("deleted", files.once_free(self._backup.read_bytes))
        self._hold(state, _stamp_of(files.replace(self.path, content, durable=True)))
        # The change is made by now, so a disk too full for the copy must not report it as failed.
        with suppress(OSError):
            files.replace(self._backup, content, durable=False)

    def _hold(self, state: State, stamp: _Stamp, refusal: str | None = None) -> None:
        self._state, self._stamp, self._refusal = state, stamp, refusal
        self._changes.announce()

    def _load(self, stamp: _Stamp) -> None:
        if not stamp:
            self._hold(_empty(), stamp)
            return
        content = files.once_free(self.path.read_bytes)
        try:
            self._hold(self._codec.decode(content), stamp)
        except ForeignError as error:
            self._hold(self._state, stamp, self._left_alone(error))
        except DamagedError as error:
            time.sleep(_EDITOR_SECONDS)
            with self._writing():
                if self._stamp_on_disk() == stamp:
                    self._recover(content, str(error))

    def _recover(self, damaged: bytes, why: str) -> None:
        """The damaged file is copied, not moved: a kill just after must not leave no store at all."""
        aside = self._set_aside("damaged", damaged)
        try:
            state = self._codec.decode(files.once_free(self._backup.read_bytes))
        except FileNotFoundError, DamagedError, ForeignError:
            state = self._state
        outcome = (
            f"The last good copy is in use, with {count_of(len(state.marks), 'mark')}."
            if state.marks or state.last_mark_id
            else "There was no good copy, so the review starts empty."
        )
        notice = f"store.json was damaged ({why}), and is kept as {aside.name}. {outcome}"
        last_mark_id = max([state.last_mark_id, *self.pictured_ids()])
        self._save(state.model_copy(update={"notice": notice, "last_mark_id": last_mark_id}))

    def _set_aside(self, why: str, content: bytes) -> Path:
        """Named for its content, so that trying again on a full disk makes no more copies."""
        aside = self.path.with_name(f"store.{why}-{hashlib.sha256(content).hexdigest()[:12]}.json")
        files.replace(aside, content, durable=True)
        return aside

    def _stamp_on_disk(self) -> _Stamp:
        try:
            return _stamp_of(self.path.stat())
        except FileNotFoundError, NotADirectoryError:
            return None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            if not self.folder.is_dir():
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / ".gitignore").write_text("*\n")
            with self._lock:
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


def _stamp_of(stat: os.stat_result) -> _Stamp:
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


def _empty() -> State:
    return State(version=1, marks=[], batches=[])
