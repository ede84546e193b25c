"""The files that have been opened for review, over the server's life."""

import re
from pathlib import Path

from annotate_mcp import urls
from annotate_mcp.browser.files.opened import SHOWN, OpenFile
from annotate_mcp.browser.services import Services
from annotate_mcp.errors import AnnotateError

# Figures and their sources that a browser cannot mark, and that would otherwise be taken for hosts.
_NOT_SHOWN = (".pdf", ".eps", ".tif", ".tiff", ".gif", ".bmp", ".avif", ".ipynb", ".dot", ".mmd", ".py")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_HOST = re.compile(r"(localhost|\[[\da-f:]+\]|[\w.-]*:\d+|\d+|[\w-]+(\.[\w-]+)+)(:\d+)?(?=/)", re.IGNORECASE)


class Shelf:
    def __init__(self, project: Path, services: Services) -> None:
        self.project = project
        self._services = services
        self._files: dict[str, OpenFile] = {}

    def is_file(self, typed: str) -> bool:
        """Whether `typed` means a file, as `out/a.svg` does and `example.com/a.svg` does not."""
        name = typed.strip().strip("\"'")
        if urls.file_of(name):
            return True
        if not name.lower().endswith((*SHOWN, *_NOT_SHOWN)):
            return False
        if host := _HOST.match(name):
            return (self.project / host[0]).is_dir(follow_symlinks=True)
        return name.startswith("file:") or not _SCHEME.match(name)

    async def open(self, typed: str, script: str | None = None) -> OpenFile:
        """A file keeps the script that it was last given."""
        files, named = self._services.files, self._services.briefings.named
        path = files.to_read(urls.file_of(typed) or typed)
        if path.suffix.lower() not in SHOWN:
            raise AnnotateError(f"{path.name} cannot be shown. Give an SVG, PNG, JPEG, WebP or HTML file.")
        script = script and named(files.to_read(script))
        file = self._files.get(named(path)) or OpenFile(path, named(path), files)
        revision = file.revision
        await file.read()
        if file.figure and file.revision != revision:
            self._services.review.retire(file.url, file.figure.version)
        marks = (mark for mark in reversed(self._services.review.state.marks) if mark.url == file.url)
        file.script = script or file.script or next((mark.script for mark in marks), None)
        return self._files.setdefault(file.name, file)

    def at(self, url: str) -> OpenFile | None:
        return self._files.get(urls.file_of(url) or "")

    def knows(self, url: str) -> bool:
        """Whether the agent has opened that file, now or for an earlier review."""
        marked = (urls.file_of(mark.url) for mark in self._services.review.state.marks)
        return bool(self.at(url)) or urls.file_of(url) in marked
