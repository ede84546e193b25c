"""The review window over the server's life: closed, open, closed by the reviewer, open again."""

from contextlib import suppress
from functools import cached_property
from importlib import import_module

import anyio
from anyio.abc import TaskStatus

from annotate_mcp import urls
from annotate_mcp.browser.discovery import Progress
from annotate_mcp.browser.services import Services
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review.models import Batch
from annotate_mcp.settings import Settings
lazy from annotate_mcp.browser.files.shelf import Shelf
lazy from annotate_mcp.browser.obtaining import review_browser
lazy from annotate_mcp.browser.pointing import leave_pin
lazy from annotate_mcp.browser.running import RunningWindow, running_window


class ReviewWindow:
    def __init__(self, settings: Settings, services: Services) -> None:
        self.running: RunningWindow | None = None
        self._settings = settings
        self._services = services
        self._opening = anyio.Lock()
        self._exited: anyio.Event | None = None

    async def open(
        self,
        address: str | None,
        width: int | None,
        height: int | None,
        progress: Progress,
        script: str | None = None,
    ) -> str:
        url = await self._url_of((address or "").strip(), (script or "").strip())
        self._services.store.require_usable()
        async with self._opening:
            if not self.running:
                if self._exited:
                    await self._exited.wait()
                await self._services.tasks.start(self._run, progress)
            assert self.running is not None
            self._services.handoff.window_opened()
            return await self.running.show(url, width, height)

    async def close(self) -> bool:
        """Returns whether it was open."""
        if not (self.running and self._exited):
            return False
        running, exited = self.running, self._exited
        await self._services.shots.finish()
        running.tabs.all_closed.set()
        await exited.wait()
        return True

    async def survey(self) -> None:
        """Bring positions and lines up to date."""
        self._services.lookups.follow_edits()
        if self.running:
            await self.running.survey()

    async def leave_pin(self, target: str, text: str) -> str:
        if self.running:
            return await leave_pin(self.running, self._services, target, text)
        self._services.presence.refresh()
        if self._services.presence.window_is_open:
            return await self._services.errands.ask(target, text)
        raise AnnotateError("A pin needs the review window. Open it first, or leave out the target.")

    async def prepare(self, batch: Batch) -> None:
        """Bring a batch's positions, shots and sources up to date before it is handed over."""
        await self.survey()
        if self.running:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._services.shots.finish, batch.marks)
                tasks.start_soon(self._services.lookups.finish, batch.marks)
        elif self._services.presence.window_is_open:
            await self._services.shots.finish_elsewhere(batch)

    @cached_property
    def _shelf(self) -> Shelf:
        return Shelf(self._settings.project, self._services)

    async def _url_of(self, address: str, script: str) -> str | None:
        """A file is read first, so that no window opens for one that cannot be shown."""
        if self._shelf.is_file(address):
            return (await self._shelf.open(address, script)).url
        if script:
            raise AnnotateError("source_script is for a file. Give the figure that it makes as url.")
        return urls.from_typed(address) if address else None

    async def _run(self, progress: Progress, task_status: TaskStatus[None]) -> None:
        self._exited = exited = anyio.Event()
        self._services.tasks.start_soon(anyio.to_thread.run_sync, self._warm_up)
        try:
            async with (
                review_browser(self._settings, progress) as context,
                running_window(
                    context, self._shelf, self._services, is_attached=bool(self._settings.cdp_url)
                ) as window,
            ):
                self.running = window
                task_status.started()
                await window.tabs.all_closed.wait()
                self.running = None
                self._services.handoff.window_closed()
        finally:
            exited.set()

    def _warm_up(self) -> None:
        """Python has nothing to do while the browser starts, so it loads what the window and a Send need."""
        # Whoever needs what failed meets the fault again, and can report it.
        with suppress(Exception):
            import_module("annotate_mcp.browser.running")
            self._services.briefings.warm_up()
