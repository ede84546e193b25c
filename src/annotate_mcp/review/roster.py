"""How the processes of one project know of each other: each keeps a card in the folder while it lives."""

import os
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

import filelock
from pydantic import ValidationError

from annotate_mcp import files
from annotate_mcp.geometry import Value

AgentState = Literal["listening", "working", "asleep"]

SHELL = "shell"
"""The agent behind shell commands. Each is a process of its own, so this card outlives its writer."""


class Card(Value):
    state: AgentState = "asleep"
    until: float | None = None
    """When `state` turns to asleep, in seconds of the epoch."""
    has_window: bool = False

    def now(self) -> Card:
        is_over = self.until is not None and self.until <= time.time()
        return Card(has_window=self.has_window) if is_over else self


class Roster:
    """Nothing here fails a caller: where no card can be written, no batch can be sent either."""

    def __init__(self, folder: Path) -> None:
        self.own_id = secrets.token_hex(4)
        self._folder = folder / ".agents"
        # The system lets go of it however the process ends.
        self._sign_of_life = filelock.FileLock(self._folder / f"{self.own_id}.lock")

    @property
    def has_own_card(self) -> bool:
        return os.path.exists(self._card(self.own_id))  # noqa: PTH110 - `Path.exists` can raise.

    def post(self, agent: str, card: Card) -> bool:
        """Returns whether it could. A card never makes the marks' folder."""
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            if agent == self.own_id and not self.has_own_card:
                # A lock on a file that someone has deleted shows nothing.
                self._sign_of_life.release(force=True)
                self._sign_of_life.acquire()
            files.replace(self._card(agent), card.model_dump_json().encode(), durable=False)
            return True
        return False

    def others(self) -> dict[str, Card]:
        cards = {}
        for path in self._folder.glob("*.json"):
            with suppress(OSError, ValidationError):
                if path.stem != self.own_id and (path.stem == SHELL or self._lives(path.stem)):
                    cards[path.stem] = Card.model_validate_json(files.once_free(path.read_bytes)).now()
        return cards

    def leave(self) -> None:
        self._sign_of_life.release()
        with suppress(OSError):
            self._remove(self.own_id)

    def _lives(self, agent: str) -> bool:
        try:
            with filelock.FileLock(self._folder / f"{agent}.lock", blocking=False):
                self._card(agent).unlink(missing_ok=True)
        except filelock.Timeout:
            return True
        self._remove(agent)
        return False

    def _remove(self, agent: str) -> None:
        for suffix in (".json", ".lock"):
            self._card(agent).with_suffix(suffix).unlink(missing_ok=True)

    def _card(self, agent: str) -> Path:
        return self._folder / f"{agent}.json"
