"""What the agent says to the reviewer, and what the reviewer makes of it without words."""

from collections.abc import Collection
from typing import Literal

from annotate_mcp.errors import AnnotateError
from annotate_mcp.review.editor import Editor, require_length, require_room
from annotate_mcp.review.models import MAX_REPLIES, MAX_STATUS_LENGTH, Mark, Placement, Reply
from annotate_mcp.review.store import Store


class Conversation:
    def __init__(self, store: Store, editor: Editor) -> None:
        self._store = store
        self._editor = editor

    def reply(self, mark_id: int, text: str) -> None:
        require_words(text)
        with self._store.edit() as state:
            marks = state.with_groups([mark_id])
            if any(sum(each.author == "agent" for each in mark.replies) >= MAX_REPLIES for mark in marks):
                raise AnnotateError(f"Mark {mark_id} holds {MAX_REPLIES} of your replies. Resolve it.")
            state.put(with_reply(mark, text) for mark in marks)

    def pin(self, placement: Placement, url: str, text: str) -> Mark:
        require_words(text)
        with self._store.edit() as state:
            require_room(state, 1)
            blank = self._editor.new_mark(state, placement, url)
            mark = with_reply(blank.model_copy(update={"author": "agent", "status": "sent"}), text)
            state.put([mark])
        return mark

    def set_status(self, line: str) -> None:
        """An empty one takes the last away."""
        if len(line) > MAX_STATUS_LENGTH:
            raise AnnotateError(
                f"A status line holds at most {MAX_STATUS_LENGTH:,} characters. Reply on a mark instead."
            )
        with self._store.edit() as state:
            state.status_line = line.strip() or None

    def read(self, ids: Collection[int]) -> None:
        with self._store.edit() as state:
            state.put(mark.model_copy(update={"unread": False}) for mark in state.with_groups(ids))

    def accept(self, mark_id: int) -> None:
        """This closes an answered question too. What the reviewer has yet to send stays as it is."""
        with self._store.edit() as state:
            for mark in state.with_groups([mark_id]):
                if mark.status != "draft":
                    status = mark.status if mark.is_closed else "resolved"
                    state.put([mark.model_copy(update={"status": status, "accepted": True, "unread": False})])

    def keep_after(self, mark: Mark, png: bytes, after: Literal["changed", "unchanged"]) -> None:
        """Unless the mark was reopened or deleted while its picture was taken."""
        with self._store.edit() as state:
            for now in state.with_groups([mark.id]):
                if (now.id, now.status, now.anchor) == (mark.id, mark.status, mark.anchor):
                    self._store.write(self._store.after_shot(mark.id), png)
                    state.put([now.model_copy(update={"after": after})])


def with_reply(mark: Mark, text: str) -> Mark:
    if not text.strip():
        return mark
    replies = [*mark.replies, Reply(author="agent", text=text.strip())]
    return mark.model_copy(update={"replies": replies, "answered": True, "unread": True, "accepted": False})


def require_words(text: str) -> None:
    require_length(text)
    if not text.strip():
        raise AnnotateError("The reply is empty. Give the text that the reviewer should read.")
