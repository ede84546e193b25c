"""Gets cookie banners, dialogs and overlays out of the way."""

from contextlib import suppress
from typing import Literal

from playwright.async_api import Locator

from annotate_mcp.browser.driving import actions
from annotate_mcp.browser.driving.facts import Blocker, Fact
from annotate_mcp.browser.driving.page import LivePage, Pane
from annotate_mcp.browser.driving.targets import ElementId, Target
from annotate_mcp.browser.driving.waiting import NotYet, Patience
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review.markdown import quoted

Strategy = Literal["auto", "esc", "click"]

LEAST_SHARE = 0.08
_LEAVING_SECONDS = 2  # Longer than any closing animation.


class _Closer(Fact):
    id: int
    words: str
    accepts: bool


async def blockers(page: LivePage, least_share: float = LEAST_SHARE) -> list[Blocker]:
    return await page.top.ask(list[Blocker], "blockers", least_share)


async def dismiss(page: LivePage, target: Target | None, strategy: Strategy = "auto") -> str:
    """The target is an overlay, or the button that closes one. Without one, the likeliest overlay goes."""
    if target:
        match = await page.locate(target)
        if match.element.is_control and strategy != "esc":
            return await actions.click(page, target)
        return await _send_away(page, match.pane, match.locator, str(match), strategy)
    if not (found := await blockers(page)):
        return "Nothing is in the way."
    return await _dismiss_blocker(page, found[0], strategy)


async def dismiss_cookie_banner(page: LivePage) -> str:
    for blocker in await blockers(page):
        if blocker.kind == "cookie banner":
            return await _dismiss_blocker(page, blocker, "auto")
    return "There is no cookie banner."


async def dismiss_several(page: LivePage, most: int) -> str:
    """One that will not go is left, because it may be a part of the page."""
    said: list[str] = []
    tried: set[int] = set()
    while len(tried) < most and (left := [each for each in await blockers(page) if each.id not in tried]):
        tried.add(left[0].id)
        try:
            said.append(await _dismiss_blocker(page, left[0], "auto"))
        except AnnotateError:
            said.append(f"The {left[0].kind} {left[0]} stays.")
    return " ".join(said) or "Nothing is in the way."


async def _dismiss_blocker(page: LivePage, blocker: Blocker, strategy: Strategy) -> str:
    top = page.top
    return await _send_away(page, top, top.element(blocker.id), f"the {blocker.kind} {blocker}", strategy)


async def _send_away(page: LivePage, pane: Pane, overlay: Locator, name: str, strategy: Strategy) -> str:
    # Pinned, so that another match of a selector is not taken for it.
    overlay = pane.element(await pane.ask(int, "id", about=overlay))
    if strategy != "esc" and (closer := await _closer_of(page, pane, overlay)):
        await actions.click(page, ElementId(closer.id))
        if await _leaves(pane, overlay):
            button = quoted(closer.words) if closer.words else "its close button"
            return f"Dismissed {name} with {button}{', as it offers no refusal' * closer.accepts}."
    if strategy != "click":
        await page.tab.page.keyboard.press("Escape")
        if await _leaves(pane, overlay):
            return f"Dismissed {name} with Escape."
    raise AnnotateError(f"Could not dismiss {name}. Find its button with page_inspect, and click that.")


async def _closer_of(page: LivePage, pane: Pane, overlay: Locator) -> _Closer | None:
    if closer := await pane.ask(_Closer | None, "closer", about=overlay):
        return closer
    # Consent services draw their banner in a frame.
    async for inner in page.panes(pane):
        body = inner.frame.locator("body")
        if inner.view.floats and (closer := await inner.ask(_Closer | None, "closer", about=body)):
            return closer
    return None


async def _leaves(pane: Pane, overlay: Locator) -> bool:
    async def check() -> bool:
        if await pane.ask(bool | None, "isInTheWay", about=overlay):
            raise NotYet
        return True

    with suppress(NotYet):
        return await Patience.of(_LEAVING_SECONDS).until(check)
    return False
