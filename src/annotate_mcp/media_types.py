"""The type that a file is served as."""

from functools import cache
from pathlib import PurePath
lazy import mimetypes


def media_type(path: PurePath) -> str:
    return _known_types().guess_file_type(path)[0] or "application/octet-stream"


@cache
def _known_types() -> mimetypes.MimeTypes:
    """Python's own table. The module's functions add Windows' registry, which may call scripts text."""
    return mimetypes.MimeTypes()
