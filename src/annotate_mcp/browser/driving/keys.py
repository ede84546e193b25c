"""Spells keys as Playwright wants them, from any case and from their usual short names."""

import re
from string import ascii_uppercase, digits

_MODIFIERS = ("Alt", "Control", "Meta", "Shift")
_WAYS = ("Up", "Down", "Left", "Right")
_NAMES = (
    *(f"{modifier}{side}" for modifier in _MODIFIERS for side in ("", "Left", "Right")),
    *("ControlOrMeta", "AltGraph", "CapsLock", "NumLock", "ScrollLock"),
    *("ContextMenu", "PrintScreen", "Pause"),
    *("Enter", "Escape", "Tab", "Space", "Backspace", "Delete", "Insert"),
    *("Home", "End", "PageUp", "PageDown"),
    *("Backquote", "Minus", "Equal", "Backslash", "BracketLeft", "BracketRight"),
    *("Semicolon", "Quote", "Comma", "Period", "Slash"),
    *("AudioVolumeMute", "AudioVolumeDown", "AudioVolumeUp"),
    *("MediaTrackNext", "MediaTrackPrevious", "MediaPlayPause"),
    *(f"Arrow{way}" for way in _WAYS),
    *(f"F{number}" for number in range(1, 13)),
    *(f"Key{letter}" for letter in ascii_uppercase),
    *(f"Digit{digit}" for digit in digits),
    *(f"Numpad{key}" for key in (*digits, "Add", "Subtract", "Multiply", "Divide", "Decimal", "Enter")),
)
_SPELLINGS = {
    **{name.lower(): name for name in _NAMES},
    **{way.lower(): f"Arrow{way}" for way in _WAYS},
    "ctrl": "Control",
    "cmd": "Meta",
    "command": "Meta",
    "win": "Meta",
    "option": "Alt",
    "esc": "Escape",
    "return": "Enter",
    "del": "Delete",
    "pgup": "PageUp",
    "pgdn": "PageDown",
}


def chord_of(keys: str) -> str:
    """A single character keeps its case, which says whether it is a capital."""
    return re.sub(r"\w{2,}", lambda name: _SPELLINGS.get(name[0].lower(), name[0]), keys)
