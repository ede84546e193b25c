"""The window's tabs, and which of them the reviewer is in."""

from contextlib import suppress

import anyio
from playwright.async_api import BrowserContext, Error, Frame, Page

from annotate_mcp import urls
from annotate_mcp.browser.files.live import LiveFile
from annotate_mcp.browser.files.shelf import Shelf
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.tab import Tab
from annotate_mcp.errors import AnnotateError

BACKSTAGE = "about:blank#annotate-backstage"

_ATTEMPTS = 5
_RETRY_SECONDS = 0.2


class Tabs:
    """Playwright has every tab believe that it is in front, so the one last opened or touched counts."""

    def __init__(
        self, context: BrowserContext, shelf: Shelf, services: Services, *, own_the_window: bool
    ) -> None:
        self.all_closed = anyio.Event()
        self._shelf = shelf
        self._services = services
        self._changes = services.changes
        self._own_the_window = own_the_window
        self._by_recency: dict[Page, Tab] = {}
        self._backstage: dict[Page, Tab] = {}
        context.on("close", lambda _context: self.all_closed.set())

    @property
    def pages(self) -> list[Page]:
        return list(self._by_recency)

    @property
    def by_recency(self) -> list[Tab]:
        return list(self._by_recency.values())

    def add(self, page: Page) -> None:
        self.attend(self.of(page))

    @property
    def current(self) -> Tab | None:
        return next(reversed(self._by_recency.values()), None)

    async def latest_ordinary(self) -> Tab | None:
        """A popup is no place for another page: it is small, and its opener may close it. Nor is a file's."""
        for tab in reversed(self.by_recency):
            if not tab.file and not await tab.is_popup():
                return tab
        return None

    def showing(self, url: str) -> Tab | None:
        return next(
            (tab for tab in reversed(self.by_recency) if urls.route(tab.url) == urls.route(url)), None
        )

    def of(self, page: Page) -> Tab:
        if page.url.startswith(BACKSTAGE) and page not in self._backstage:
            self._backstage[page] = self._with_files(Tab(page, owns_its_window=False, is_backstage=True))
            page.on("close", self._backstage.__delitem__)
        if page in self._backstage:
            return self._backstage[page]
        if page not in self._by_recency:
            self._by_recency[page] = tab = self._with_files(Tab(page, owns_its_window=self._own_the_window))
            page.on("close", self._forget)
            page.on("framenavigated", lambda frame: self._on_navigation(tab, frame))
            self._on_navigation(tab, page.main_frame)
        return self._by_recency[page]

    def attend(self, tab: Tab) -> None:
        if self._by_recency.pop(tab.page, None):
            self._by_recency[tab.page] = tab
            self._changes.announce()

    def _with_files(self, tab: Tab) -> Tab:
        tab.live = LiveFile(tab.page, self._shelf, self._services, lambda: tab.is_busy)
        return tab

    def _on_navigation(self, tab: Tab, frame: Frame) -> None:
        self._changes.announce()
        if frame is tab.page.main_frame and tab.url.startswith("chrome-error:"):
            self._services.tasks.start_soon(_load_file_again, tab)

    def _forget(self, page: Page) -> None:
        del self._by_recency[page]
        self._changes.announce()
        # On macOS the browser outlives its last window.
        if not self._by_recency:
            self.all_closed.set()


async def _load_file_again(tab: Tab) -> None:
    """A tab that the reviewer opens on a file finds nobody answering at first."""
    if not tab.live or tab.live.is_served:
        return
    # The browser turns calls away while it is still putting up its error page.
    for _ in range(_ATTEMPTS):
        with suppress(AnnotateError, Error):
            await tab.page.wait_for_load_state()
            if urls.file_of(await tab.wanted_url()):
                await tab.live.serve()
                # A reload still says which page linked to it.
                await tab.page.reload(wait_until="commit")
            return
        await anyio.sleep(_RETRY_SECONDS)
