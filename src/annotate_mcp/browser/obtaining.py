"""The review window's browser: the person's own where they name one, and otherwise ours."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import BrowserContext

from annotate_mcp.browser.attach import attached
from annotate_mcp.browser.discovery import Progress
from annotate_mcp.browser.launch import launched
from annotate_mcp.browser.profile import sole_use_of
from annotate_mcp.settings import Settings


@asynccontextmanager
async def review_browser(settings: Settings, progress: Progress | None) -> AsyncIterator[BrowserContext]:
    if settings.cdp_url:
        with sole_use_of(settings.profile_folder):
            async with attached(settings.cdp_url) as context:
                yield context
    else:
        async with launched(settings, progress) as context:
            yield context
