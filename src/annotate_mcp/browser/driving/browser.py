"""The agent's browser over the server's life. It starts at the first page, and serves one call at a time."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property

import anyio
from anyio.abc import TaskStatus
lazy from playwright.async_api import Error

from annotate_mcp import urls
from annotate_mcp.browser.discovery import Progress
from annotate_mcp.browser.driving.options import USUAL_WAIT_MS, LoadState, Window
from annotate_mcp.browser.driving.typed_passwords import TypedPasswords
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.window import ReviewWindow
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import markdown
from annotate_mcp.settings import Settings
lazy from annotate_mcp.browser.driving.aftermath import Action, carry_out
lazy from annotate_mcp.browser.driving.headless import Headless, running_headless
lazy from annotate_mcp.browser.driving.logins import Logins
lazy from annotate_mcp.browser.driving.page import LivePage
lazy from annotate_mcp.browser.driving.probe import Probe
lazy from annotate_mcp.browser.driving.waiting import Patience, reason_for
lazy from annotate_mcp.browser.running import RunningWindow

# Beyond what a call was told to wait. It covers a next page that is slow to load.
_HUNG_SECONDS = 25
_OPENING_SECONDS = 30


class AgentBrowser:
    def __init__(self, settings: Settings, services: Services, window: ReviewWindow) -> None:
        self._services = services
        self._window = window
        self._settings = settings
        self._passwords = TypedPasswords()
        self._running: tuple[Headless, Logins] | None = None
        self._lock = anyio.Lock(fast_acquire=True)

    @cached_property
    def _probe(self) -> Probe:
        return Probe(self._passwords)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Keeps other calls out, for one step or for many."""
        if self._lock.statistics().owner == anyio.get_current_task():
            yield
        else:
            async with self._lock:
                yield

    @asynccontextmanager
    async def flow_turn(self) -> AsyncIterator[None]:
        """A turn whose own element ids end with it."""
        async with self.turn():
            try:
                yield
            finally:
                self._probe.retire_reused_ids()

    async def open(
        self,
        address: str,
        *,
        width: int | None = None,
        height: int | None = None,
        scale: float | None = None,
        wait_until: LoadState = "load",
        progress: Progress | None = None,
    ) -> str:
        """A size lasts until another is given. With `progress`, a missing browser is downloaded."""
        self._services.access.require_read(url := urls.from_typed(address))
        async with self.turn():
            headless, logins = await self._started(progress)
            given = {"width": width, "height": height, "pixel_ratio": scale}
            size = headless.viewport.model_copy(update={key: value for key, value in given.items() if value})
            async with _guarded(_OPENING_SECONDS, headless):
                tab = await headless.fresh_tab(size)
                async with logins.lent_for(url):
                    said = await headless.load(tab, url, wait_until)
            async with self.page() as page:
                called = f" {markdown.quoted(title)}" if (title := await page.title()) else ""
                ratio = f" @{size.pixel_ratio:g}x" if size.pixel_ratio != 1 else ""
                opened = f"Opened {page.address}{called} at {size.width}×{size.height}{ratio}."
            self._services.tasks.start_soon(page.warm_up)
            return " ".join([opened, *said, *headless.take_news()])

    @asynccontextmanager
    async def page(self, window: Window = "agent", wait_ms: float = USUAL_WAIT_MS) -> AsyncIterator[LivePage]:
        """The page to read. Nothing read of it gets out if it has meanwhile gone where the agent may not."""
        async with self.turn():
            reviewers = self._reviewers_window if window == "review" else None
            headless = None if reviewers else self._headless
            tab = reviewers.tab if reviewers else self._headless.tabs[-1]
            patience = Patience.of(wait_ms / 1000)
            page = LivePage(tab, self._probe, self._services, self._passwords, patience, reviewers)
            page.require_readable()
            try:
                async with _guarded(wait_ms / 1000, headless):
                    yield page
            except AnnotateError:
                # What did not come about may be what the page was kept from.
                if headless:
                    headless.raise_refusal()
                raise
            finally:
                if reviewers or tab.url.startswith("http"):
                    page.require_readable()

    async def act(
        self, action: Action, wait_ms: float = USUAL_WAIT_MS, *, confirm: bool = False, is_quiet: bool = False
    ) -> str:
        """Returns what was done, and what came of it."""
        async with self.page("agent", wait_ms) as page:
            headless = self._headless
            self._services.access.require_drive(headless.site_url)
            headless.confirms = confirm
            try:
                done = await carry_out(action, page, headless, is_quiet=is_quiet)
            finally:
                headless.confirms = False
            return " ".join([done, *headless.take_news()])

    @property
    def _headless(self) -> Headless:
        if not (self._running and (headless := self._running[0]).site_url):
            raise AnnotateError("No page is open in the agent's browser. Call page_open with a url.")
        return headless

    @property
    def _reviewers_window(self) -> RunningWindow:
        if not (running := self._window.running):
            raise AnnotateError("No review window is open. Call annotate_open first.")
        if running.tab.has_dialog:
            raise AnnotateError(
                "The page is showing a dialog. Ask the reviewer to answer it, then try again."
            )
        return running

    async def _started(self, progress: Progress | None) -> tuple[Headless, Logins]:
        if not self._running or self._running[0].ended.is_set():
            await self._services.tasks.start(self._run, progress)
        assert self._running is not None
        return self._running

    async def _run(self, progress: Progress | None, task_status: TaskStatus[None]) -> None:
        access = self._services.access
        async with running_headless(self._settings, access, progress) as headless:
            self._running = headless, Logins(self._settings, access, self._window, headless.context)
            task_status.started()
            await headless.ended.wait()


@asynccontextmanager
async def _guarded(seconds: float, headless: Headless | None) -> AsyncIterator[None]:
    try:
        with anyio.fail_after(seconds + _HUNG_SECONDS):
            yield
    except TimeoutError:
        if headless:
            await headless.close_tabs()
        advice = "Open it again" if headless else "Ask the reviewer to reload it"
        raise AnnotateError(f"The page is not responding. {advice}.") from None
    except AnnotateError as error:
        # The tab's own limit has run out first. Left open, it would hang the next page too.
        if headless and isinstance(error.__cause__, TimeoutError):
            await headless.close_tabs()
        raise
    except Error as error:
        raise AnnotateError(
            f"The browser says: {reason_for(error)}. Check the page, and try again."
        ) from None
