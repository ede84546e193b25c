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
_LOAD_SECONDS = 5
_MOST_NAMED = 10

logger = logging.getLogger(__name__)


class LiveFile:
    """Until `serve` is called, the tab is as any other and pays nothing."""

    def __init__(self, page: Page, shelf: Shelf, services: Services, is_busy: Callable[[], bool]) -> None:
        self.is_served = False
        self.notice: str | None = None
        self._page = page
        self._shelf = shelf
        self._services = services
        self._is_busy = is_busy
        self._site = Site(shelf, services.files)
        self._turn = anyio.Lock()

    @property
    def file(self) -> OpenFile | None:
        return self._shelf.at(self._page.url)

    async def serve(self) -> None:
        if not self.is_served:
            self.is_served = True
            await self._page.route(f"{urls.FILES_ORIGIN}/**", self._site.answer)
            self._services.tasks.start_soon(self._follow)

    async def catch_up(self, *, is_urgent: bool = True) -> None:
        async with self._turn:
            if not (file := self.file) or self._site.revision is None:
                return
            await file.follow(is_urgent=is_urgent)
            # The page may be on its way in or out. Then the next look tries again.
            with suppress(Error, AnnotateError), anyio.move_on_after(_SHOW_SECONDS):
                if self._site.revision != file.revision:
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
            revision, file.unserved = file.revision, {}
            await viewer.redraw(self._page, figure)
            self._site.revision = revision
            self._services.review.retire(file.url, figure.version)
        elif not self._is_busy():
            await self._page.reload(wait_until="commit")
            # It may have gone again, and the page then says so.
            self._site.revision = file.revision

    async def _follow(self) -> None:
        try:
            while not self._page.is_closed():
                await anyio.sleep(_LOOK_SECONDS)
                await self.catch_up(is_urgent=False)
                if (notice := self.file.notice if self.file else None) != self.notice:
                    self.notice = notice
                    self._services.changes.announce()
        except Exception:
            # An error that left this task would end the server.
            logger.exception("A file is no longer followed.")


def _name(url: str) -> str:
    return markdown.clipped(urls.file_of(url) or url, 120)


def _why_failed(url: str) -> str:
    is_elsewhere = url.startswith(("http:", "https:")) and urls.file_of(url) is None
    return "A figure loads nothing from other hosts." if is_elsewhere else "The browser cannot read it."
