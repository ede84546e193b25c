"""Keeps `:hover` and `:focus` on elements that pointer and focus have left, as only a debugger can."""

from collections import defaultdict
from contextlib import suppress

import anyio
from playwright.async_api import CDPSession, Error, Frame, Page

from annotate_mcp.browser.protocol import Pose

_SECONDS = 5

# The element at a path through shadow roots, and those that it is shown inside, innermost first.
_LINEAGE = """function (path) {
    const found = [];
    let node = path.reduce((host, step) => (host?.shadowRoot ?? host)?.querySelector(step), this);
    for (; node?.localName; node = node.assignedSlot ?? node.parentElement ?? node.parentNode.host) {
        found.push(node);
    }
    return found;
}"""


class Poser:
    """A pose lasts as long as its session, so a page with none pays nothing."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._turn = anyio.Lock()
        self._sessions: list[CDPSession] = []

    async def hold(self, pose: Pose) -> None:
        """Each document has a pose of its own, and all let go together."""
        if not (pose.hovered or pose.focused):
            await self.release()
            return
        async with self._turn:
            # The page may have changed since it named these.
            with anyio.move_on_after(_SECONDS), suppress(Error, LookupError):
                await _force(*await self._document_in(pose.frames), pose)

    async def release(self) -> None:
        async with self._turn:
            while self._sessions:
                with anyio.move_on_after(_SECONDS), suppress(Error):
                    await self._sessions.pop().detach()

    async def _document_in(self, frames: list[str]) -> tuple[CDPSession, str]:
        """The session that reaches a frame's document, and the document as an object of that session."""
        frame = self._page.main_frame
        session, document = await self._attach(self._page)
        for selector in frames:
            element = (await _lineage(session, document, selector.split(" >> ")))[0]
            node = (await session.send("DOM.describeNode", {"objectId": element}))["node"]
            handle = await frame.query_selector(f"css={selector}")
            if not (inner := handle and await handle.content_frame()):
                raise LookupError(selector)
            frame = inner
            # A frame of another site runs in a process of its own.
            if content := node.get("contentDocument"):
                resolved = await session.send("DOM.resolveNode", {"backendNodeId": content["backendNodeId"]})
                document = resolved["object"]["objectId"]
            else:
                session, document = await self._attach(frame)
        return session, document

    async def _attach(self, target: Page | Frame) -> tuple[CDPSession, str]:
        session = await self._page.context.new_cdp_session(target)
        self._sessions.append(session)
        document = await session.send("Runtime.evaluate", {"expression": "document"})
        return session, document["result"]["objectId"]


async def _force(session: CDPSession, document: str, pose: Pose) -> None:
    await session.send("DOM.getDocument", {"depth": 0})
    await session.send("CSS.enable")
    states: dict[int, list[str]] = defaultdict(list)
    for node in await _nodes(session, document, pose.hovered):
        states[node].append("hover")
    for depth, node in enumerate(await _nodes(session, document, pose.focused)):
        states[node] += ["focus-within"] if depth else ["focus-within", "focus"]
    for node, names in states.items():
        await session.send("CSS.forcePseudoState", {"nodeId": node, "forcedPseudoClasses": names})


async def _nodes(session: CDPSession, document: str, path: list[str]) -> list[int]:
    elements = await _lineage(session, document, path)
    return [(await session.send("DOM.requestNode", {"objectId": each}))["nodeId"] for each in elements]


async def _lineage(session: CDPSession, document: str, path: list[str]) -> list[str]:
    call = {"objectId": document, "functionDeclaration": _LINEAGE, "arguments": [{"value": path}]}
    found = (await session.send("Runtime.callFunctionOn", call))["result"]
    listed = await session.send(
        "Runtime.getProperties", {"objectId": found["objectId"], "ownProperties": True}
    )
    values = (each.get("value", {}) for each in listed["result"])
    return [value["objectId"] for value in values if value.get("subtype") == "node"]
