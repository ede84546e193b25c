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
Prepare = Callable[[Batch], Awaitable[None]]
Fitting = Callable[[list[Mark], str], list[Mark]]
"""Of a batch's marks and its note, the marks that one answer has room for."""

# Some clients abandon a call without a word, so an answer may never have been read: offer it once more.
_MOST_OFFERS = 2


@dataclass(frozen=True)
class Offer:
    batch: Batch
    marks: list[Mark]
    more_waiting: int = 0


class Handoff:
    def __init__(self, store: Store, presence: Presence, changes: Changes, fitting: Fitting) -> None:
        self._store = store
        self._presence = presence
        self._changes = changes
        self._fitting = fitting
        self._newest_waiter: object = None
        self._closing_is_untold = False

    async def wait(self, seconds: float, prepare: Prepare) -> Offer | NoBatch:
        """Park until a batch is due. Cancelled during `prepare`, it leaves the batch as it was."""
        deadline = anyio.current_time() + seconds
        self._newest_waiter = waiter = object()
        self._changes.announce()
        # Only these can have been abandoned: what is offered from now on goes to a call that is listened to.
        repeats = {(batch.id, batch.offers) for batch in self._store.read().batches if batch.offers}
        had_window = False
        with self._presence.parked():
            while self._newest_waiter is waiter:
                changed = self._changes.upcoming()
                had_window |= self._presence.window_is_open
                self._closing_is_untold &= not self._presence.window_is_open
                if due := self._due(self._store.read(), repeats):
                    await prepare(due[0])
                    if self._newest_waiter is waiter and (offer := self._offer(due[0].id, repeats)):
                        return offer
                elif self._closing_is_untold or (had_window and not self._presence.window_is_open):
                    self._closing_is_untold = False
                    return "window closed"
                elif anyio.current_time() >= deadline:
                    return "timed out"
                else:
                    with anyio.CancelScope(deadline=deadline):
                        await changed.wait()
        return "superseded"

    async def peek(self) -> Offer:
        """Park until a batch needs an agent, and take nothing."""
        while True:
            self._presence.refresh()
            changed, state = self._changes.upcoming(), self._store.read()
            if idle := [batch for batch in unacknowledged(state) if self._lacks_agent(batch)]:
                return Offer(idle[0], open_marks(state, idle[0]), more_waiting=len(idle) - 1)
            await changed.wait()

    def acknowledge(self, batch_id: int) -> None:
        state = self._store.read()
        if batch_id > max([state.last_batch_id, *(batch.id for batch in state.batches)]):
            raise AnnotateError(
                f"No batch {batch_id} has been sent. Leave out ack, or give one you received."
            )
        self._acknowledge(lambda batch: batch.id == batch_id and self._may_have(batch))

    def acknowledge_marks(self, ids: Collection[int]) -> None:
        """A call that names a mark shows that the agent has read its batch, if it is the one that got it."""
        named = set(ids)
        self._acknowledge(lambda batch: not named.isdisjoint(batch.marks) and self._was_given(batch))

    def unseen_ids(self) -> set[int]:
        """The marks that the reviewer has changed in a way that this agent has not been shown."""
        state = self._store.read()
        unread = (batch for batch in unacknowledged(state) if not self._was_given(batch))
        waiting = {mark_id for batch in unread for mark_id in batch.marks}
        return {
            mark.id for mark in state.marks if mark.revised and (mark.status == "draft" or mark.id in waiting)
        }

    def unconfirmed(self) -> list[int]:
        """Batches that may never have been read, and that will not come again by themselves any time soon."""
        return [
            batch.id
            for batch in unacknowledged(self._store.read())
            if batch.offers >= _MOST_OFFERS or (batch.taken_by and self._presence.is_away(batch.taken_by))
        ]

    def resend(self, ids: Collection[int]) -> None:
        with self._store.edit() as state:
            still_open = {batch.id for batch in unacknowledged(state)}.intersection(ids)
            state.change_batches(still_open, state="queued", offers=0, taken_by=None, resent=True)

    def window_closed(self) -> None:
        """Tell the parked wait, or else the next one."""
        self._closing_is_untold = True
        self._presence.show_window(is_open=False)

    def window_opened(self) -> None:
        self._closing_is_untold = False
        self._presence.show_window(is_open=True)

    def _due(self, state: State, repeats: set[tuple[int, int]]) -> list[Batch]:
        return [
            batch
            for batch in unacknowledged(state)
            if batch.offers < _MOST_OFFERS
            and self._may_have(batch)
            and (
                not batch.offers
                or batch.taken_by != self._presence.agent
                or (batch.id, batch.offers) in repeats
            )
        ]

    def _may_have(self, batch: Batch) -> bool:
        return not self._presence.is_another(batch.taken_by)

    def _was_given(self, batch: Batch) -> bool:
        return batch.state == "offered" and batch.taken_by == self._presence.agent

    def _lacks_agent(self, batch: Batch) -> bool:
        if batch.taken_by is None:
            return True
        if self._presence.is_there(batch.taken_by):
            return batch.state == "queued" and not self._presence.is_working(batch.taken_by)
        return batch.offers < _MOST_OFFERS

    def _offer(self, batch_id: int, repeats: set[tuple[int, int]]) -> Offer | None:
        with self._presence.restored_on_failure(), self._store.edit() as state:
            # Under the store's lock, so that two processes cannot each take the other for gone.
            self._presence.refresh()
            due = self._due(state, repeats)
            if not due or due[0].id != batch_id:
                return None
            self._presence.took_batch()
            batch, marks = due[0], open_marks(state, due[0])
            shown = marks if batch.offers else self._fitting(marks, batch.note)
            parts = self._split(state, batch, {mark.id for mark in marks} - {mark.id for mark in shown})
            index = state.batches.index(batch)
            state.batches[index : index + 1] = parts
            state.status_line = None
        return Offer(parts[0], shown, more_waiting=len(due) + len(parts) - 2)

    def _split(self, state: State, batch: Batch, later: set[int]) -> list[Batch]:
        """The batch as it is offered, and then a batch of its `later` marks, for a receipt of their own."""
        taken = batch.model_copy(update={"taken_by": self._presence.agent})
        now = [mark_id for mark_id in batch.marks if mark_id not in later]
        offered = taken.model_copy(update={"marks": now, "state": "offered", "offers": batch.offers + 1})
        if not later:
            return [offered]
        rest = {"id": state.next_batch_id(), "marks": sorted(later), "note": "", "continues": batch.id}
        return [offered, taken.model_copy(update=rest | {"problems": []})]

    def _acknowledge(self, is_meant: Callable[[Batch], bool]) -> None:
        # A queued batch was never shown, so no receipt can cover it.
        def covered(state: State) -> list[int]:
            return [batch.id for batch in state.batches if batch.state == "offered" and is_meant(batch)]

        if covered(self._store.read()):
            with self._store.edit() as state:
                self._presence.refresh()
                state.change_batches(covered(state), state="acknowledged")


def unacknowledged(state: State) -> list[Batch]:
    """Batches that still ask for something and may not have been read, oldest first."""
    open_ids = {mark.id for mark in state.marks if mark.status == "sent"}
    return [
        batch
        for batch in state.batches
        if batch.state != "acknowledged" and (batch.note or not open_ids.isdisjoint(batch.marks))
    ]


def open_marks(state: State, batch: Batch) -> list[Mark]:
    return [mark for mark in state.marks_of(batch) if not mark.is_closed]
