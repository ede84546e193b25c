"""The review window while it is open."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import anyio
from playwright.async_api import BrowserContext, Error, Page

from annotate_mcp import urls
from annotate_mcp.browser.attach import give_back
from annotate_mcp.browser.bridge import Bridge
from annotate_mcp.browser.files.shelf import Shelf
from annotate_mcp.browser.panel import Panel
from annotate_mcp.browser.protocol import Sighting
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.tab import Tab
from annotate_mcp.browser.tabs import BACKSTAGE, Tabs
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import markdown
from annotate_mcp.review.models import Viewport
from annotate_mcp.review.operations import Whereabouts

_LOAD_SECONDS = 15
_MOUNT_SECONDS = 3
_SURVEY_SECONDS = 0.5  # A page busier than this keeps its last known positions.


class RunningWindow:
    def __init__(
        self,
        tabs: Tabs,
        bridge: Bridge,
        services: Services,
        new_page: Callable[[], Awaitable[Page]],
        *,
        is_attached: bool,
    ) -> None:
        self.tabs = tabs
        self._new_page = new_page
        self._is_attached = is_attached
        self.bridge = bridge
        self._services = services

    @property
    def tab(self) -> Tab:
        if not self.tabs.current:
            raise AnnotateError("The review window was closed. Call annotate_open to start it again.")
        return self.tabs.current

    async def show(self, url: str | None, width: int | None, height: int | None) -> str:
        """Bring the window forward, at that address and size, and say what the reviewer now sees."""
        if url:
            self.tabs.attend(await self._tab_for(url))
        tab = self.tab
        # A figure that is open follows its file, and keeps its zoom and the tool in hand.
        if url and tab.file and tab.file.figure:
            url = None
        if url:
            await tab.let_typing_end()
        await tab.bring_to_front()
        is_emulated = await tab.resize(width, height) if width or height else False
        status = await tab.go_to(url) if url else None
        await self._catch_up()
        if tab.url.startswith("chrome-error:"):
            return "The review window is open, and its page did not load. Give a url."
        if tab.url.startswith(urls.BROWSER_PAGES):
            return "The review window is open on a blank tab. Give a url, or let the reviewer type one."
        panel = await self.panel_once_loaded(tab)
        may_read = self._services.access.may_read(tab.url)
        # Where a redirect led is already something of the page.
        address = tab.url if may_read else urls.without_credentials(url or urls.origin(tab.url))
        said = [f"The review window shows {markdown.inline(markdown.clipped(urls.shown(address), 200))}"]
        with suppress(AnnotateError):
            said[0] += " at {}×{}".format(*await tab.size())
        if is_emulated:
            said.append("That size is emulated, and this tab keeps it until you give another")
        if may_read and status and status >= 400:
            said.append(f"It answered with HTTP {status}")
        if tab.file:
            said.append("It follows changes to the file, so do not open it again after an edit")
        if panel:
            said.append("Ask the reviewer to mark it and press Send, then call annotate_wait")
        elif tab.has_dialog:
            said.append("The toolbar appears once the reviewer has answered its dialog. Call annotate_wait")
        else:
            said.append(
                "It has no toolbar: it is still loading, is not an HTML page, or forbids all scripts. "
                "Call annotate_open again, or open another page"
            )
        lacking = await tab.live.lacking() if tab.live else []
        return "\n".join([". ".join(said) + ".", *(f"Not loaded: {each}" for each in lacking)])

    async def _tab_for(self, url: str) -> Tab:
        """Each file has a tab of its own, and web pages take turns in one."""
        current, ordinary = self.tab, await self.tabs.latest_ordinary()
        if urls.file_of(url) is None:
            tab = ordinary or (None if current.file else current)
        else:
            is_spare = ordinary and ordinary.url.startswith(urls.BROWSER_PAGES)
            tab = self.tabs.showing(url) or (ordinary if is_spare else None)
        try:
            return tab or self.tabs.of(await self._new_page())
        except Error as error:
            raise AnnotateError("The browser opened no new tab. Try again.") from error

    async def _catch_up(self) -> None:
        """Whoever has just written a file finds it shown."""
        for tab in self.tabs.by_recency:
            if tab.live:
                await tab.live.catch_up()

    @asynccontextmanager
    async def backstage(self, viewport: Viewport) -> AsyncIterator[Tab]:
        """A blank tab in the background, with the overlay and the reviewer's logins."""
        url = f"{BACKSTAGE}-{secrets.token_hex(4)}"
        try:
            async with self.tab.page.context.expect_page(lambda page: page.url == url) as opening:
                await self.tab.open_behind(url)
            tab = self.tabs.of(await opening.value)
        except Error as error:
            raise AnnotateError("The browser opened no background tab. Try again.") from error
        try:
            if self._is_attached:
                await self.bridge.install_late(tab)
            await tab.emulate(viewport)
            yield tab
        finally:
            await give_back([tab.page])

    async def survey(self) -> None:
        """Have every tab that shows marks say where they now are. The current tab has the last word."""
        await self._catch_up()
        routes = {urls.route(mark.url) for mark in self._services.review.state.marks}
        sightings: dict[Tab, Sighting] = {}

        async def ask(panel: Panel) -> None:
            async with panel.looking(_SURVEY_SECONDS, veiled=False) as sighting:
                if sighting:
                    sightings[panel.tab] = sighting

        async with anyio.create_task_group() as tasks:
            for panel in self.bridge.panels:
                if urls.route(panel.tab.url) in routes and not panel.tab.has_dialog:
                    tasks.start_soon(ask, panel)
        for tab in sorted(sightings, key=lambda tab: tab is self.tabs.current):
            self.record(tab, sightings[tab])

    def record(self, tab: Tab, sighting: Sighting) -> None:
        """Take a tab's word for the positions of its own page's marks, and no others."""
        review, route = self._services.review, urls.route(tab.url)
        own = {mark.id for mark in review.state.marks if urls.route(mark.url) == route}
        places = {seen.id: Whereabouts(seen.box, bool(seen.element), seen.renamed) for seen in sighting.marks}
        review.move({mark_id: places[mark_id] for mark_id in places.keys() & own})

    async def panel_once_loaded(self, tab: Tab) -> Panel | None:
        changes = self._services.changes

        async def mount_within_time_of_load(scope: anyio.CancelScope) -> None:
            with suppress(Error):
                await tab.page.wait_for_load_state("domcontentloaded", timeout=0)
            scope.deadline = min(scope.deadline, anyio.current_time() + _MOUNT_SECONDS)

        async with anyio.create_task_group() as tasks:
            tasks.cancel_scope.deadline = anyio.current_time() + _LOAD_SECONDS
            tasks.start_soon(mount_within_time_of_load, tasks.cancel_scope)
            while not self.bridge.panel_in(tab):
                await changes.upcoming().wait()
            tasks.cancel_scope.cancel()
        return self.bridge.panel_in(tab)


@asynccontextmanager
async def running_window(
    context: BrowserContext, shelf: Shelf, services: Services, *, is_attached: bool
) -> AsyncIterator[RunningWindow]:
    tabs = Tabs(context, shelf, services, own_the_window=not is_attached)
    bridge = Bridge(context, tabs, services)
    async with (_in_their_browser if is_attached else _in_our_browser)(
        context, tabs, bridge, services
    ) as window:
        try:
            yield window
        finally:
            bridge.close()


@asynccontextmanager
async def _in_our_browser(
    context: BrowserContext, tabs: Tabs, bridge: Bridge, services: Services
) -> AsyncIterator[RunningWindow]:
    for page in context.pages:
        tabs.add(page)
    context.on("page", tabs.add)
    await bridge.install(context)
    yield RunningWindow(tabs, bridge, services, context.new_page, is_attached=False)


@asynccontextmanager
async def _in_their_browser(
    context: BrowserContext, tabs: Tabs, bridge: Bridge, services: Services
) -> AsyncIterator[RunningWindow]:
    """Only the tab that we open, and those that it opens, get the overlay or can be seen."""

    async def adopt(page: Page) -> None:
        tabs.add(page)
        page.on("popup", lambda popup: services.tasks.start_soon(adopt, popup))
        with suppress(Error, AnnotateError):
            await bridge.install_late(tabs.of(page))

    async def new_page() -> Page:
        await adopt(page := await context.new_page())
        return page

    try:
        await new_page()
        yield RunningWindow(tabs, bridge, services, new_page, is_attached=True)
    finally:
        await give_back(tabs.pages)
