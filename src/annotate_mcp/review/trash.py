"""The reviewer's deletions and drags, which can be undone for as long as the server runs."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import groups
from annotate_mcp.review.editor import Editor
from annotate_mcp.review.models import Mark, Placement, State, Words
from annotate_mcp.review.operations import Review
from annotate_mcp.review.store import Store

_MOST_STEPS = 100


@dataclass(frozen=True)
class Memento:
    """Some marks as they were."""

    marks: list[Mark]
    linked: list[Mark]
    """The rest of their groups."""
    pictures: dict[Path, bytes]


@dataclass(frozen=True, eq=False)
class _Step:
    before: Memento
    tab: object
    is_drag: bool


class Trash:
    def __init__(self, store: Store, review: Review, editor: Editor) -> None:
        self._store = store
        self._review = review
        self._editor = editor
        self._steps: deque[_Step] = deque(maxlen=_MOST_STEPS)

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def delete(self, ids: Collection[int], tab: object) -> None:
        if (before := self.remember(ids)).marks:
            self._review.delete(ids)
            self._steps.append(_Step(before, tab, is_drag=False))

    def drag(self, mark_id: int, placement: Placement, tab: object) -> Mark:
        before = self.remember([mark_id])
        moved = self._editor.replace(mark_id, placement)
        self._steps.append(_Step(before, tab, is_drag=True))
        return moved

    def undo(self, tab: object) -> list[int]:
        """Take back that tab's last step, or else the last of any."""
        if not self._steps:
            raise AnnotateError("There is nothing to undo.")
        step = next((step for step in reversed(self._steps) if step.tab is tab), self._steps[-1])
        marks = step.before.marks
        if step.is_drag and self._store.read().with_groups([marks[0].id]):
            fields = {name: getattr(marks[0], name) for name in Placement.model_fields}
            self._editor.replace(marks[0].id, Placement(**fields | {"box": marks[0].placed_box}))
            self._write_pictures(step.before)
        else:
            self.bring_back(step.before)
        self._steps.remove(step)
        return [mark.id for mark in marks]

    def remember(self, ids: Collection[int]) -> Memento:
        state, wanted = self._store.read(), set(ids)
        queued, affected = state.queued_ids(), state.with_groups(ids)
        # Its batch may be handed over without it, so a queued mark comes back as one to send.
        marks = [
            mark.model_copy(update={"status": "draft"}) if mark.id in queued and not mark.is_closed else mark
            for mark in affected
            if mark.id in wanted
        ]
        pictures = {path: path.read_bytes() for path in self._store.pictures_of(marks) if path.exists()}
        return Memento(marks, [mark for mark in affected if mark.id not in wanted], pictures)

    def bring_back(self, memento: Memento) -> None:
        """Those of its marks that have gone."""
        present = {mark.id for mark in self._store.read().marks}
        if not (gone := [mark for mark in memento.marks if mark.id not in present]):
            return
        self._write_pictures(memento)
        with self._store.edit() as state:
            for members in groups.by_note(gone):
                _restore(
                    state, members, [mark.id for mark in memento.linked if mark.group == members[0].group]
                )
        self._store.remove_unused_pictures(gone)

    def _write_pictures(self, memento: Memento) -> None:
        for path, content in memento.pictures.items():
            if not path.exists():
                self._store.write(path, content)


def _restore(state: State, members: list[Mark], linked: list[int]) -> None:
    """Members go back into what is left of their group, and take the words that it now has."""
    left = groups.by_note(state.with_groups(linked))[:1]
    shared: dict[str, object] = {"group": groups.unused_group(state)}
    if left:
        members = left[0] + members
        shared |= {name: getattr(members[0], name) for name in Words.model_fields}
    if len({mark.status for mark in members}) > 1:
        members = state.unsent(members)
    state.put(mark.model_copy(update=shared) for mark in members)
    groups.dissolve_groups_of_one(state)
