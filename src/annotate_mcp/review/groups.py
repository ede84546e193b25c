"""Linked marks: one note about several places."""

import re
from collections import Counter
from collections.abc import Iterable

from annotate_mcp.review.models import Edit, Mark, State, Words


def by_note(marks: Iterable[Mark]) -> list[list[Mark]]:
    """Each group, and each mark that is in none, in the order of their first marks."""
    notes: dict[tuple[int | None, int | None], list[Mark]] = {}
    for mark in marks:
        notes.setdefault((mark.group, None if mark.group else mark.id), []).append(mark)
    return list(notes.values())


def unused_group(state: State) -> int:
    return 1 + max((mark.group or 0 for mark in state.marks), default=0)


def dissolve_groups_of_one(state: State) -> None:
    sizes = Counter(mark.group for mark in state.marks if mark.group)
    state.put(
        [mark.model_copy(update={"group": None}) for mark in state.marks if sizes.get(mark.group or 0) == 1]
    )


def merged(edit: Edit, marks: list[Mark]) -> Words:
    """The edit's words, with all that the marks say and that the editor never saw.

    That is another tab's edit, or the note of a mark that joins the group. Neither may be lost.
    """
    words, was = edit.words, edit.was
    stored = [name for mark in marks for name in mark.references]
    kept = [name for name in stored if name in words.references or name not in was.references]
    added = [name for name in words.references if name not in was.references]
    is_toggled = words.is_question != was.is_question or not marks
    return Words(
        note=_merged_text(words.note, was.note, [mark.note for mark in marks]),
        answer=_merged_text(words.answer, was.answer, [mark.answer for mark in marks]),
        references=list(dict.fromkeys(kept + added)),
        is_question=words.is_question if is_toggled else marks[0].is_question,
    )


def _merged_text(now: str, was: str, stored: list[str]) -> str:
    unseen = list(dict.fromkeys(text for text in stored if text != was.strip()))
    is_outdated = now == was and bool(stored) and all(text in unseen for text in stored)
    parts = list(dict.fromkeys(filter(None, ["" if is_outdated else now.strip(), *unseen])))
    # Of two versions, one of which carries on from the other, the longer says it all.
    whole = [part for part in parts if not any(re.match(rf"{re.escape(part)}\W", other) for other in parts)]
    return "\n".join(whole)
