"""Progress notifications, which also keep a client from giving up on a long call."""

import itertools
from collections.abc import Awaitable, Callable
from typing import Any

import anyio
from mcp.server.mcpserver import Context

from annotate_mcp.clients import PROGRESS_SECONDS
from annotate_mcp.errors import AnnotateError


class Reporter:
    def __init__(self, context: Context[None, Any]) -> None:
        self._context = context
        self._steps = itertools.count(1)

    @property
    def is_heard(self) -> bool:
        return "progress_token" in (self._context.request_context.meta or {})

    async def say(self, message: str) -> None:
        await self._context.report_progress(next(self._steps), message=message)

    async def during[T](self, work: Callable[[], Awaitable[T]], message: str) -> T:
        async def repeat() -> None:
            while True:
                await self.say(message)
                await anyio.sleep(PROGRESS_SECONDS)

        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(repeat)
                result = await work()
                tasks.cancel_scope.cancel()
        except* AnnotateError as failures:
            raise failures.exceptions[0] from None
        return result
