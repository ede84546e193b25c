"""Matches an address against the agent's pattern, in bounded time."""

import fnmatch
import json
import re
import sys

import anyio

from annotate_mcp.errors import AnnotateError

_SEARCH_SECONDS = 1
# A search cannot be interrupted, and holds every thread. So it has a process, which ends itself in time.
_SEARCH = f"""
import faulthandler, json, re, sys
faulthandler.dump_traceback_later({_SEARCH_SECONDS}, exit=True)
print(int(bool(re.search(*json.load(sys.stdin)))))
"""


class AddressPattern:
    """A part of an address, in which `*` stands for anything, or a regular expression."""

    def __init__(self, wanted: str, *, regex: bool) -> None:
        self._wanted = wanted
        self._is_regex = regex
        self._verdicts: dict[str, bool] = {}
        try:
            re.compile(wanted if regex else "")
        except (re.PatternError, OverflowError, RecursionError, ValueError) as error:
            raise AnnotateError(
                f"{wanted[:200]!r} is not a regular expression: {error}. Correct it."
            ) from None

    async def matches(self, url: str) -> bool:
        if not self._is_regex:
            return fnmatch.fnmatchcase(url, "*{}*".format(re.sub(r"[?\[]", r"[\g<0>]", self._wanted)))
        if url not in self._verdicts:
            self._verdicts[url] = await self._search(url)
        return self._verdicts[url]

    async def _search(self, url: str) -> bool:
        question = json.dumps([self._wanted, url]).encode()
        search = await anyio.run_process(
            [sys.executable, "-I", "-S", "-c", _SEARCH], input=question, check=False
        )
        if search.returncode:
            raise AnnotateError(
                f"{self._wanted[:200]!r} took over {_SEARCH_SECONDS} s to match. "
                "Simplify it: a repeat within a repeat, as in (a+)+, is the usual cause."
            )
        return bool(int(search.stdout))
