"""Keeps the file that a tab shows as it is on the disk."""

import logging
from collections.abc import Callable
from contextlib import suppress

import anyio
from playwright.async_api import Error, Page

from annotate_mcp import urls
from annotate_mcp.browser.files import viewer
from annotate_mcp.browser.files.opened import OpenFile
from annotate_mcp.browser.files.shelf import Shelf
from annotate_mcp.browser.files.site import Site
from annotate_mcp.browser.services import Services
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import markdown

# Looking needs no watcher's thread, and works on shared drives and for a folder that is made anew.
_LOOK_SECONDS = 0.025
_SHOW_SECONDS = 30
_LOAD_SECONDS = 10
_MOST_NAMED = 10
_PATTERN = f"{urls.FILES_ORIGIN}/**"

logger = logging.getLogger(__name__)


class LiveFile:
    """A tab that shows no file has no requests intercepted, and pays nothing."""

    def __init__(self, page: Page, shelf: Shelf, services: Services, is_busy: Callable[[], bool]) -> None:
        self.is_served = False
        self.notice: str | None = None
        self._page = page
        self._shelf = shelf
        self._services = services
        self._is_busy = is_busy
        self._site = Site(shelf, services.files, services.store.folder)
        self._has_come = False
        self._turn = anyio.Lock()
        # A redraw may have gone to the document before this one.
        page.on("domcontentloaded", lambda _page: setattr(self._site, "shown", self._site.served))

    @property
    def file(self) -> OpenFile | None:
        file = self._shelf.at(self._page.url)
        return file if file is self._site.file else None

    async def serve(self) -> None:
        """Until the tab has gone from a file to a page of another kind."""
        async with self._turn:
            if not self.is_served:
                await self._page.route(_PATTERN, self._site.answer)
                self.is_served = True
                self._services.tasks.start_soon(self._follow)
            self._has_come = False

    async def catch_up(self, *, is_urgent: bool = True) -> None:
        if not (file := self.file):
            return
        async with self._turn:
            await file.follow(is_urgent=is_urgent)
            if (
                file is self.file
                and self._site.shown != file.revision
                and (file.figure or not self._is_busy())
            ):
                self._site.shown = file.revision
                # The document may be on its way out, and the next then catches up.
                with suppress(Error, AnnotateError), anyio.move_on_after(_SHOW_SECONDS):
                    await self._show(file)

    async def lacking(self) -> list[str]:
        """What the file uses and could not have, each with the reason, in Markdown."""
        if not (file := self.file):
            return []
        failed: list[str] = []
        with suppress(Error), anyio.move_on_after(_LOAD_SECONDS):
            await self._page.wait_for_load_state()
            failed = await viewer.failed_addresses(self._page) if file.figure else []
        reasons = {_name(url): _why_failed(url) for url in failed}
        reasons |= {_name(url): why for url, why in file.unserved.items() if not url.endswith("/favicon.ico")}
        named = [f"{markdown.code(name)}: {markdown.inline(why)}" for name, why in reasons.items()]
        return named[:_MOST_NAMED] + (
            [f"And {len(named) - _MOST_NAMED} more."] if named[_MOST_NAMED:] else []
        )

    async def _show(self, file: OpenFile) -> None:
        if figure := file.figure:
            file.unserved = {}
            await viewer.redraw(self._page, figure)
            self._services.review.retire(file.url, figure.version)
        else:
            await self._page.reload(wait_until="commit")

    async def _follow(self) -> None:
        try:
            while not await self._has_ended():
                await self.catch_up(is_urgent=False)
                self._tell(self.file.notice if self.file else None)
                await anyio.sleep(_LOOK_SECONDS)
            self._tell(None)
        except Exception:
            # An error that left this task would end the server.
            logger.exception("A file is no longer followed.")

    async def _has_ended(self) -> bool:
        async with self._turn:
            is_here = urls.file_of(self._page.url) is not None
            self._has_come |= is_here
            if self._page.is_closed() or (self._has_come and not is_here):
                self.is_served = False
                with suppress(Error):
                    await self._page.unroute(_PATTERN)
            return not self.is_served

    def _tell(self, notice: str | None) -> None:
        if notice != self.notice:
            self.notice = notice
            self._services.changes.announce()


def _name(url: str) -> str:
    return markdown.clipped(urls.file_of(url) or url, 120)


def _why_failed(url: str) -> str:
    is_elsewhere = url.startswith(("http:", "https:")) and urls.file_of(url) is None
    return "A figure loads nothing from other hosts." if is_elsewhere else "The browser cannot read it."
