"""One document's console errors and failed requests, each in a line with no query string and no body."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

lazy from playwright.async_api import CDPSession

from annotate_mcp.review import markdown

MOST_PROBLEMS = 5
MOST_PROBLEM_BYTES = 160

_MOST_KEPT = 100
_LONGEST_READ = 2_000
_QUERY = re.compile(r"(?<=[^\s?])\?[^\s\"']+|#[^\s\"'=]*=[^\s\"']*")
_CREDENTIALS = re.compile(r"(?<=://)[^\s/]*@")
_DATA = re.compile(r"""\bdata:\w+/\S+|[{\[]\s*["{].*""")
_FORMAT = re.compile("%[sdifoOc]")


class Problems:
    def __init__(self, origin: str) -> None:
        self._origin = origin
        self._counts: Counter[str] = Counter()

    async def listen(self, session: CDPSession) -> None:
        """The browser first repeats what it has logged since the page loaded."""
        session.on("Runtime.consoleAPICalled", self._on_console)
        session.on("Runtime.exceptionThrown", self._on_exception)
        session.on("Log.entryAdded", self._on_entry)
        await session.send("Runtime.enable")
        await session.send("Log.enable")

    def take(self) -> Counter[str]:
        taken, self._counts = self._counts, Counter()
        return taken

    def _on_console(self, call: dict[str, Any]) -> None:
        if call["type"] not in ("error", "assert") or not call["args"]:
            return
        first, *rest = map(_words, call["args"])

        def fill(place: re.Match[str]) -> str:
            words = rest.pop(0) if rest else ""
            return "" if place[0] == "%c" else words

        self._add(" ".join(["console.error:", _FORMAT.sub(fill, first).strip(), *rest]))

    def _on_exception(self, event: dict[str, Any]) -> None:
        details = event["exceptionDetails"]
        self._add(f"{details['text']} {_words(details['exception']) if 'exception' in details else ''}")

    def _on_entry(self, event: dict[str, Any]) -> None:
        entry = event["entry"]
        text, url = entry["text"], entry.get("url", "")
        # The browser asks for an icon of its own accord.
        if entry["level"] != "error" or url.endswith("/favicon.ico"):
            return
        if why := re.match(r"Failed to load resource: (?:.* status of (\d+)|(.*))", text):
            text = f"request failed ({why[1] or why[2]}): {url}"
        self._add(text)

    def _add(self, text: str) -> None:
        line = text[:_LONGEST_READ].partition("\n")[0].replace(f"{self._origin}/", "/")
        line = _DATA.sub("…", _CREDENTIALS.sub("", _QUERY.sub("", line)))
        line = markdown.clipped(line.encode(errors="replace").decode().strip(), MOST_PROBLEM_BYTES)
        if line in self._counts or len(self._counts) < _MOST_KEPT:
            self._counts[line] += 1


def summary(documents: Iterable[Problems]) -> list[str]:
    """What has happened since the last summary. The earliest are kept, because they cause the later ones."""
    counts = sum((each.take() for each in documents), Counter[str]())
    lines = [line if count == 1 else f"{line} (×{count})" for line, count in counts.items()]
    left_out = len(lines) - MOST_PROBLEMS
    return lines[:MOST_PROBLEMS] + ([f"and {left_out} more"] if left_out > 0 else [])


def _words(value: dict[str, Any]) -> str:
    """An object is given by its kind alone, because it may be a response."""
    return str(value.get("description", value.get("value", value["type"])))
