"""What a spec keeps of its page: the snapshot, and its elements' attributes."""

import itertools
import re
from collections.abc import Iterable, Mapping

from annotate_mcp.screens.snapshot import Key

type Attributes = Mapping[Key, Mapping[str, str]]

ATTRIBUTES = (
    "id", "name", "type", "href", "placeholder", "value", "required", "disabled", "readonly", "checked",
    "maxlength", "minlength", "pattern", "min", "max", "step", "data-testid", "data-test-id",
)  # fmt: skip
_NAMING = ("id", "href", "data-testid", "data-test-id")


def snapshot_to_store(text: str) -> str:
    """Refs are counted afresh, and focus is left out, so that the same page gives the same text."""
    numbers = itertools.count(1)
    return re.sub(r"\[ref=\w+\]", lambda _: f"[ref=e{next(numbers)}]", text.replace(" [active]", ""))


def attributes_to_store(of_screens: Iterable[Attributes]) -> str:
    return "\n".join(
        section
        for attributes in of_screens
        for key in attributes
        if (section := _section(key, attributes[key]))
    )


def changed_attributes(stored: str, live: Attributes) -> list[Key]:
    return [key for key in live if _section(key, live[key]) not in (_sections_of(key, stored) or [""])]


def is_same_element(stored: str, old: Key, attributes: Mapping[str, str]) -> bool:
    """By an attribute that names it, whatever it now reads."""
    lines = {line for section in _sections_of(old, stored) for line in section.split("\n")}
    return any(
        f"  {name}: {attributes[name]}" in lines for name in _NAMING if attributes.get(name, "").strip("#")
    )


def _sections_of(key: Key, stored: str) -> list[str]:
    lines = "\n".join(line.rstrip() for line in stored.replace("*\\/", "*/").splitlines() if line.strip())
    return [section for section in re.split(r"\n(?=\S)", lines) if section.startswith(_heading(key))]


def _heading(key: Key) -> str:
    return f'{key.role} "{key.name}":'


def _section(key: Key, attributes: Mapping[str, str]) -> str:
    lines = [f"  {name}: {' '.join(value.splitlines())}".rstrip() for name, value in attributes.items()]
    return "\n".join([_heading(key), *lines]) if lines else ""
