"""The agent's browser while it runs: its tabs, and what happens in them unasked."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import anyio
from playwright.async_api import BrowserContext, CDPSession, Dialog, Download, Error, Page
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from annotate_mcp import urls
from annotate_mcp.access import Access
from annotate_mcp.browser.discovery import Progress
from annotate_mcp.browser.driving.agent_tab import AgentTab
from annotate_mcp.browser.driving.gate import Gate
from annotate_mcp.browser.driving.options import LoadState
from annotate_mcp.browser.driving.waiting import holds_within
from annotate_mcp.browser.launch import launched_unseen
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Point
from annotate_mcp.review import markdown
from annotate_mcp.review.models import Viewport
from annotate_mcp.settings import Settings

LOAD_SECONDS = 15
_MOST_NEWS = 5


class Headless:
    def __init__(self, context: BrowserContext, session: CDPSession, access: Access) -> None:
        self.context = context
        self.gate = Gate(session, access, lambda: self.site_url, self._is_in_use)
        self.viewport = Viewport(width=1280, height=720, pixel_ratio=1, scroll=Point(x=0, y=0))
        self.confirms = False
        """How a page's question is answered."""
        self.arrivals = 0
        """Counts the tabs and downloads that pages have started."""
        self.ended = anyio.Event()
        self._access = access
        self._tabs: list[AgentTab] = []
        self._news: list[str] = []
        context.on("dialog", self._answer)
        context.on("close", lambda _context: self.ended.set())
        context.on("page", self._adopt)

    @property
    def tabs(self) -> list[AgentTab]:
        """The newest is the one in use."""
        self._tabs = [tab for tab in self._tabs if not (tab.page.is_closed() or tab.has_crashed)]
        return self._tabs

    @property
    def site_url(self) -> str:
        """A blank popup is of the page that opened it."""
        return next((tab.url for tab in reversed(self.tabs) if not tab.url.startswith("about:")), "")

    def _is_in_use(self, tab_id: str) -> bool:
        """As against a popup that has yet to show anything."""
        return any(
            tab.id == tab_id and (tab is self.tabs[0] or tab.url != "about:blank") for tab in self.tabs
        )

    def take_news(self) -> list[str]:
        news, self._news = self._news, []
        return news

    async def close_tabs(self) -> None:
        """A page that hangs would hang the next one too. Logins are kept."""
        for tab in self.tabs:
            await tab.page.close()

    async def fresh_tab(self, viewport: Viewport) -> AgentTab:
        """The first tab, at that size, with those that it opened closed."""
        for tab in self.tabs[1:]:
            await tab.page.close()
        was, self.viewport = self.viewport, viewport
        if not self.tabs:
            await self.context.new_page()
            if not await holds_within(LOAD_SECONDS, lambda: bool(self.tabs)):
                raise AnnotateError("The browser opened no tab. Try again.")
        elif viewport != was:
            await self.tabs[0].emulate(viewport)
        return self.tabs[0]

    async def load(
        self,
        tab: AgentTab,
        url: str,
        wait_until: LoadState,
    ) -> list[str]:
        """Returns what there is to say of how it went."""
        self.gate.refused, self._news, said = None, [], []
        self.gate.refused_frames.clear()
        try:
            if (status := await tab.go_to(url)) and status >= 400:
                said.append(f"It answered with HTTP {status}.")
            if wait_until != "commit":
                await tab.page.wait_for_load_state(wait_until, timeout=LOAD_SECONDS * 1000)
        except PlaywrightTimeoutError:
            said.append(f"It had not reached {wait_until} after {LOAD_SECONDS} s, and is used as it is.")
        except AnnotateError as error:
            if isinstance(error.__cause__, PlaywrightTimeoutError):
                await self.close_tabs()
            self.raise_refusal()
            raise
        self.raise_refusal()
        if origins := sorted(self.gate.refused_frames):
            hosts = markdown.inline(markdown.clipped(", ".join(origins), 300))
            said.append(f"Frames from {hosts} are left empty, because those hosts are not allowed.")
        return said

    def raise_refusal(self) -> None:
        url, self.gate.refused = self.gate.refused, None
        if url:
            raise AnnotateError(
                f"The page was kept from leaving for {urls.origin(url)}: {self._access.ask_for(url)}"
            )

    async def _adopt(self, page: Page) -> None:
        page.on("download", self._note_download)
        tab = AgentTab(page)
        # A popup may close itself at once.
        with suppress(Error, AnnotateError):
            await tab.prepare(self.viewport)
            self._tabs.append(tab)
        self.arrivals += 1

    def _note_download(self, download: Download) -> None:
        self.arrivals += 1
        name = markdown.quoted(markdown.clipped(download.suggested_filename, 100))
        self._tell(f"A download of {name} began, and was not kept.")

    async def _answer(self, dialog: Dialog) -> None:
        words = markdown.quoted(markdown.clipped(dialog.message.encode(errors="replace").decode(), 300))
        accepts = self.confirms or dialog.type in ("alert", "beforeunload")
        if dialog.type == "alert":
            self._tell(f"An alert dialog said {words}.")
        elif dialog.type != "beforeunload":
            outcome = "was accepted" if accepts else "was cancelled; confirm=true accepts it"
            self._tell(f"A {dialog.type} dialog asked {words}, and {outcome}.")
        with suppress(Error):
            await (dialog.accept(dialog.default_value) if accepts else dialog.dismiss())

    def _tell(self, news: str) -> None:
        self._news = [*self._news, news][-_MOST_NEWS:]


@asynccontextmanager
async def running_headless(
    settings: Settings, access: Access, progress: Progress | None
) -> AsyncIterator[Headless]:
    async with launched_unseen(settings, progress) as browser:
        context = await browser.new_context(no_viewport=True, accept_downloads=False)
        headless = Headless(context, await browser.new_browser_cdp_session(), access)
        await headless.gate.shut()
        yield headless
