"""Keeps `:hover` and `:focus` on elements that pointer and focus have left, as only a debugger can."""

from collections import defaultdict
from contextlib import suppress

import anyio
from playwright.async_api import CDPSession, Error, Frame, Page

from annotate_mcp.browser.documents import Document, top_document
from annotate_mcp.browser.protocol import Pose

_SECONDS = 5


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
                top = await top_document(self._page, self._attach)
                await _force(await top.inner(pose.frames, self._attach), pose)

    async def release(self) -> None:
        async with self._turn:
            while self._sessions:
                with anyio.move_on_after(_SECONDS), suppress(Error):
                    await self._sessions.pop().detach()

    async def _attach(self, target: Page | Frame) -> CDPSession:
        session = await self._page.context.new_cdp_session(target)
        self._sessions.append(session)
        return session


async def _force(document: Document, pose: Pose) -> None:
    session = document.session
    await session.send("DOM.getDocument", {"depth": 0})
    await session.send("CSS.enable")
    states: dict[int, list[str]] = defaultdict(list)
    for node in await _nodes(document, pose.hovered):
        states[node].append("hover")
    for depth, node in enumerate(await _nodes(document, pose.focused)):
        states[node] += ["focus-within"] if depth else ["focus-within", "focus"]
    for node, names in states.items():
        await session.send("CSS.forcePseudoState", {"nodeId": node, "forcedPseudoClasses": names})


async def _nodes(document: Document, path: list[str]) -> list[int]:
    send = document.session.send
    return [
        (await send("DOM.requestNode", {"objectId": each}))["nodeId"] for each in await document.lineage(path)
    ]
