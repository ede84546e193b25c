"""Keeps `annotations.md` and `inbox.md` in step with the store, off the path of a save."""

import logging

import anyio

from annotate_mcp.changes import Changes
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review.briefing import Briefings
from annotate_mcp.review.models import State
from annotate_mcp.review.store import Store

_SETTLE_SECONDS = 0.2  # Lets a save, its shot and a Send share one rendering.

logger = logging.getLogger(__name__)


class Publisher:
    def __init__(self, store: Store, briefings: Briefings, changes: Changes) -> None:
        self._store = store
        self._briefings = briefings
        self._changes = changes
        self._published: State | None = None

    def publish(self) -> None:
        """Both files can be made again from the store, so failing to write them fails nothing else."""
        try:
            state = self._store.read()
            if state is not self._published and self._store.path.exists():
                texts = {
                    "annotations.md": self._briefings.listing(state.marks, whole=True),
                    "inbox.md": self._briefings.inbox(whole=True)[0],
                }
                for name, text in texts.items():
                    self._store.write(self._store.folder / name, text.encode())
                self._briefings.forget_deleted()
                self._published = state
        except AnnotateError as error:
            logger.warning("%s", error)

    def shot_added(self) -> None:
        self._published = None
        self._changes.announce()

    async def follow(self) -> None:
        while True:
            await self._changes.upcoming().wait()
            await anyio.sleep(_SETTLE_SECONDS)
            self.publish()
