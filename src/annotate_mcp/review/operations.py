"""What the reviewer and the agent do to marks."""

from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from typing import Literal

from annotate_mcp import urls
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.review.models import MAX_NOTE_LENGTH, Batch, Mark, Placement, Reply, State, Status
from annotate_mcp.review.store import Store

StatusFilter = Literal[Status, "open", "closed", "all"]

_MOST_IDS_NAMED = 30


class Review:
    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def state(self) -> State:
        return self._store.read()

    def find(self, status: StatusFilter = "all", path: str | None = None) -> list[Mark]:
        return [
            mark
            for mark in self.state.marks
            if _has_status(mark, status) and (not path or urls.has_path(mark.url, path))
        ]

    def get(self, ids: Collection[int]) -> list[Mark]:
        by_id = {mark.id: mark for mark in self.state.marks}
        if unknown := [mark_id for mark_id in ids if mark_id not in by_id]:
            still_open = [mark.id for mark in self.find("open")]
            hint = f"Open marks: {name_ids(still_open)}" if still_open else "There are no open marks"
            raise AnnotateError(f"No mark {name_ids(unknown)}. {hint}.")
        return [by_id[mark_id] for mark_id in dict.fromkeys(ids)]

    def add(self, placement: Placement, url: str, note: str) -> Mark:
        _require_length(note)
        with self._store.edit() as state:
            state.last_mark_id = 1 + max([state.last_mark_id, *(mark.id for mark in state.marks)])
            # A store that was started afresh must not inherit another mark's picture.
            self._store.remove_shots(state.last_mark_id)
            mark = Mark(
                **dict(placement),
                id=state.last_mark_id,
                note=note.strip(),
                url=url,
                placed_box=placement.box,
                created_at=_now(),
            )
            state.marks.append(mark)
        return mark

    def send(self, ids: Collection[int]) -> Batch:
        """Queue those of `ids` that are still drafts, so that no mark goes twice."""
        with self._store.edit() as state:
            wanted = set(ids)
            drafts = [mark for mark in state.marks if mark.id in wanted and mark.status == "draft"]
            if not drafts:
                raise AnnotateError("There is nothing to send.")
            _put(state, (mark.model_copy(update={"status": "sent"}) for mark in drafts))
            state.last_batch_id = 1 + max([state.last_batch_id, *(batch.id for batch in state.batches)])
            batch = Batch(id=state.last_batch_id, marks=[mark.id for mark in drafts], sent_at=_now())
            state.batches.append(batch)
            state.reviewed_origins = sorted(
                {*state.reviewed_origins, *(urls.origin(mark.url) for mark in drafts)}
            )
        return batch

    def close(self, ids: Collection[int], note: str, *, dismissed: bool) -> list[Mark]:
        _require_length(note)
        self.get(ids)
        status = "dismissed" if dismissed else "resolved"
        said = [Reply(author="agent", text=note.strip())] if note.strip() else []
        with self._store.edit() as state:
            closed = [
                mark.model_copy(update={"status": status, "replies": mark.replies + said})
                for mark in self.get(ids)
            ]
            _put(state, closed)
        return closed

    def clear(self, ids: Collection[int] | None, status: StatusFilter | None) -> list[int]:
        """Delete the marks that match all that is given; given nothing, the closed ones."""
        among = self.state.marks if ids is None else self.get(ids)
        status = status or ("closed" if ids is None else "all")
        doomed = [mark.id for mark in among if _has_status(mark, status)]
        if doomed:
            self.delete(doomed)
        return doomed

    def delete(self, ids: Collection[int]) -> None:
        doomed = set(ids)
        with self._store.edit() as state:
            state.marks = [mark for mark in state.marks if mark.id not in doomed]
            state.batches = [
                batch.model_copy(update={"marks": left})
                for batch in state.batches
                if (left := [mark_id for mark_id in batch.marks if mark_id not in doomed])
            ]
        for mark_id in doomed:
            self._store.remove_shots(mark_id)

    def move(self, places: Mapping[int, tuple[Box, bool]]) -> None:
        """Record where marks now are and whether they are attached. Nothing else of them changes."""

        def moved() -> list[Mark]:
            return [
                mark.model_copy(update={"box": place[0], "attached": place[1]})
                for mark in self.state.marks
                if (place := places.get(mark.id)) and place != (mark.box, mark.attached)
            ]

        if moved():
            with self._store.edit() as state:
                _put(state, moved())


def name_ids(ids: list[int]) -> str:
    more = f" and {len(ids) - _MOST_IDS_NAMED} more" if len(ids) > _MOST_IDS_NAMED else ""
    return ", ".join(map(str, ids[:_MOST_IDS_NAMED])) + more


def _has_status(mark: Mark, status: StatusFilter) -> bool:
    return status in ("all", mark.status, "closed" if mark.is_closed else "open")


def _put(state: State, changed: Iterable[Mark]) -> None:
    by_id = {mark.id: mark for mark in changed}
    state.marks = [by_id.get(mark.id, mark) for mark in state.marks]


def _require_length(note: str) -> None:
    if len(note) > MAX_NOTE_LENGTH:
        raise AnnotateError(
            f"A note holds at most {MAX_NOTE_LENGTH:,} characters, and this has {len(note):,}. Shorten it."
        )


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
