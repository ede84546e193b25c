"""Takes the after pictures of the resolved and retired marks that come into view in one document."""

import logging
from contextlib import AbstractAsyncContextManager, suppress
from typing import Protocol

import anyio

from annotate_mcp import urls
from annotate_mcp.browser.comparison import compare, is_comparable
from annotate_mcp.browser.protocol import Sighted, Sighting
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.settling import settle
from annotate_mcp.browser.tab import Tab
from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging import Picture, encode_png
from annotate_mcp.review.models import Mark

_LOOK_SECONDS = 1
_PATIENT_SECONDS = 2  # An agent may resolve a mark before its edit has reached the page.

logger = logging.getLogger(__name__)


class Looking(Protocol):
    def __call__(self, seconds: float, *, veiled: bool) -> AbstractAsyncContextManager[Sighting | None]: ...


class Afters:
    def __init__(self, tab: Tab, looking: Looking, services: Services) -> None:
        self._tab = tab
        self._looking = looking
        self._services = services
        self._taken: set[int] = set()
        """A picture that showed no change is taken again in the next document, and not in this one."""
        self._turn = anyio.Lock()

    async def take(self) -> None:
        if self._tab.is_backstage or self._turn.statistics().tasks_waiting:
            return
        async with self._turn:
            try:
                with suppress(AnnotateError):
                    await settle(self._tab.page)
                    if (same := await self._take_due()) and await settle(self._tab.page, _PATIENT_SECONDS):
                        self._taken -= same
                        await self._take_due()
            except Exception:
                # An error that left this task would end the server.
                logger.exception("An after picture was not taken.")

    async def _take_due(self) -> set[int]:
        """Returns the marks that show no change."""
        # Unveiled at first, so that the overlay does not blink for nothing.
        async with self._looking(_LOOK_SECONDS, veiled=False) as sighting:
            if not self._due(sighting):
                return set()
        loads, store, same = self._tab.loads, self._services.store, set()
        async with self._looking(_LOOK_SECONDS, veiled=True) as sighting:
            png = await self._tab.capture()
        if not sighting or self._tab.loads != loads:
            return set()
        now = await anyio.to_thread.run_sync(Picture.decode, png, sighting.viewport.box)
        for mark, seen in self._due(sighting):
            shot = store.shot(mark.id, inked=False).read_bytes()
            comparison = await anyio.to_thread.run_sync(compare, shot, now, mark, seen)
            after = await anyio.to_thread.run_sync(encode_png, comparison.after)
            is_same = comparison.change == "none"
            self._services.conversation.keep_after(mark, after, "unchanged" if is_same else "changed")
            self._taken.add(mark.id)
            same |= {mark.id} if is_same else set()
        return same

    def _due(self, sighting: Sighting | None) -> list[tuple[Mark, Sighted]]:
        if not sighting:
            return []
        route, pictured = urls.route(self._tab.url), self._services.store.pictured_ids()
        lacking = {
            mark.id: mark
            for mark in self._services.review.state.marks
            if mark.status == "resolved" or (mark.status == "sent" and mark.retired)
            if not mark.after or (mark.after == "unchanged" and mark.id not in self._taken)
            if mark.id in pictured and not mark.accepted and urls.route(mark.url) == route
        }
        return [
            (mark, seen)
            for seen in sighting.marks
            if (mark := lacking.get(seen.id)) and is_comparable(mark, seen, sighting.viewport.box)
        ]
