"""Joins a browser that the person runs, and leaves it running."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import anyio
from playwright.async_api import BrowserContext, Error, Page
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from annotate_mcp import urls
from annotate_mcp.browser.launch import CLOSE_SECONDS, driver
from annotate_mcp.errors import AnnotateError

_CONNECT_SECONDS = 15


@asynccontextmanager
async def attached(endpoint: str) -> AsyncIterator[BrowserContext]:
    async with driver() as playwright:
        try:
            browser = await playwright.chromium.connect_over_cdp(
                endpoint, no_defaults=True, timeout=_CONNECT_SECONDS * 1000
            )
        except PlaywrightTimeoutError as error:
            raise AnnotateError(
                f"The browser at {urls.origin(endpoint)} does not respond. Close any alert or frozen tab "
                "in it, and try again."
            ) from error
        except Error as error:
            raise AnnotateError(
                f"No browser answers at {urls.origin(endpoint)}. Start one with --remote-debugging-port "
                "and a --user-data-dir of its own, or correct ANNOTATE_CDP_URL."
            ) from error
        context = browser.contexts[0]
        # Without a listener, Playwright would dismiss the alerts in every one of the person's tabs.
        context.on("dialog", lambda _dialog: None)
        yield context


async def give_back(pages: list[Page]) -> None:
    """Close our tabs. The browser's very last is blanked, because closing it would end the browser."""
    with anyio.move_on_after(CLOSE_SECONDS, shield=True):
        for page in pages:
            with suppress(Error):
                await (page.goto("about:blank") if await _is_last(page) else page.close())


async def _is_last(page: Page) -> bool:
    """The browser is asked, because Playwright's own list may still hold a tab that has just been closed."""
    assert page.context.browser is not None
    session = await page.context.browser.new_browser_cdp_session()
    tabs = await session.send("Target.getTargets", {"filter": [{"type": "page"}]})
    await session.detach()
    return len(tabs["targetInfos"]) <= 1
