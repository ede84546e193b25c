"""Waits for what an action sets off, and says what has changed."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

import anyio
from playwright.async_api import Error

from annotate_mcp.browser.driving.agent_tab import AgentTab
from annotate_mcp.browser.driving.facts import Changes
from annotate_mcp.browser.driving.headless import LOAD_SECONDS, Headless
from annotate_mcp.browser.driving.page import LivePage
from annotate_mcp.browser.driving.waiting import holds_within, was_closed
from annotate_mcp.browser.traffic import requests_of
from annotate_mcp.errors import AnnotateError

# A request that takes longer may be one that is meant to stay open.
_REQUEST_SECONDS = 2
_TAB_SECONDS = 10
_DRAWING_SECONDS = 5

type Action = Callable[[LivePage], Awaitable[str]]


async def carry_out(action: Action, page: LivePage, headless: Headless, *, is_quiet: bool) -> str:
    """A quiet action, such as typing, is not expected to lead anywhere, so nothing is waited for."""
    tab, url, arrivals = headless.tabs[-1], page.tab.url, headless.arrivals
    tab.tabs_asked_for, tab.got_no_page, headless.gate.refused = 0, False, None

    def has_led_somewhere() -> bool:
        return headless.arrivals > arrivals or bool(headless.gate.refused)

    if is_quiet:
        said = [await action(page)]
    else:
        await page.patience.until(lambda: page.top.ask(None, "watch"))
        with requests_of(tab.page, lambda kind: kind in ("fetch", "xhr")) as requests:
            said = [await action(page)]
            changes = await _changes(page, tab)
            if requests:
                await holds_within(_REQUEST_SECONDS, lambda: tab.is_loading or all(requests.values()))
                changes = await _changes(page, tab)
        if changes.is_closing:
            await holds_within(_TAB_SECONDS, tab.page.is_closed)
        if tab.tabs_asked_for:
            await holds_within(_TAB_SECONDS, has_led_somewhere)
        said += [*changes.opened(), *changes.objected()]
    if headless.tabs and not await _arrives(headless.tabs[-1], is_new=headless.tabs[-1] is not tab):
        said.append(f"The next page was still loading after {LOAD_SECONDS} s.")
    if tab.got_no_page:
        await holds_within(_REQUEST_SECONDS, has_led_somewhere)
    headless.raise_refusal()
    return " ".join([*said, *_whereabouts(page, url, headless)])


async def _arrives(tab: AgentTab, *, is_new: bool) -> bool:
    if is_new:
        with suppress(Error):
            await tab.page.wait_for_load_state("domcontentloaded", timeout=LOAD_SECONDS * 1000)
    arrived = await holds_within(LOAD_SECONDS, lambda: not tab.is_loading or tab.page.is_closed())
    tab.is_loading = False
    return arrived


def _whereabouts(page: LivePage, url_before: str, headless: Headless) -> list[str]:
    if not headless.tabs:
        return ["The tab closed."]
    now = replace(page, tab=headless.tabs[-1])
    if now.tab.url.startswith("chrome-error:"):
        return ["The page that this led to did not load."]
    if page.tab.page.is_closed():
        return [f"The tab closed. Back at {now.address}"]
    if now.tab is not page.tab:
        return [f"A new tab opened, and is now in use: {now.address}"]
    return [f"Now at {now.address}"] if now.tab.url != url_before else []


async def _changes(page: LivePage, tab: AgentTab) -> Changes:
    """None are known of a page that is being left."""
    if not tab.is_loading:
        with anyio.move_on_after(_DRAWING_SECONDS), suppress(AnnotateError):
            try:
                return await page.top.ask(Changes, "changes")
            except Error as error:
                return Changes(is_closing=was_closed(error))
    return Changes()
