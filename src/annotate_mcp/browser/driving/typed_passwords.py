"""Keeps the passwords that the agent has typed out of the addresses and fields that it is shown."""

import re
from urllib.parse import unquote_plus

MASK = "•••"


class TypedPasswords:
    def __init__(self) -> None:
        self._typed: set[str] = set()

    def add(self, password: str) -> None:
        self._typed.add(password)

    def among(self, values: list[str]) -> list[str]:
        return [value for value in values if value in self._typed]

    def hidden_in(self, url: str) -> str:
        """A form that names no method puts its fields in the address."""
        return re.sub(
            r"(?<==)[^&#]+", lambda value: MASK if unquote_plus(value[0]) in self._typed else value[0], url
        )
