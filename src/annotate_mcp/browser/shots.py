"""Takes and stores the pictures of marks. Pixel work runs off the event loop."""

import logging
from collections.abc import Iterable
from datetime import UTC, datetime

import anyio
from anyio.abc import TaskGroup

from annotate_mcp.browser.afterwork import Afterwork
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.review import Publisher, Store
from annotate_mcp.review.models import Batch, Mark
lazy from annotate_mcp.browser import ink
lazy from annotate_mcp.browser.tab import Tab
lazy from annotate_mcp.imaging import Picture

_FINISH_SECONDS = 5

logger = logging.getLogger(__name__)


class Capture:
    """What a tab showed when a mark was placed. A dataclass would load Pillow for its annotation."""

    def __init__(self) -> None:
        self.picture: Picture | None = None
        self.done = anyio.Event()


class Shots:
    def __init__(self, store: Store, publisher: Publisher, tasks: TaskGroup) -> None:
        self._store = store
        self._publisher = publisher
        self._tasks = tasks
        self._storing = Afterwork(tasks, _FINISH_SECONDS)

    async def fill(self, capture: Capture, tab: Tab, area: Box) -> None:
        """Returns once the tab is captured. Decoding goes on while the reviewer types."""
        loads = tab.loads
        try:
            png = await tab.capture()
        except AnnotateError:
            png = None
        # No picture is better than one of the next page.
        self._tasks.start_soon(_decode, png if tab.loads == loads else None, area, capture)

    def store_soon(self, mark: Mark, capture: Capture) -> None:
        self._storing.start(mark.id, lambda: self._store_shots(mark, capture))

    async def finish(self, ids: Iterable[int] | None = None) -> None:
        """Give the shots of those marks, or of all, a moment to be stored."""
        await self._storing.finish(ids)

    async def finish_elsewhere(self, batch: Batch) -> None:
        """The same, and for look-ups, for a batch from another process. Its time is in whole seconds."""

        def is_ready() -> bool:
            is_looked_up = all(
                mark.elements[0].styles is not None for mark in self._store.read().marks_of(batch)
            )
            return is_looked_up and self._store.pictured_ids().issuperset(batch.marks)

        age = (datetime.now(UTC) - batch.sent_at).total_seconds()
        with anyio.move_on_after(min(_FINISH_SECONDS, _FINISH_SECONDS + 1 - age)):
            while not is_ready():  # noqa: ASYNC110
                await anyio.sleep(0.02)

    async def _store_shots(self, mark: Mark, capture: Capture) -> None:
        try:
            await capture.done.wait()
            if capture.picture:
                clean, inked = await anyio.to_thread.run_sync(ink.shots, capture.picture, mark)
                if self._store.read().still_in_place(mark):
                    self._store.write(self._store.shot(mark.id, inked=False), clean)
                    self._store.write(self._store.shot(mark.id), inked)
                    self._publisher.shot_added()
        except Exception:
            # The note is safe already, and an error that left this task would end the server.
            logger.exception("Mark %d has no shot.", mark.id)


async def _decode(png: bytes | None, area: Box, capture: Capture) -> None:
    try:
        if png:
            capture.picture = await anyio.to_thread.run_sync(Picture.decode, png, area)
    except Exception:
        logger.exception("A capture could not be read.")
    finally:
        capture.done.set()
