"""One file under review, kept as it last was when it could be read."""

import math
from pathlib import Path

import anyio

from annotate_mcp import urls
from annotate_mcp.access import FileAccess
from annotate_mcp.browser.files.figure import DRAWINGS, PICTURES, figure_of, read_file
from annotate_mcp.errors import AnnotateError
lazy from annotate_mcp.browser.protocol import Figure

PAGES = (".html", ".htm")
SHOWN = (*DRAWINGS, *PICTURES, *PAGES)
MAX_FOLLOWED = 200

_PATIENT_SECONDS = 1.5  # A script may take this long from emptying its file to closing it.

_Stamp = tuple[int, int, int, int] | None


class OpenFile:
    def __init__(self, path: Path, name: str, access: FileAccess) -> None:
        self.path = path
        self.name = name
        """As the project's agent would write it."""
        self.url = urls.of_file(name)
        self.script: str | None = None
        """The name of what makes it."""
        self.figure: Figure | None = None
        """None for an HTML file."""
        self.revision = 0
        """Goes up when it, or a file that it uses, has changed."""
        self.unserved: dict[str, str] = {}
        """Why each address that it asked for was refused."""
        self._access = access
        self._fault: str | None = None
        self._stamps: dict[Path, _Stamp] = {path: None}
        self._last_seen = self._stamps
        self._read_at = -math.inf
        self._turn = anyio.Lock()

    @property
    def notice(self) -> str | None:
        """For the reviewer, once a fault has lasted."""
        if self._fault and anyio.current_time() - self._read_at > _PATIENT_SECONDS:
            return f"{self._fault} This is its last good version."
        return None

    def uses(self, asset: Path) -> None:
        if len(self._stamps) <= MAX_FOLLOWED:
            self._stamps.setdefault(asset, _stamp(asset))

    def lacks(self, url: str, why: str) -> None:
        if len(self.unserved) < MAX_FOLLOWED:
            self.unserved[url] = why

    def script_text(self) -> str:
        try:
            return read_file(self._access.to_read(self.script or "")).decode("utf-8-sig", errors="replace")
        except AnnotateError:
            return ""

    async def read(self) -> None:
        """Take in the file as it is now, or say why not."""
        await self.follow(is_urgent=True)
        if self._fault:
            raise AnnotateError(self._fault)

    async def follow(self, *, is_urgent: bool = False) -> None:
        """Unless it is urgent, a change is taken once it has stood from one call to the next."""
        async with self._turn:
            stamps = {path: _stamp(path) for path in self._stamps}
            has_settled, self._last_seen = stamps == self._last_seen, stamps
            if (stamps == self._stamps and self.revision) or not (has_settled or is_urgent):
                return
            try:
                self.figure = await anyio.to_thread.run_sync(self._content)
            except AnnotateError as error:
                self._fault = f"{self.name} cannot be shown. {error}"
            else:
                self._fault = None
                self.revision += 1
            self._stamps = self._stamps | stamps
            self._read_at = anyio.current_time()

    def _content(self) -> Figure | None:
        # It may have become a link to somewhere else.
        if not (content := read_file(self._access.to_read(self.path))):
            raise AnnotateError("It is empty. Save it again.")
        suffix = self.path.suffix.lower()
        return None if suffix in PAGES else figure_of(content, suffix)


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError, ValueError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
