"""A figure as the viewer takes it. A picture is wrapped in an SVG whose units are its pixels."""

import base64
import gzip
import io
import zlib
from pathlib import Path
from typing import Literal

from annotate_mcp.browser.files import svg
from annotate_mcp.errors import AnnotateError
lazy from annotate_mcp.browser.protocol import Figure
lazy from annotate_mcp.imaging import load
lazy from annotate_mcp.source.versions import version_of

MAX_BYTES = 30_000_000
DRAWINGS = (".svg", ".svgz")
PICTURES = (".png", ".jpg", ".jpeg", ".webp")

_GZIP = b"\x1f\x8b"


def figure_of(content: bytes, suffix: str) -> Figure:
    unit: Literal["viewBox", "pixels"] = "viewBox" if suffix in DRAWINGS else "pixels"
    markup = svg.for_viewer(_unpacked(content)) if unit == "viewBox" else _wrapped(content)
    return Figure(markup=markup, unit=unit, version=version_of(content))


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return _within_limit(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise AnnotateError(f"It cannot be read ({error.strerror}). Check the file.") from error


def _within_limit(content: bytes) -> bytes:
    if len(content) > MAX_BYTES:
        raise AnnotateError(f"It is larger than {MAX_BYTES // 1_000_000} MB. Save a smaller one.")
    return content


def _unpacked(content: bytes) -> bytes:
    if not content.startswith(_GZIP):
        return content
    try:
        return _within_limit(gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1))
    except (OSError, EOFError, zlib.error) as error:
        raise AnnotateError("It is damaged or cut short. Save it again.") from error


def _wrapped(content: bytes) -> str:
    """Decoded here too, because a browser would show the first half of a half-written picture."""
    width, height = load(content).size
    # The browser tells the format by the bytes.
    address = f"data:image/png;base64,{base64.b64encode(content).decode()}"
    size = f'width="{width}" height="{height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="{address}"/></svg>'
