"""Replacing a file so that a reader, or a crash, finds the old one or the new one and never a part."""

import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_PAUSE_SECONDS = (0.002, 0.01, 0.05, 0.1, 0.3, 0.5)


def replace(path: Path, content: bytes, *, durable: bool) -> os.stat_result:
    """Returns how the file stood as written. One writer at a time: they share one scratch file."""
    scratch = path.with_name(f".{path.name}.tmp")
    try:
        # One that is there already may be a link to somewhere else.
        scratch.unlink(missing_ok=True)
        with scratch.open("xb") as file:
            if path.exists():
                shutil.copymode(path, scratch)
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        written = scratch.stat()
        once_free(lambda: scratch.replace(path))
    finally:
        scratch.unlink(missing_ok=True)
    # A rename is durable once its folder is synced. Windows cannot open a folder, and need not.
    if durable and os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return written


def once_free[T](use: Callable[[], T]) -> T:
    """Windows refuses to replace a file that a reader or a scanner has open, and the other way round."""
    for seconds in _PAUSE_SECONDS:
        with suppress(PermissionError):
            return use()
        time.sleep(seconds)
    return use()
