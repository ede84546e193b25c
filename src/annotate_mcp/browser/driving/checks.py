"""Conditions on a page. Each is waited for, and returns what it found or raises what it saw instead."""

import re
from contextlib import suppress

from annotate_mcp.browser.driving.addresses import AddressPattern
from annotate_mcp.browser.driving.options import LoadState
from annotate_mcp.browser.driving.page import LivePage, Missing
from annotate_mcp.browser.driving.targets import ElementId, Target, named
from annotate_mcp.browser.driving.waiting import NotYet
from annotate_mcp.review.markdown import clipped, quoted


async def exists(page: LivePage, target: Target) -> str:
    return f"It exists: {await page.locate(target, hidden_too=True)}."


async def visible(page: LivePage, target: Target) -> str:
    return f"It is visible: {await page.locate(target)}."


async def hidden(page: LivePage, target: Target) -> str:
    return await _absent(page, target, may_remain=True)


async def gone(page: LivePage, target: Target) -> str:
    return await _absent(page, target, may_remain=False)


OF_TARGET = {"exists": exists, "visible": visible, "hidden": hidden, "gone": gone}


async def text(page: LivePage, scope: Target | None, wanted: str, *, case_sensitive: bool = False) -> str:
    """In what is shown of any match of `scope`, or of the page."""
    words = " ".join(wanted.split())
    pattern = re.compile(re.escape(words), 0 if case_sensitive else re.IGNORECASE)

    async def check() -> str:
        if scope:
            await page.locate(scope)
        texts = [
            text
            for pane, matches in await page.matches(scope or named(":root"))
            for text in await pane.ask(list[str], "texts", about=matches)
        ]
        if not any(map(pattern.search, texts)):
            shown = quoted(clipped(" ".join(texts).strip(), 300))
            raise NotYet(f"{scope or 'The page'} does not show {words[:200]!r}. It shows {shown}.")
        return f"{scope or 'The page'} shows {words[:200]!r}."

    return await page.patience.until(check)


async def url(page: LivePage, wanted: str, *, regex: bool = False, loaded: LoadState = "commit") -> str:
    pattern = AddressPattern(wanted, regex=regex)

    async def check() -> str:
        if not await pattern.matches(page.tab.url):
            raise NotYet(f"The address does not match {wanted[:200]!r}. It is {page.address}")
        if loaded != "commit":
            await page.tab.page.wait_for_load_state(loaded, timeout=page.patience.milliseconds)
        return f"The address is {page.address}"

    return await page.patience.until(check)


async def _absent(page: LivePage, target: Target, *, may_remain: bool) -> str:
    if isinstance(target, ElementId) and target.number not in page.probe.ids:
        await page.locate(target)

    async def check() -> str:
        with suppress(Missing):
            match = await page.find(target, hidden_too=True)
            if match.is_visible or not may_remain:
                raise NotYet(f"{target} is still {'visible' if match.is_visible else 'there'}: {match}.")
            return f"{target} is hidden."
        return f"{target} is gone."

    return await page.patience.until(check)
