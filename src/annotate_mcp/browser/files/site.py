"""Answers a tab's requests for files. Nothing listens on a port, so no other tab or program can ask."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

import anyio
from playwright.async_api import Error, Frame, Request, Route

from annotate_mcp import urls
from annotate_mcp.access import FileAccess, lies_in
from annotate_mcp.browser.files.figure import read_file
from annotate_mcp.browser.files.opened import SHOWN, OpenFile
from annotate_mcp.browser.files.shelf import Shelf
from annotate_mcp.browser.files.viewer import viewer_page, viewer_policy
from annotate_mcp.errors import AnnotateError
from annotate_mcp.media_types import media_type


class Site:
    """For one tab."""

    def __init__(self, shelf: Shelf, access: FileAccess, marks_folder: Path) -> None:
        self.file: OpenFile | None = None
        """The one that the tab was last given."""
        self.served = 0
        """The revision that it was given."""
        self.shown = 0
        """The revision that it has been brought to since."""
        self._shelf = shelf
        self._access = access
        self._marks_folder = marks_folder

    async def answer(self, route: Route) -> None:
        request = route.request
        # The tab may close meanwhile.
        with suppress(Error):
            is_entering = request.is_navigation_request() and not request.frame.parent_frame
            try:
                if is_entering:
                    await self._enter(route)
                elif _is_from_a_file(request):
                    await self._send_asset(route)
                else:
                    await route.abort("accessdenied")
            except AnnotateError as error:
                if is_entering:
                    self.file = None
                # Why is for the reviewer to read, and not for a page's scripts.
                await _send(route, str(error) if is_entering else "", "text/plain", status=404)

    async def _enter(self, route: Route) -> None:
        url = route.request.url
        is_linked = urls.file_of(route.request.headers.get("referer", "")) is not None
        if not (is_linked or self._shelf.knows(url)):
            raise AnnotateError("This file is not under review. Ask the agent to open it.")
        path = self._find(url) if is_linked else self._shelf.project / (urls.file_of(url) or "")
        if path.suffix.lower() not in SHOWN:
            await self._send_asset(route)
            return
        # One that is open already is shown as it last was, should it be half written now.
        file = self._shelf.at(url) or await self._shelf.open(path.as_uri())
        if not self._shelf.at(url):
            # A redirect would pass this handler by.
            await route.fulfill(headers={"Content-Type": "text/html", "Refresh": f"0; url={file.url}"})
            return
        self.file, file.unserved = file, {}
        self.served = self.shown = file.revision
        if file.figure:
            nonce = secrets.token_hex()
            page = viewer_page(file.name, file.figure, nonce)
            await _send(route, page, "text/html", policy=viewer_policy(nonce))
        else:
            await self._send_file(route, file.path)

    async def _send_asset(self, route: Route) -> None:
        url = route.request.url
        try:
            await self._send_file(route, self._find(url))
        except AnnotateError as error:
            if self.file:
                self.file.lacks(url, str(error))
            raise

    async def _send_file(self, route: Route, path: Path) -> None:
        kind = media_type(path)
        content = await anyio.to_thread.run_sync(read_file, self._access.to_read(path))
        # From a server, a browser takes a page that names no encoding for Windows-1252.
        is_undeclared = kind == "text/html" and b"charset" not in content[:1024].lower()
        await _send(route, content, f"{kind}; charset=utf-8" if is_undeclared else kind)

    def _find(self, url: str) -> Path:
        """Nothing is looked at, or followed, that may not be served: a page could learn of it that way."""
        folder = self.file.path.parent if self.file else self._shelf.project
        plainest, *others = self._meanings(url, folder)
        found = None
        for meaning in (plainest, *others):
            with suppress(AnnotateError):
                if (path := self._servable(meaning, folder)).is_file():
                    found = path
                    break
        wanted = found or self._servable(plainest, folder)
        if self.file:
            self.file.uses(wanted)
        if not found:
            raise AnnotateError("There is no such file. Make it, or correct the address.")
        return found

    def _servable(self, meaning: Path, folder: Path) -> Path:
        """A page's scripts can ask for anything. Hidden files hold keys, and the marks' folder notes."""
        path = meaning / "index.html" if self._access.permitted(meaning).is_dir() else meaning
        real = self._access.permitted(path)
        steps = real.relative_to(folder, walk_up=True).parts if real.anchor == folder.anchor else real.parts
        if any(step.startswith(".") and step != ".." for step in steps):
            raise AnnotateError("Hidden files are not served. Give it a path with no leading dot.")
        if lies_in(real, self._marks_folder) and not lies_in(folder, self._marks_folder):
            raise AnnotateError("What is in ANNOTATE_DIR is not served. Copy it elsewhere.")
        return path

    def _meanings(self, url: str, folder: Path) -> Iterator[Path]:
        """`/assets/app.js` starts at a site's root, which may be any folder around the file."""
        yield self._shelf.project / (urls.file_of(url) or "")
        for root in (folder, *folder.parents):
            yield root / unquote(urlsplit(url).path).lstrip("/")


def _is_from_a_file(request: Request) -> bool:
    """Not from a site that the tab has gone on to, nor from one in a frame."""
    frame: Frame | None = request.frame.parent_frame if request.is_navigation_request() else request.frame
    while frame:
        is_blank = frame.url.startswith("about:") and frame.parent_frame
        if not is_blank and urls.origin(frame.url) != urls.FILES_ORIGIN:
            return False
        frame = frame.parent_frame
    return True


async def _send(route: Route, body: str | bytes, kind: str, status: int = 200, policy: str = "") -> None:
    headers = {
        "Content-Type": f"{kind}; charset=utf-8" if isinstance(body, str) else kind,
        "Cache-Control": "no-store",
        # Left out, it would be filled in with whoever asks.
        "Access-Control-Allow-Origin": urls.FILES_ORIGIN,
        "Content-Security-Policy": f"{policy}frame-ancestors 'self'",
    }
    await route.fulfill(status=status, headers=headers, body=body)
