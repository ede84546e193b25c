"""Keeps the agent's browser from loading a document that the agent may not read."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error

from annotate_mcp import urls
from annotate_mcp.access import Access


class Gate:
    """It stands in the browser itself, because Playwright's routes miss redirects and turn the cache off."""

    def __init__(
        self,
        session: CDPSession,
        access: Access,
        current_url: Callable[[], str],
        is_in_use: Callable[[str], bool],
    ) -> None:
        self.refused: str | None = None
        """Where a tab was last kept from going."""
        self.refused_frames: set[str] = set()
        self._session = session
        self._access = access
        self._current_url = current_url
        self._is_in_use = is_in_use

    async def shut(self) -> None:
        self._session.on("Fetch.requestPaused", self._decide)
        await self._session.send("Fetch.enable", {"patterns": [{"resourceType": "Document"}]})

    async def _decide(self, paused: dict[str, Any]) -> None:
        request = {"requestId": paused["requestId"]}
        url, method, frame_id = paused["request"]["url"], paused["request"]["method"], paused["frameId"]
        with suppress(Error):
            is_tab = not self._access.may_drive(url) and await self._is_tab(frame_id)
            # A site that may only be read is sent no form, and is in no frame of a page that can be driven.
            is_only_read = method == "GET" and (
                is_tab or urls.origin(url) == urls.origin(self._current_url())
            )
            if self._access.may_read(url) if is_only_read else self._access.may_drive(url):
                await self._session.send("Fetch.continueRequest", request)
                return
            if is_tab:
                self.refused = url
            else:
                self.refused_frames.add(urls.origin(url))
            # Aborted, a tab stays on the page that it had.
            await self._session.send("Fetch.failRequest", request | {"errorReason": "Aborted"})
            if is_tab and not self._is_in_use(frame_id):
                await self._session.send("Target.closeTarget", {"targetId": frame_id})

    async def _is_tab(self, frame_id: str) -> bool:
        tabs = await self._session.send("Target.getTargets", {"filter": [{"type": "page"}]})
        return any(tab["targetId"] == frame_id for tab in tabs["targetInfos"])
