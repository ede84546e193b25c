"""How a page has come to differ from its spec."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from annotate_mcp.screens.snapshot import INTERACTIVE, Key, Node, Snapshot
from annotate_mcp.screens.spec import Screen

Severity = Literal["error", "warning", "info"]

SEVERITIES: dict[str, Severity] = {
    "removed": "error",
    "duplicated": "error",
    "added": "warning",
    "renamed": "warning",
    "role-changed": "warning",
    "attribute-drift": "info",
}
# "Sign in" and "Log in" are 0.62 alike, and "Delete" and "Select" 0.67, so a shared word counts.
_ALIKE = 0.5
_SPELT_ALIKE = 0.8


@dataclass(frozen=True)
class Finding:
    kind: str
    screen: Screen
    message: str
    match: Key | None = None
    suggestion: Key | None = None
    is_guess: bool = False
    """Names alone cannot tell "Sign in" to "Log in" from "Sign in" to "Sign out"."""

    @property
    def severity(self) -> Severity:
        return SEVERITIES[self.kind]


def detect(screen: Screen, live: Snapshot, stored: Snapshot) -> Iterator[Finding]:
    """`stored` is the page as it last was, and may be empty."""
    found = {overlay.key: live.find(overlay.key) for overlay in screen.overlays}
    claimed = {node for nodes in found.values() for node in nodes}
    unclaimed = [node for node in live.nodes if node not in claimed]
    successors = _successors([key for key, nodes in found.items() if not nodes], unclaimed, live, stored)
    for key, nodes in found.items():
        if len(nodes) > 1:
            yield duplicated(screen, key, live, stored)
        elif key in successors:
            node, new = successors[key]
            claimed.add(node)
            kind = "renamed" if new.role == key.role else "role-changed"
            is_guess = not _begin_alike(key.name, new.name)
            yield Finding(kind, screen, f"{key} seems to have become {new}.", key, new, is_guess)
        elif not nodes:
            yield Finding("removed", screen, f"{key} is no longer on the page.", key)
    for node in live.controls():
        if node not in claimed and (new_key := live.key_for(node)):
            yield Finding("added", screen, f"{new_key} has no overlay.", suggestion=new_key)


def duplicated(screen: Screen, key: Key, live: Snapshot, stored: Snapshot) -> Finding:
    """Suggests the one that stands where the spec's own did, or else the first that a key can single out."""
    was_under = {(each.role, each.name) for node in stored.find(key) for each in node.ancestors}
    nodes = sorted(
        live.find(key),
        key=lambda node: (
            sum((each.role, each.name) not in was_under for each in node.ancestors) if was_under else 0
        ),
    )
    narrower = next(filter(None, map(live.key_for, nodes)), None) if len(nodes) > 1 else None
    advice = f"Check that {narrower} is meant." if narrower else "Name them, or what they are in, apart."
    return Finding("duplicated", screen, f"Several elements are {key}. {advice}", key, narrower)


def _as_it_stands(node: Node) -> Key:
    named = next((each for each in node.ancestors if each.name), None)
    return Key(role=node.role, name=node.name, under=Key(role=named.role, name=named.name) if named else None)


def _begin_alike(one: str, other: str) -> bool:
    """As "Export" and "Export all…" do."""
    words = (re.findall(r"\w+", name.casefold()) for name in (one, other))
    return all(old == new for old, new in zip(*words, strict=False))


def _successors(
    missing: list[Key], nodes: list[Node], live: Snapshot, stored: Snapshot
) -> dict[Key, tuple[Node, Key]]:
    """The likest pairs first, each element once."""
    # What was there beside an element is not what that element has become.
    newcomers = [node for node in nodes if not stored.find(_as_it_stands(node))]
    pairs = [
        (score, key, node)
        for key in missing
        for node in (newcomers if stored.find(key) else nodes)
        if (score := _likeness(key, node, live))
    ]
    chosen: dict[Key, tuple[Node, Key]] = {}
    taken: set[Node] = set()
    for _, key, node in sorted(pairs, key=lambda pair: -pair[0]):
        if key not in chosen and node not in taken and (new := live.key_for(node)):
            chosen[key] = node, new
            taken.add(node)
    return chosen


def _likeness(key: Key, node: Node, live: Snapshot) -> float:
    if key.under and not any(each.answers_to(key.under) for each in node.ancestors):
        # It is the same element only if what it was under is the thing that has been renamed.
        is_itself = (node.role, node.name) == (key.role, key.name) and not live.find(key.under)
        return max((_likeness(key.under, each, live) for each in node.ancestors if is_itself), default=0)
    if node.role != key.role:
        # A heading often has the name of a button, and is not what that button has become.
        return float(node.name == key.name != "" and (node.role in INTERACTIVE) == (key.role in INTERACTIVE))
    old, new = key.name.casefold(), node.name.casefold()
    ratio = SequenceMatcher(None, old[:200], new[:200]).ratio()
    if old and new and (f" {old} " in f" {new} " or f" {new} " in f" {old} "):
        return max(ratio, _ALIKE)
    shares_a_word = not old.isascii() or not set(old.split()).isdisjoint(new.split())
    return ratio if ratio >= (_ALIKE if shares_a_word else _SPELT_ALIKE) else 0
