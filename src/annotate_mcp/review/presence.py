"""Whether an agent is there to take a batch."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import anyio

from annotate_mcp.changes import Changes

AgentState = Literal["listening", "working", "asleep"]

_SECONDS_IN_STATE: dict[AgentState, float] = {
    "listening": 30,  # Bridges the gap between two short parks.
    "working": 600,  # An agent edits and tests for minutes without calling us.
}


class Presence:
    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._parked = 0
        self._last: AgentState = "asleep"
        self._until = -math.inf

    @property
    def state(self) -> AgentState:
        if self._parked:
            return "listening"
        return self._last if anyio.current_time() < self._until else "asleep"

    @property
    def deadline(self) -> float:
        """When `state` will change by itself, on anyio's clock."""
        return math.inf if self._parked or self.state == "asleep" else self._until

    @contextmanager
    def parked(self) -> Iterator[None]:
        self._parked += 1
        self._changes.announce()
        try:
            yield
        finally:
            self._parked -= 1
            self._become("listening")

    def took_batch(self) -> None:
        self._become("working")

    def called(self, *, has_work: bool) -> None:
        """A working agent is still at it, or with nothing left is about to park again."""
        if self.state == "working":
            self._become("working" if has_work else "listening")

    def _become(self, state: AgentState) -> None:
        self._last = state
        self._until = anyio.current_time() + _SECONDS_IN_STATE[state]
        self._changes.announce()
