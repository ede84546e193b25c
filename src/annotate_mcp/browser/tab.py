"""One tab of the review window: where it is, how large, and what it shows."""

import asyncio
import base64
import math
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, ClassVar

import anyio
from playwright.async_api import CDPSession, Error, Page
from playwright.async_api import TimeoutError as PlaywrightTimeoutError
from pydantic import TypeAdapter, ValidationError

from annotate_mcp import urls
from annotate_mcp.browser.files.live import LiveFile
from annotate_mcp.browser.files.opened import OpenFile
from annotate_mcp.browser.poser import Poser
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.review.models import Viewport

_CALL_SECONDS = 10
_ANSWER_SECONDS = 30  # A dev server compiles on its first request.
_ERROR_PAGE_SECONDS = 5
_ABORTED_SECONDS = 1  # Most such loads get no error page.
_FRAME_SECONDS = 0.3
_PAUSE_SECONDS = 2
_TYPING_SECONDS = 20
_RESIZE_MILLISECONDS = 700
TALLEST_CAPTURE = 16_000  # Chromium's textures end at 16,384.
_SIZE = TypeAdapter(tuple[int, int])
_PATH = TypeAdapter(list[str])

# By position alone, which is enough for the moment that it takes the page side to hear of it.
_PATH_TO = """function pathTo(element) {
    const steps = [], root = element.getRootNode();
    for (let each = element; each; each = each.parentElement) {
        steps.unshift(`:nth-child(${[...each.parentNode.children].indexOf(each) + 1})`);
    }
    return root.host ? [...pathTo(root.host), `:host>${steps.join('>')}`] : [`:root${steps.join('>')}`];
}"""

WHY_NO_ANSWER = {
    "CONNECTION_REFUSED": "nothing is listening there. Start the app, or check the port",
    "NAME_NOT_RESOLVED": "that host is unknown. Check its spelling and the network",
    "SSL_PROTOCOL_ERROR": "it does not speak https. Try it with http://",
    "CERT_": "its certificate is not trusted. The reviewer can accept it in the review window",
    "UNSAFE_PORT": "browsers refuse that port. Serve the app on another",
    "ABORTED": "the load was stopped, by the reviewer or by a download. Try again",
}


class Tab:
    _why_no_answer: ClassVar = WHY_NO_ANSWER
    _when_hung: ClassVar = "Ask the reviewer to reload it"

    def __init__(self, page: Page, *, owns_its_window: bool, is_backstage: bool = False) -> None:
        self.page = page
        self.is_backstage = is_backstage
        """Opened in the background for a picture, and not the reviewer's."""
        self.poser = Poser(page)
        self.live: LiveFile | None = None
        """Only the review window's tabs can show files."""
        self.has_dialog = False
        self.loads = 0
        """Goes up each time the tab loses its document."""
        self.typed_at = -math.inf
        """When the open note last changed, on anyio's clock."""
        self._owns_its_window = owns_its_window
        self._is_emulated = False
        self._session: CDPSession | None = None
        self._calls: set[anyio.CancelScope] = set()
        page.on("dialog", self._on_dialog)
        page.on("dialogclosed", lambda _dialog: setattr(self, "has_dialog", False))

    @property
    def url(self) -> str:
        return urls.without_credentials(self.page.url)

    @property
    def file(self) -> OpenFile | None:
        return self.live.file if self.live else None

    @property
    def is_busy(self) -> bool:
        """Whether a reload would now cut into the reviewer's typing, or hang."""
        return self.has_dialog or anyio.current_time() < self.typed_at + _PAUSE_SECONDS

    async def bring_to_front(self) -> None:
        with self._bounded():
            await self.page.bring_to_front()

    async def keep_painting(self) -> None:
        """A tab in the background runs no frames, so its marks would not follow an edit."""
        with self._bounded():
            await self._send("Emulation.setFocusEmulationEnabled", enabled=True)

    async def is_popup(self) -> bool:
        if not await self.page.opener():
            return False
        with self._bounded():
            return await self.page.evaluate("toolbar.visible") is False

    async def let_typing_end(self) -> None:
        """The rest of a sentence would go into the next page."""
        with anyio.move_on_after(_TYPING_SECONDS):
            while (pause_ends := self.typed_at + _PAUSE_SECONDS) > anyio.current_time():  # noqa: ASYNC110
                await anyio.sleep_until(pause_ends)

    async def go_to(self, url: str) -> int | None:
        """Navigate, and return the HTTP status if there is one."""
        shown = urls.without_credentials(url)
        if self.live and urls.file_of(url) is not None:
            with self._bounded():
                await self.live.serve()
        committed = anyio.Event()
        self.page.once("framenavigated", lambda _frame: committed.set())
        try:
            with self._until_dialog():
                response = await self.page.goto(url, wait_until="commit", timeout=_ANSWER_SECONDS * 1000)
        except PlaywrightTimeoutError as error:
            raise AnnotateError(
                f"{shown} did not answer in {_ANSWER_SECONDS} s. Check that the app is running."
            ) from error
        except Error as error:
            code = match[1] if (match := re.search(r"net::ERR_(\w+)", error.message)) else "ABORTED"
            # The browser's error page is still to come, and would cut short the next navigation.
            with anyio.move_on_after(_ABORTED_SECONDS if code == "ABORTED" else _ERROR_PAGE_SECONDS):
                await committed.wait()
            why = next(
                (why for start, why in self._why_no_answer.items() if code.startswith(start)),
                f"the browser says ERR_{code}. Check the address and that the app is running",
            )
            raise AnnotateError(f"{shown} did not open: {why}.") from error
        return response.status if response else None

    async def wanted_url(self) -> str:
        """What the address bar says, on an error page too."""
        with self._bounded():
            history = await self._send("Page.getNavigationHistory")
            return str(history["entries"][history["currentIndex"]]["url"])

    async def size(self) -> tuple[int, int]:
        with self._bounded():
            return _SIZE.validate_python(await self.page.evaluate("[innerWidth, innerHeight]"))

    async def resize(self, width: int | None, height: int | None) -> bool:
        """Give the viewport that size. Returns whether it is emulated, because the window cannot have it."""
        with self._bounded():
            was_emulated, self._is_emulated = self._is_emulated, False
            await self._send("Emulation.clearDeviceMetricsOverride")
            found = await self._send("Browser.getWindowForTarget")
            window, is_normal = {"windowId": found["windowId"]}, found["bounds"]["windowState"] == "normal"
            if self._owns_its_window and not is_normal:
                await self._send("Browser.setWindowBounds", **window, bounds={"windowState": "normal"})
            now = await self.size()
            wanted = [width or now[0], height or now[1]]
            # Otherwise the page may have yet to hear of its new size.
            if self._owns_its_window and is_normal and not was_emulated and wanted == list(now):
                return False
            zoom = _zoom(await self._send("Page.getLayoutMetrics"))
            size = {"width": math.ceil(wanted[0] * zoom), "height": math.ceil(wanted[1] * zoom)}
            if self._owns_its_window:
                await self._send("Browser.setContentsSize", **window, **size)
                if await self._reaches(wanted):
                    return False
            self._is_emulated = True
            # Shown smaller if need be, so that the toolbar stays within the window.
            fit = min(1, *(room / side for room, side in zip(await self.size(), wanted, strict=True)))
            await self._send(
                "Emulation.setDeviceMetricsOverride", **size, scale=fit, deviceScaleFactor=0, mobile=False
            )
            await self._reaches(wanted)
            return True

    async def open_behind(self, url: str) -> None:
        """A new tab that takes neither the screen nor the keyboard."""
        with self._bounded():
            await self._send("Target.createTarget", url=url, background=True)

    async def emulate(self, viewport: Viewport) -> None:
        size = {"width": viewport.width, "height": viewport.height, "deviceScaleFactor": viewport.pixel_ratio}
        with self._bounded():
            await self._send("Emulation.setDeviceMetricsOverride", **size, mobile=False)

    async def find(self, selector: str) -> tuple[list[str], int]:
        """The path of the first visible match of a Playwright selector, and how many there are."""
        matches = self.page.locator(selector).filter(visible=True)
        with self._bounded():
            try:
                count = await matches.count()
            except Error as error:
                raise AnnotateError(
                    f"{selector[:200]!r} is not a selector. Give one such as #save, text=Save or "
                    'role=button[name="Save"].'
                ) from error
            if not count:
                raise AnnotateError(
                    f"Nothing visible on the reviewer's page matches {selector[:200]!r}. Give another target."
                )
            return _PATH.validate_python(await matches.first.evaluate(_PATH_TO)), count

    async def run(self, script: str) -> None:
        """Not by Playwright's `evaluate`, which would hand the source to the page's own `eval`."""
        with self._bounded():
            await self._send("Runtime.evaluate", expression=script)

    async def capture(self) -> bytes:
        """The viewport as a PNG. It is not clipped, because any clip makes a headed window flicker."""
        with self._bounded():
            return await self._screenshot()

    @asynccontextmanager
    async def without_scrollbars(self) -> AsyncIterator[None]:
        """The layout that a capture of the whole page has, which is wider by a scrollbar."""
        try:
            with self._bounded():
                await self._send("Emulation.setScrollbarsHidden", hidden=True)
            yield
        finally:
            with anyio.CancelScope(shield=True), suppress(AnnotateError), self._bounded():
                await self._send("Emulation.setScrollbarsHidden", hidden=False)

    async def capture_document(self) -> tuple[bytes, Box]:
        """The whole page as a PNG, and the area that it shows."""
        with self._bounded():
            metrics = await self._send("Page.getLayoutMetrics")
            area = Box(**metrics["cssContentSize"])
            area = area.model_copy(update={"height": min(area.height, TALLEST_CAPTURE)})
            clip = {name: value * _zoom(metrics) for name, value in area} | {"scale": 1}
            png = await self._screenshot(captureBeyondViewport=True, clip=clip)
            # A page that starts at its right or bottom has the rest at negative places, as `scrollX` has.
            visual, layout = metrics["cssVisualViewport"], metrics["cssLayoutViewport"]
            x, y = (visual[f"page{axis}"] - visual[f"offset{axis}"] - layout[f"page{axis}"] for axis in "XY")
            return png, area.moved(min(0, round(x)), min(0, round(y)))

    async def _screenshot(self, **options: object) -> bytes:
        capturing = asyncio.ensure_future(
            self._send("Page.captureScreenshot", optimizeForSpeed=True, **options)
        )
        try:
            # In the background every other capture waits for a frame that only a screencast brings.
            await asyncio.wait([capturing], timeout=_FRAME_SECONDS)
            if not capturing.done():
                await self._send("Page.startScreencast", maxWidth=1, maxHeight=1)
                await asyncio.wait([capturing])
                await self._send("Page.stopScreencast")
            return base64.b64decode(capturing.result()["data"])
        finally:
            capturing.cancel()

    async def _reaches(self, size: list[int]) -> bool:
        with suppress(PlaywrightTimeoutError):
            await self.page.wait_for_function(
                "([w, h]) => innerWidth === w && innerHeight === h", arg=size, timeout=_RESIZE_MILLISECONDS
            )
            return True
        return False

    async def _send(self, method: str, **parameters: object) -> dict[str, Any]:
        self._session = self._session or await self.page.context.new_cdp_session(self.page)
        return await self._session.send(method, parameters)

    @contextmanager
    def _bounded(self) -> Iterator[None]:
        try:
            with self._until_dialog(), anyio.fail_after(_CALL_SECONDS):
                yield
        except TimeoutError as error:
            raise AnnotateError(f"The page is not responding. {self._when_hung}.") from error
        except (Error, ValidationError) as error:
            raise AnnotateError("The page closed or changed meanwhile. Try again.") from error

    @contextmanager
    def _until_dialog(self) -> Iterator[None]:
        """Every call into a page hangs while it shows an alert, or asks whether to leave it."""
        refusal = AnnotateError(
            "The page is showing a dialog. Ask the reviewer to answer it, then try again."
        )
        if self.has_dialog:
            raise refusal
        with anyio.CancelScope() as call:
            self._calls.add(call)
            try:
                yield
            finally:
                self._calls.remove(call)
        if call.cancelled_caught:
            raise refusal

    def _on_dialog(self, _dialog: object) -> None:
        self.has_dialog = True
        for call in self._calls:
            call.cancel()


def _zoom(metrics: dict[str, Any]) -> float:
    """The browser's zoom. Clips and window sizes are in pixels before it."""
    return float(metrics["cssVisualViewport"].get("zoom", 1))
