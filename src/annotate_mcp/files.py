"""Replacing a file so that a reader, or a crash, finds the old one or the new one and never a part."""

import os
import shutil
from pathlib import Path


def replace(path: Path, content: bytes, *, durable: bool) -> os.stat_result:
    """Returns how the file stood as written. One writer at a time: they share one scratch file."""
    scratch = path.with_name(f".{path.name}.tmp")
    try:
        with scratch.open("wb") as file:
            if path.exists():
                shutil.copymode(path, scratch)
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        written = scratch.stat()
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
    return written
