"""What the reviewer does to marks."""

from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime
from itertools import chain

from annotate_mcp import urls
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import groups
from annotate_mcp.review.models import MAX_MARKS, MAX_NOTE_LENGTH, Batch, Edit, Mark, Placement, Reply, State
from annotate_mcp.review.store import Store


class Editor:
    def __init__(self, store: Store) -> None:
        self._store = store

    def write(self, edit: Edit, places: Sequence[tuple[Placement, str]] = ()) -> list[Mark]:
        """Store a note about stored marks and new places, each with its page. Returns all, new ones last."""
        require_length(edit.words.note)
        require_length(edit.words.answer)
        with self._store.edit() as state:
            stored = state.with_groups(edit.marks)
            if not stored and not places:
                raise AnnotateError(
                    "This mark has been deleted meanwhile. Copy your words, and mark the spot again."
                )
            words = groups.merged(edit, stored)
            group = None
            if len(stored) + len(places) > 1:
                group = next((mark.group for mark in stored if mark.group), groups.unused_group(state))
            threads = dict.fromkeys(tuple(mark.replies) for mark in stored)
            shared = {**dict(words), "group": group, "replies": [*chain.from_iterable(threads)]}
            members = [mark.model_copy(update=shared) for mark in stored]
            if places or members != stored:
                members = state.unsent(members)
            if places:
                require_room(state, len(places))
            members += [self.new_mark(state, *place).model_copy(update=shared) for place in places]
            state.put(members)
        self._store.remove_unused_pictures(stored)
        return members

    def unlink(self, mark_id: int) -> None:
        with self._store.edit() as state:
            state.put([_only(state, mark_id).model_copy(update={"group": None})])
            groups.dissolve_groups_of_one(state)

    def replace(self, mark_id: int, placement: Placement) -> Mark:
        """Put a mark somewhere else, where it is about other elements."""
        with self._store.edit() as state:
            update = {**dict(placement), "placed_box": placement.box, "attached": True, "renamed": None}
            state.put([_only(state, mark_id).model_copy(update=update)])
            state.put(state.unsent(state.with_groups([mark_id])))
            self._store.remove_shots(mark_id)
        return _only(state, mark_id)

    def hold(self, ids: Collection[int], *, held: bool) -> None:
        with self._store.edit() as state:
            drafts = {mark.id for mark in state.marks if mark.status == "draft"}
            now = {*state.held_back, *ids} if held else set(state.held_back).difference(ids)
            state.held_back = sorted(now & drafts)

    def describe_batch(self, note: str) -> None:
        require_length(note)
        with self._store.edit() as state:
            state.batch_note = note

    def send(
        self, ids: Collection[int], note: str, problems_on: Callable[[list[Mark]], list[str]] = lambda _: []
    ) -> Batch:
        """Queue those of `ids` that are still drafts, so that no mark goes twice."""
        require_length(note)
        with self._store.edit() as state:
            drafts = [mark for mark in state.with_groups(ids) if mark.status == "draft"]
            if not drafts and not note.strip():
                is_held_back = any(mark.status == "draft" for mark in state.marks)
                raise AnnotateError(
                    "Nothing is ticked. Tick marks in Review."
                    if is_held_back
                    else "There is nothing to send."
                )
            state.put(map(_sent, drafts))
            batch = Batch(
                id=state.next_batch_id(),
                marks=[mark.id for mark in drafts],
                note=note.strip(),
                problems=problems_on(drafts),
                sent_at=_now(),
            )
            state.batches.append(batch)
            if state.batch_note.strip() in note:
                state.batch_note = ""
            origins = (urls.origin(mark.url) for mark in drafts)
            state.reviewed_origins = sorted({*state.reviewed_origins, *origins})
        return batch

    def new_mark(self, state: State, placement: Placement, url: str) -> Mark:
        state.last_mark_id = 1 + max([state.last_mark_id, *(mark.id for mark in state.marks)])
        # A store that was started afresh must not inherit another mark's picture.
        self._store.remove_shots(state.last_mark_id)
        return Mark(
            **dict(placement),
            id=state.last_mark_id,
            note="",
            url=url,
            placed_box=placement.box,
            created_at=_now(),
        )


def require_length(note: str) -> None:
    if len(note) > MAX_NOTE_LENGTH:
        raise AnnotateError(
            f"A note holds at most {MAX_NOTE_LENGTH:,} characters, and this has {len(note):,}. Shorten it."
        )


def require_room(state: State, count: int) -> None:
    if len(state.marks) + count > MAX_MARKS:
        raise AnnotateError(
            f"A project holds at most {MAX_MARKS:,} marks. Delete some, or have the agent clear "
            "the resolved ones."
        )


def _sent(mark: Mark) -> Mark:
    said = [Reply(author="reviewer", text=mark.answer)] if mark.answer else []
    return mark.model_copy(
        update={"status": "sent", "answer": "", "replies": mark.replies + said, "answered": False}
    )


def _only(state: State, mark_id: int) -> Mark:
    if mark := next((mark for mark in state.marks if mark.id == mark_id), None):
        return mark
    raise AnnotateError(f"Mark {mark_id} has been deleted meanwhile. Mark the spot again.")


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
