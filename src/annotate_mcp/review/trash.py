"""The reviewer's deletions, which can be undone for as long as the server runs."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import groups
from annotate_mcp.review.models import Mark, State
from annotate_mcp.review.operations import Review
from annotate_mcp.review.store import Store

_MOST_DELETIONS = 100


@dataclass(frozen=True)
class _Deletion:
    marks: list[Mark]
    linked: list[Mark]
    """The rest of their groups, as they were."""
    pictures: dict[Path, bytes]


class Trash:
    def __init__(self, store: Store, review: Review) -> None:
        self._store = store
        self._review = review
        self._deletions: deque[_Deletion] = deque(maxlen=_MOST_DELETIONS)

    @property
    def can_undo(self) -> bool:
        return bool(self._deletions)

    def delete(self, ids: Collection[int]) -> None:
        state, doomed = self._store.read(), set(ids)
        queued, affected = state.queued_ids(), state.with_groups(ids)
        # Its batch may be handed over without it, so a queued mark comes back as one to send.
        marks = [
            mark.model_copy(update={"status": "draft"}) if mark.id in queued and not mark.is_closed else mark
            for mark in affected
            if mark.id in doomed
        ]
        if marks:
            pictures = {path: path.read_bytes() for path in self._store.pictures_of(marks) if path.exists()}
            self._review.delete(doomed)
            self._deletions.append(
                _Deletion(marks, [mark for mark in affected if mark.id not in doomed], pictures)
            )

    def undo(self) -> list[int]:
        """Bring back the marks of the last deletion."""
        if not self._deletions:
            raise AnnotateError("There is nothing to undo.")
        deletion = self._deletions[-1]
        for path, content in deletion.pictures.items():
            self._store.write(path, content)
        with self._store.edit() as state:
            for members in groups.by_note(deletion.marks):
                _restore(
                    state, members, [mark.id for mark in deletion.linked if mark.group == members[0].group]
                )
        self._deletions.pop()
        self._store.remove_unused_pictures(deletion.marks)
        return [mark.id for mark in deletion.marks]


def _restore(state: State, members: list[Mark], linked: list[int]) -> None:
    """Members go back into what is left of their group, and take the words that it now has."""
    left = groups.by_note(state.with_groups(linked))[:1]
    shared: dict[str, object] = {"group": groups.unused_group(state)}
    if left:
        members = left[0] + members
        shared |= {"note": members[0].note, "references": members[0].references}
    if len({mark.status for mark in members}) > 1:
        state.unbatch([mark.id for mark in members])
        shared["status"] = "draft"
    state.put(mark.model_copy(update=shared) for mark in members)
    groups.dissolve_groups_of_one(state)
