"""The ways to name an element."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

lazy from playwright.async_api import Frame, Locator

from annotate_mcp.errors import AnnotateError

_ELEMENT_ID = re.compile(r"e(\d{1,9})")
_SNAPSHOT_REF = re.compile(r"f\d+e\d+")
# These would lead into frames that the agent may not read.
_ENTERS_FRAMES = re.compile(r"internal:control|aria-ref")

type Search = Callable[[Frame], Locator]


@dataclass(frozen=True)
class Query:
    """Matches whatever fits it at the time, in any frame."""

    words: str
    matches_in: Search

    def __str__(self) -> str:
        return repr(self.words[:200])


@dataclass(frozen=True)
class ElementId:
    number: int

    def __str__(self) -> str:
        return f"e{self.number}"


@dataclass(frozen=True)
class SnapshotRef:
    ref: str

    def __str__(self) -> str:
        return self.ref


type Target = Query | ElementId | SnapshotRef


def named(typed: str) -> Target:
    """A Playwright selector, an id from a listing, or a ref from an ARIA snapshot."""
    typed = typed.strip()
    if element_id := _ELEMENT_ID.fullmatch(typed):
        return ElementId(int(element_id[1]))
    if _SNAPSHOT_REF.fullmatch(typed):
        return SnapshotRef(typed)
    if _ENTERS_FRAMES.search(typed):
        raise AnnotateError("Give the selector within the frame, or the ref alone. Frames are searched too.")
    return Query(typed, lambda frame: frame.locator(typed))


def optional(typed: str | None) -> Target | None:
    return named(typed) if typed and typed.strip() else None


def by_role(role: str, name: str | None, *, exact: bool) -> Query:
    return Query(
        f"{role} {name or ''}".strip(),
        lambda frame: frame.get_by_role(cast(Any, role), name=name, exact=exact),
    )


def by_label(label: str, *, exact: bool) -> Query:
    return Query(label, lambda frame: frame.get_by_label(label, exact=exact))


def by_text(text: str, *, exact: bool, case_sensitive: bool) -> Query:
    words = r"\s+".join(map(re.escape, text.split()))
    pattern = re.compile(rf"^\s*{words}\s*$" if exact else words, 0 if case_sensitive else re.IGNORECASE)
    return Query(text, lambda frame: frame.get_by_text(pattern))
