"""What all of the reviewer's tabs share, besides the marks."""

import logging
from pathlib import Path

from pydantic import ValidationError

from annotate_mcp.browser.protocol import Arrival, Preferences
from annotate_mcp.changes import Changes

logger = logging.getLogger(__name__)


class Desk:
    def __init__(self, profile: Path, changes: Changes) -> None:
        self.arrivals: dict[str, Arrival] = {}
        """By route: what to show in the next tab that comes there."""
        self._path = profile / "annotate-preferences.json"
        self._changes = changes
        self._preferences: Preferences | None = None

    @property
    def preferences(self) -> Preferences:
        if not self._preferences:
            try:
                self._preferences = Preferences.model_validate_json(self._path.read_bytes())
            except (OSError, ValidationError):
                self._preferences = Preferences()
        return self._preferences

    def prefer(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self._changes.announce()
        try:
            self._path.write_text(preferences.model_dump_json())
        except OSError as error:
            logger.warning("The toolbar's place will not be remembered. %s", error)
