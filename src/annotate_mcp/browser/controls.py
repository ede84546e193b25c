"""The live elements of a screen's controls. There may be hundreds, so each question is put to all at once."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from playwright.async_api import ElementHandle, Frame

from annotate_mcp.browser.driving.page import LivePage, Pane
from annotate_mcp.browser.driving.probe import Unanswered
from annotate_mcp.screens import stored
from annotate_mcp.screens.snapshot import Key, Snapshot


@dataclass(frozen=True)
class LiveControls:
    keys: list[Key]
    by_pane: list[tuple[Pane, dict[Key, ElementHandle]]]

    @classmethod
    async def of(cls, page: LivePage, snapshot: Snapshot, keys: Iterable[Key]) -> Self:
        """Leaves out the keys that do not find one element alone."""
        refs = {key: nodes[0].ref for key in keys if len(nodes := snapshot.find(key)) == 1 and nodes[0].ref}
        by_frame: defaultdict[Frame | None, dict[Key, ElementHandle]] = defaultdict(dict)

        async def take_hold(key: Key) -> None:
            if element := await page.by_ref(refs[key]):
                by_frame[await element.owner_frame()][key] = element

        await asyncio.gather(*map(take_hold, refs))
        return cls([*refs], [(pane, held) async for pane in page.panes() if (held := by_frame[pane.frame])])

    async def attributes(self) -> stored.Attributes:
        found = await self._ask(list[dict[str, str | None]], "attributes", stored.ATTRIBUTES)
        return {
            key: {name: value for name, value in attributes.items() if value is not None}
            for key, attributes in found.items()
        }

    async def drawn(self) -> set[Key]:
        """A snapshot also has what a collapsed menu or a scroller cuts off."""
        return {key for key, is_drawn in (await self._ask(list[bool], "areMostlyDrawn")).items() if is_drawn}

    async def _ask[Answer](
        self, shape: type[list[Answer]], question: str, *given: object
    ) -> dict[Key, Answer]:
        found: dict[Key, Answer] = {}
        for pane, held in self.by_pane:
            found |= zip(held, await pane.ask(shape, question, *given, about=[*held.values()]), strict=False)
        if len(found) < len(self.keys):
            raise Unanswered
        return {key: found[key] for key in self.keys}
