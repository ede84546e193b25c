"""Keeps `:hover` and `:focus` on elements that pointer and focus have left, as only a debugger can."""

import json
from collections import defaultdict
from contextlib import suppress

import anyio
from playwright.async_api import CDPSession, Error, Page

_SECONDS = 5

# The element at a path through shadow roots, and those that it is shown inside, innermost first.
_LINEAGE = """(path) => {
    const found = [];
    let node = path.reduce((host, step) => (host?.shadowRoot ?? host)?.querySelector(step), document);
    for (; node instanceof Element; node = node.assignedSlot ?? node.parentElement ?? node.parentNode.host) {
        found.push(node);
    }
    return found;
}"""


class Poser:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._turn = anyio.Lock()
        self._session: CDPSession | None = None

    async def hold(self, hovered: list[str], focused: list[str]) -> None:
        """A pose lasts as long as its session, so a page with none pays nothing."""
        async with self._turn:
            with anyio.move_on_after(_SECONDS), suppress(Error):
                if before := self._session:
                    self._session = None
                    await before.detach()
                if hovered or focused:
                    self._session = await self._page.context.new_cdp_session(self._page)
                    await _force(self._session, hovered, focused)


async def _force(session: CDPSession, hovered: list[str], focused: list[str]) -> None:
    await session.send("DOM.getDocument", {"depth": 0})
    await session.send("CSS.enable")
    states: dict[int, list[str]] = defaultdict(list)
    for node in await _lineage(session, hovered):
        states[node].append("hover")
    for depth, node in enumerate(await _lineage(session, focused)):
        states[node] += ["focus-within"] if depth else ["focus-within", "focus"]
    for node, names in states.items():
        await session.send("CSS.forcePseudoState", {"nodeId": node, "forcedPseudoClasses": names})


async def _lineage(session: CDPSession, path: list[str]) -> list[int]:
    found = await session.send("Runtime.evaluate", {"expression": f"({_LINEAGE})({json.dumps(path)})"})
    if found["result"].get("subtype") != "array":
        return []
    listed = await session.send(
        "Runtime.getProperties", {"objectId": found["result"]["objectId"], "ownProperties": True}
    )
    nodes = (each["value"] for each in listed["result"] if each.get("value", {}).get("subtype") == "node")
    return [
        (await session.send("DOM.requestNode", {"objectId": node["objectId"]}))["nodeId"] for node in nodes
    ]
