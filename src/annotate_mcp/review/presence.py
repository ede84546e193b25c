"""Whether an agent is there to take a batch, in this process or another."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from annotate_mcp.changes import Changes
from annotate_mcp.review.roster import SHELL, AgentState, Card, Roster

_SECONDS_IN_STATE: dict[AgentState, float] = {
    "listening": 30,  # Bridges the gap between two short parks.
    "working": 600,  # An agent edits and tests for minutes without calling us.
}


class Presence:
    def __init__(self, roster: Roster, changes: Changes, *, is_shell: bool) -> None:
        self.agent = SHELL if is_shell else roster.own_id
        """Whom this process acts for."""
        self._roster = roster
        self._changes = changes
        self._parked = 0
        self._has_window = False
        self._lingering = Card()
        self._posted = Card()
        self._cards: dict[str, Card] = {}

    @property
    def state(self) -> AgentState:
        cards = self._cards.values()
        states = {card.state for card in cards}
        is_parked = any(card.state == "listening" and card.until is None for card in cards)
        if "working" in states and not is_parked:
            return "working"
        return "listening" if "listening" in states else "asleep"

    @property
    def window_is_open(self) -> bool:
        return any(card.has_window for card in self._cards.values())

    def is_there(self, agent: str | None) -> bool:
        """Whether a batch should stay with the agent that took it."""
        return self.is_working(agent) if agent == SHELL else agent in self._cards

    def is_another(self, agent: str | None) -> bool:
        return agent != self.agent and self.is_there(agent)

    def is_away(self, agent: str) -> bool:
        """It has gone, or has long been silent."""
        return self._cards.get(agent, Card()).state == "asleep"

    def is_working(self, agent: str | None) -> bool:
        return agent in self._cards and self._cards[agent].state == "working"

    @contextmanager
    def parked(self) -> Iterator[None]:
        self._parked += 1
        self._become("listening")
        try:
            yield
        finally:
            self._parked -= 1
            # Of two shells, the one that got nothing must not say that the other has stopped working.
            if self._lingering.state != "working" and not self.is_working(self.agent):
                self._become("listening")
            self.refresh()

    @contextmanager
    def restored_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._become("listening")
            raise

    def took_batch(self) -> None:
        self._become("working")

    def called(self, *, has_work: bool) -> None:
        """A working agent is still at it, or with nothing left is about to park again."""
        self.refresh()
        if self.is_working(self.agent):
            self._become("working" if has_work else "listening")

    def show_window(self, *, is_open: bool) -> None:
        self._has_window = is_open
        self.refresh()

    def refresh(self) -> None:
        """Tell the other processes how this one stands, and read how they do."""
        lingering = Card() if self.agent == SHELL else self._lingering.now()
        own = Card(state="listening") if self._parked else lingering
        own = own.model_copy(update={"has_window": self._has_window})
        is_posted = own == self._posted and (own == Card() or self._roster.has_own_card)
        if not is_posted and self._roster.post(self._roster.own_id, own):
            self._posted = own
        cards = {**self._roster.others(), self._roster.own_id: own}
        if cards != self._cards:
            self._cards = cards
            self._changes.announce()

    def _become(self, state: AgentState) -> None:
        self._lingering = Card(state=state, until=time.time() + _SECONDS_IN_STATE[state])
        # Of two shells, the one that goes on waiting must not say that the other has stopped working.
        if self.agent == SHELL and not (self._parked and state == "listening"):
            self._roster.post(SHELL, self._lingering)
        self.refresh()
