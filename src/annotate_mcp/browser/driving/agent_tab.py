"""A tab of the agent's browser, which knows when it is on its way to another page."""

from typing import Any, ClassVar, override

from playwright.async_api import Page

from annotate_mcp.browser.tab import WHY_NO_ANSWER, Tab
from annotate_mcp.geometry import Box
from annotate_mcp.review.models import Viewport


class AgentTab(Tab):
    # The reviewer cannot see this browser, so is no help with it.
    _why_no_answer: ClassVar = WHY_NO_ANSWER | {
        "CERT_": "its certificate is not trusted. Use http://, or serve it with one that this machine trusts",
        "ABORTED": "it is a download, has no content, or was cut short. Check that it is a page's address",
    }
    _when_hung: ClassVar = "Open it again"

    def __init__(self, page: Page) -> None:
        super().__init__(page, owns_its_window=False)
        self.id = ""
        self.is_loading = False
        """From when the page asks to go elsewhere until the next is parsed, or none is to come."""
        self.got_no_page = False
        """Whether that ended with none, as it does for a download."""
        self.tabs_asked_for = 0
        self.has_crashed = False
        page.on("crash", lambda _page: setattr(self, "has_crashed", True))

    async def prepare(self, viewport: Viewport) -> None:
        """These events come from the page in order with its answers, which Playwright's own do not."""
        await self.emulate(viewport)
        self.id = (await self._send("Target.getTargetInfo"))["targetInfo"]["targetId"]
        assert self._session is not None
        self._session.on("Page.frameRequestedNavigation", self._on_request)
        self._session.on("Page.windowOpen", lambda _event: self._expect_tab())
        self._session.on("Page.domContentEventFired", lambda _event: self._arrive({"frameId": self.id}))
        self._session.on("Page.frameStoppedLoading", self._stop)
        self._session.on("Page.navigatedWithinDocument", self._arrive)
        await self._send("Page.enable")

    async def title(self) -> str:
        """From the browser, because a page that has just loaded is too busy to answer."""
        history = await self._send("Page.getNavigationHistory")
        return str(history["entries"][history["currentIndex"]]["title"])

    async def capture_part(self, area: Box) -> bytes:
        """Of the document, and in view. Nobody is here to see the flicker, and there is less to encode."""
        with self._bounded():
            return await self._screenshot(clip=dict(area) | {"scale": 1})

    @override
    def _on_dialog(self, _dialog: object) -> None:
        """It is answered at once, so calls into the page may go on."""

    def _on_request(self, event: dict[str, Any]) -> None:
        if not event["url"].startswith("http"):
            return
        if event["disposition"] in ("newTab", "newWindow"):
            self._expect_tab()
        elif event["disposition"] == "currentTab" and event["frameId"] == self.id:
            self.is_loading = True

    def _expect_tab(self) -> None:
        self.tabs_asked_for += 1

    def _stop(self, event: dict[str, Any]) -> None:
        self.got_no_page |= self.is_loading and event["frameId"] == self.id
        self._arrive(event)

    def _arrive(self, event: dict[str, Any]) -> None:
        if event["frameId"] == self.id:
            self.is_loading = False
