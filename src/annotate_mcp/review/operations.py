"""Finding, closing and deleting marks, and keeping their positions."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from annotate_mcp import urls
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.review import groups
from annotate_mcp.review.conversation import with_reply
from annotate_mcp.review.editor import require_length
from annotate_mcp.review.figures import FigureAnchor
from annotate_mcp.review.models import Mark, State, Status
from annotate_mcp.review.store import Store
from annotate_mcp.review.wording import name_ids

StatusFilter = Literal[Status, "open", "closed", "all"]


@dataclass(frozen=True)
class Closing:
    status: Status
    closed: list[int]
    revised: list[int]
    """Left open, because the agent has not seen how the reviewer changed them."""


class Whereabouts(NamedTuple):
    box: Box
    attached: bool
    renamed: str | None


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

    def close(
        self, ids: Collection[int], note: str, unseen: Callable[[], set[int]], *, dismissed: bool
    ) -> Closing:
        """Close marks, and with each the rest of its group, but for those that `unseen` names."""
        require_length(note)
        self.get(ids)
        status: Status = "dismissed" if dismissed else "resolved"
        closed = {"status": status, "unread": True, "accepted": False, "after": None}
        with self._store.edit() as state:
            marks = state.with_groups(ids)
            revised = [mark.id for mark in state.with_groups(unseen() & {mark.id for mark in marks})]
            state.put(
                with_reply(mark if mark.id in revised else mark.model_copy(update=closed), note)
                for mark in marks
            )
            if not any(mark.awaits_agent for mark in state.marks):
                state.status_line = None
        return Closing(status, [mark.id for mark in marks if mark.id not in revised], revised)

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
            deleted = [mark for mark in state.marks if mark.id in doomed]
            state.marks = [mark for mark in state.marks if mark.id not in doomed]
            state.unbatch(doomed)
            groups.dissolve_groups_of_one(state)
        self._store.remove_unused_pictures(deleted)

    def move(self, places: Mapping[int, Whereabouts]) -> None:
        """Record where marks now are. Nothing else of them changes."""
        self._change(
            lambda: [
                mark.model_copy(update=place._asdict())
                for mark in self.state.marks
                if (place := places.get(mark.id)) and place != (mark.box, mark.attached, mark.renamed)
            ]
        )

    def retire(self, url: str, version: str) -> None:
        """A figure has come to that version. Its sent marks leave it, and lack their after pictures."""

        def is_due(mark: Mark) -> bool:
            is_older = isinstance(mark.anchor, FigureAnchor) and mark.anchor.version != version
            is_done = mark.retired and (mark.after is None or (mark.is_closed and mark.after == "changed"))
            return mark.url == url and mark.status != "draft" and is_older and not is_done

        retired = {"retired": True, "after": None}
        self._change(lambda: [mark.model_copy(update=retired) for mark in self.state.marks if is_due(mark)])

    def _change(self, changed: Callable[[], list[Mark]]) -> None:
        """The lock is taken only if there is something to write."""
        if changed():
            with self._store.edit() as state:
                state.put(changed())


def _has_status(mark: Mark, status: StatusFilter) -> bool:
    return status in ("all", mark.status, "closed" if mark.is_closed else "open")
