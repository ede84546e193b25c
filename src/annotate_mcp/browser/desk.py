"""What all of the reviewer's tabs share, besides the marks."""

import logging
from pathlib import Path

from pydantic import ValidationError

from annotate_mcp import urls
from annotate_mcp.changes import Changes
from annotate_mcp.review.models import Mark
lazy from annotate_mcp.browser.protocol import Arrival, Preferences

logger = logging.getLogger(__name__)


class Desk:
    def __init__(self, profile: Path, changes: Changes) -> None:
        self._arrivals: dict[str, tuple[Mark, str | None]] = {}
        self._path = profile / "annotate-preferences.json"
        self._changes = changes
        self._preferences: Preferences | None = None

    @property
    def preferences(self) -> Preferences:
        if not self._preferences:
            try:
                self._preferences = Preferences.model_validate_json(self._path.read_bytes())
            except OSError, ValidationError:
                self._preferences = Preferences()
        return self._preferences

    def expect(self, mark: Mark, note: str | None) -> None:
        """Show a mark in the next tab that comes to its page: with `note`, in its note box."""
        self._arrivals[urls.route(mark.url)] = mark, note

    def arrival(self, route: str, marks: list[Mark]) -> Arrival | None:
        """None too if the reviewer has gone on with that mark elsewhere."""
        was, note = self._arrivals.pop(route, (None, None))
        if was and any((mark.id, mark.note, mark.status) == (was.id, was.note, was.status) for mark in marks):
            return Arrival(id=was.id, note=note)
        return None

    def prefer(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self._changes.announce()
        try:
            self._path.write_text(preferences.model_dump_json())
        except OSError as error:
            logger.warning("The toolbar's place will not be remembered. %s", error)
