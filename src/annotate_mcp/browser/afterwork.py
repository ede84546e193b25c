"""Work on a mark that goes on after it is saved."""

from collections.abc import Awaitable, Callable, Iterable

import anyio
from anyio.abc import TaskGroup


class Afterwork:
    def __init__(self, tasks: TaskGroup, patience_seconds: float) -> None:
        self._tasks = tasks
        self._patience_seconds = patience_seconds
        self._unfinished: dict[int, anyio.Event] = {}

    def start(self, mark_id: int, work: Callable[[], Awaitable[None]]) -> None:
        self._unfinished[mark_id] = finished = anyio.Event()
        self._tasks.start_soon(self._run, mark_id, work, finished)

    async def finish(self, ids: Iterable[int] | None = None) -> None:
        """Wait for the work on those marks, or on all, until patience runs out."""
        with anyio.move_on_after(self._patience_seconds):
            for mark_id in list(self._unfinished if ids is None else ids):
                if finished := self._unfinished.get(mark_id):
                    await finished.wait()

    async def _run(self, mark_id: int, work: Callable[[], Awaitable[None]], finished: anyio.Event) -> None:
        try:
            await work()
        finally:
            finished.set()
            # A mark that was dragged meanwhile has newer work.
            if self._unfinished.get(mark_id) is finished:
                del self._unfinished[mark_id]
