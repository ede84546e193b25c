"""The window's tabs, and which of them the reviewer is in."""

import anyio
from playwright.async_api import BrowserContext, Page

from annotate_mcp.browser.tab import Tab
from annotate_mcp.changes import Changes

BACKSTAGE = "about:blank#annotate-backstage"


class Tabs:
    """Playwright has every tab believe that it is in front, so the one last opened or touched counts."""

    def __init__(self, context: BrowserContext, changes: Changes, *, own_the_window: bool) -> None:
        self.all_closed = anyio.Event()
        self._changes = changes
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
        """A popup is no place for another page: it is small, and its opener may close it."""
        for tab in reversed(self.by_recency):
            if not await tab.is_popup():
                return tab
        return None

    def of(self, page: Page) -> Tab:
        if page.url.startswith(BACKSTAGE) and page not in self._backstage:
            self._backstage[page] = Tab(page, owns_its_window=False, is_backstage=True)
            page.on("close", self._backstage.__delitem__)
        if page in self._backstage:
            return self._backstage[page]
        if page not in self._by_recency:
            self._by_recency[page] = Tab(page, owns_its_window=self._own_the_window)
            page.on("close", self._forget)
            page.on("framenavigated", lambda _frame: self._changes.announce())
        return self._by_recency[page]

    def attend(self, tab: Tab) -> None:
        if self._by_recency.pop(tab.page, None):
            self._by_recency[tab.page] = tab
            self._changes.announce()

    def _forget(self, page: Page) -> None:
        del self._by_recency[page]
        self._changes.announce()
        # On macOS the browser outlives its last window.
        if not self._by_recency:
            self.all_closed.set()
