"""Puts untrusted text into Markdown so that it stays text, and stays verbatim for the agent."""

import json
import re

_ACTIVE = re.compile(r"[<`*\[\]\\~|]|&#?\w+;|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^\s*([#>=+-]|\d+[.)])|^\s", re.MULTILINE)
# Controls, which a terminal would obey, and the marks that reorder or hide text.
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]")


def code(text: str) -> str:
    line = _one_line(text)
    fence = _fence(line, shortest=1)
    pad = " " if "`" in line else ""
    return f"{fence}{pad}{line}{pad}{fence}"


def inline(text: str) -> str:
    return code(text) if _ACTIVE.search(text) else _one_line(text)


def quoted(text: str) -> str:
    return inline(json.dumps(_one_line(text), ensure_ascii=False))


def verbatim(text: str) -> str:
    """Unlike `quoted`, it leaves the backslashes of TeX single."""
    return code(text) if '"' in text else inline(f'"{text}"')


def blockquote(text: str) -> str:
    lines = [_UNSEEN.sub("", line) for line in text.splitlines()]
    if any(_ACTIVE.search(line) or _BLOCK_START.match(line) for line in lines):
        fence = _fence("\n".join(lines), shortest=3)
        lines = [fence, *lines, fence]
    return "\n".join(f"> {line}".rstrip() for line in lines)


def clipped(text: str, most_bytes: int) -> str:
    encoded = text.encode()
    return text if len(encoded) <= most_bytes else encoded[:most_bytes].decode(errors="ignore") + "…"


def _one_line(text: str) -> str:
    return _UNSEEN.sub("", " ".join(text.splitlines()))


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
