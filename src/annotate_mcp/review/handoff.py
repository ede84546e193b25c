"""Hands batches to the agent: queued, then offered, then acknowledged."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Literal

import anyio

from annotate_mcp.changes import Changes
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review.models import Batch, Mark, State
from annotate_mcp.review.presence import Presence
from annotate_mcp.review.store import Store

NoBatch = Literal["timed out", "window closed", "superseded"]

# Some clients abandon a call without a word, so an answer may never have been read: offer it once more.
_MOST_OFFERS = 2


@dataclass(frozen=True)
class Offer:
    batch: Batch
    marks: list[Mark]
    more_waiting: int


class Handoff:
    def __init__(self, store: Store, presence: Presence, changes: Changes) -> None:
        self._store = store
        self._presence = presence
        self._changes = changes
        self._newest_waiter: object = None
        self._closing_is_untold = False

    async def wait(self, seconds: float, prepare: Callable[[Batch], Awaitable[None]]) -> Offer | NoBatch:
        """Park until a batch is due. Cancelled during `prepare`, it leaves the batch as it was."""
        with self._presence.parked():
            outcome = await self._park(anyio.current_time() + seconds, prepare)
        if isinstance(outcome, Offer):
            self._presence.took_batch()
        return outcome

    def acknowledge(self, batch_id: int) -> None:
        newest = self._store.read().last_batch_id
        if batch_id > newest:
            raise AnnotateError(
                f"No batch {batch_id} has been sent. Leave out ack, or give one you received."
            )
        self._acknowledge(lambda batch: batch.id == batch_id)

    def acknowledge_marks(self, ids: Collection[int]) -> None:
        """A call that names a mark shows that the agent has read its batch."""
        named = set(ids)
        self._acknowledge(lambda batch: not named.isdisjoint(batch.marks))

    def window_closed(self) -> None:
        """Tell the parked wait, or else the next one."""
        self._closing_is_untold = True
        self._changes.announce()

    def window_opened(self) -> None:
        self._closing_is_untold = False

    async def _park(self, deadline: float, prepare: Callable[[Batch], Awaitable[None]]) -> Offer | NoBatch:
        self._newest_waiter = waiter = object()
        while self._newest_waiter is waiter:
            changed = self._changes.upcoming()
            if due := _due(self._store.read()):
                await prepare(due[0])
                if self._newest_waiter is waiter and (offer := self._offer(due[0].id)):
                    return offer
            elif self._closing_is_untold:
                self._closing_is_untold = False
                return "window closed"
            elif anyio.current_time() >= deadline:
                return "timed out"
            else:
                with anyio.CancelScope(deadline=deadline):
                    await changed.wait()
        return "superseded"

    def _offer(self, batch_id: int) -> Offer | None:
        with self._store.edit() as state:
            due = _due(state)
            if not due or due[0].id != batch_id:
                return None
            offered = due[0].model_copy(update={"state": "offered", "offers": due[0].offers + 1})
            state.batches[state.batches.index(due[0])] = offered
        marks = [mark for mark in state.marks_of(offered) if not mark.is_closed]
        return Offer(offered, marks, more_waiting=len(due) - 1)

    def _acknowledge(self, is_meant: Callable[[Batch], bool]) -> None:
        # A queued batch was never shown, so no receipt can cover it.
        def is_covered(batch: Batch) -> bool:
            return batch.state == "offered" and is_meant(batch)

        if any(map(is_covered, self._store.read().batches)):
            with self._store.edit() as state:
                state.batches = [
                    batch.model_copy(update={"state": "acknowledged"}) if is_covered(batch) else batch
                    for batch in state.batches
                ]


def unacknowledged(state: State) -> list[Batch]:
    """Batches that still ask for something and may not have been read, oldest first."""
    open_ids = {mark.id for mark in state.marks if mark.status == "sent"}
    return [
        batch
        for batch in state.batches
        if batch.state != "acknowledged" and (batch.note or not open_ids.isdisjoint(batch.marks))
    ]


def _due(state: State) -> list[Batch]:
    return [batch for batch in unacknowledged(state) if batch.offers < _MOST_OFFERS]
