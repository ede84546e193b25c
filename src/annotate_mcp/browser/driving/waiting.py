"""Waits for a page to come round."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

import anyio
from playwright.async_api import Error

from annotate_mcp.browser.driving.probe import Unanswered
from annotate_mcp.errors import AnnotateError

_FIRST_PAUSE_SECONDS = 0.005
_LONGEST_PAUSE_SECONDS = 0.1
_INTERRUPTED = re.compile("context was destroyed|detached|navigati|has been closed|Cannot find context")


class NotYet(AnnotateError):  # noqa: N818
    """What is wrong now, which time may mend."""


@dataclass(frozen=True)
class Patience:
    """How long one action or check may wait in all."""

    deadline: float

    @classmethod
    def of(cls, seconds: float) -> Patience:
        return cls(anyio.current_time() + seconds)

    @property
    def is_spent(self) -> bool:
        return anyio.current_time() >= self.deadline

    @property
    def milliseconds(self) -> float:
        """For Playwright, which needs a moment even where nothing is to be waited for."""
        return max(1, self.deadline - anyio.current_time()) * 1000

    async def until[Result](self, attempt: Callable[[], Awaitable[Result]]) -> Result:
        """Repeats an attempt while it raises `NotYet`, or a navigation cuts it short."""
        pause = _FIRST_PAUSE_SECONDS
        while True:
            try:
                return await attempt()
            except (NotYet, Unanswered, Error) as error:
                is_final = isinstance(error, Error) and (was_closed(error) or not was_interrupted(error))
                if is_final or self.is_spent:
                    raise
            await anyio.sleep(pause := min(2 * pause, _LONGEST_PAUSE_SECONDS))


async def holds_within(seconds: float, condition: Callable[[], bool]) -> bool:
    async def check() -> None:
        if not condition():
            raise NotYet

    with suppress(NotYet):
        await Patience.of(seconds).until(check)
    return condition()


def was_closed(error: Error) -> bool:
    return "has been closed" in error.message.partition("\n")[0]


def was_interrupted(error: Error) -> bool:
    return bool(_INTERRUPTED.search(error.message.partition("\n")[0]))


def reason_for(error: Error) -> str:
    """Without the log that follows it, which repeats what was typed."""
    return re.sub(r"^(\w+\.\w+: |\w*Error: )+", "", error.message.partition("\n")[0])[:200].rstrip(".")
