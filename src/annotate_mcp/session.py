"""Builds everything that one process needs for a review, and ends it in order."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import anyio

from annotate_mcp import heap
from annotate_mcp.access import Access, FileAccess
from annotate_mcp.browser.desk import Desk
from annotate_mcp.browser.driving.browser import AgentBrowser
from annotate_mcp.browser.lookups import Lookups
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.shots import Shots
from annotate_mcp.browser.window import ReviewWindow
from annotate_mcp.changes import Changes
from annotate_mcp.errors import AnnotateError
from annotate_mcp.metrics import Metrics
from annotate_mcp.review import (
    Briefings,
    Conversation,
    Editor,
    Errands,
    Handoff,
    NoBatch,
    Offer,
    Presence,
    Publisher,
    Review,
    Roster,
    Store,
    Trash,
)
from annotate_mcp.review.conversation import require_words
from annotate_mcp.review.operations import Closing
from annotate_mcp.settings import Settings
from annotate_mcp.studio import Studio

# Looking costs less than a watcher's thread, and works before the folder exists and on shared drives.
_LOOK_SECONDS = 0.15


@dataclass(frozen=True)
class Session(Services):
    """Has what an agent does in more than one step, whether by a tool or from a shell."""

    studio: Studio
    window: ReviewWindow
    browser: AgentBrowser
    metrics: Metrics

    async def wait(self, seconds: float, ack: int | None = None) -> Offer | NoBatch:
        if ack:
            self.handoff.acknowledge(ack)
        return await self.handoff.wait(seconds, self.window.prepare)

    def resolve(self, ids: Collection[int], note: str, *, dismiss: bool) -> Closing:
        closing = self.review.close(ids, note, self.handoff.unseen_ids, dismissed=dismiss)
        self.handoff.acknowledge_marks(ids)
        return closing

    async def reply(self, text: str, mark_id: int | None, target: str | None) -> str:
        """Returns what to tell the agent."""
        if mark_id is not None and target:
            raise AnnotateError("Give a mark to reply on, or a target for a new pin, and not both.")
        if target:
            require_words(text)
            return f"{await self.window.leave_pin(target, text)} A wait returns any answer."
        if mark_id is None:
            self.conversation.set_status(text)
            return "The status line is set." if text.strip() else "The status line is cleared."
        self.review.get([mark_id])
        self.conversation.reply(mark_id, text)
        self.handoff.acknowledge_marks([mark_id])
        return f"Replied on mark {mark_id}. A wait returns any answer."

    def end_call(self) -> str | None:
        """Count the agent as there, and bring the files up to date. Returns news that it must be given."""
        with suppress(AnnotateError):
            self.presence.called(has_work=any(mark.awaits_agent for mark in self.review.state.marks))
        notice = self.store.take_notice()
        self.publisher.publish()
        return notice


@asynccontextmanager
async def open_session(settings: Settings, *, is_shell: bool = False) -> AsyncIterator[Session]:
    changes = Changes()
    store = Store(settings.marks_folder, changes)
    review = Review(store)
    editor = Editor(store)
    roster = Roster(settings.marks_folder)
    presence = Presence(roster, changes, is_shell=is_shell)
    briefings = Briefings(store, presence, settings.project)
    publisher = Publisher(store, briefings, changes)
    access = Access(settings.allowed_hosts, review, changes)
    try:
        async with anyio.create_task_group() as tasks:
            services = Services(
                tasks=tasks,
                changes=changes,
                store=store,
                review=review,
                editor=editor,
                trash=Trash(store, review, editor),
                conversation=Conversation(store, editor),
                errands=Errands(settings.marks_folder),
                presence=presence,
                handoff=Handoff(store, presence, changes, briefings.fitting),
                briefings=briefings,
                publisher=publisher,
                access=access,
                files=FileAccess(settings),
                shots=Shots(store, publisher, tasks),
                lookups=Lookups(settings, store, access, tasks),
                desk=Desk(settings.profile_folder, changes),
            )
            window = ReviewWindow(settings, services)
            tasks.start_soon(heap.keep_small)
            tasks.start_soon(publisher.follow)
            tasks.start_soon(_follow_other_processes, store, presence)
            tasks.start_soon(_run_errands, services.errands, window)
            try:
                yield Session(
                    **vars(services),
                    studio=Studio(access, services.files),
                    window=window,
                    browser=AgentBrowser(settings, services, window),
                    metrics=Metrics(),
                )
            finally:
                with anyio.CancelScope(shield=True):
                    await window.close()
                tasks.cancel_scope.cancel()
    finally:
        publisher.publish()
        roster.leave()


async def _follow_other_processes(store: Store, presence: Presence) -> None:
    """Both announce what has changed. Whoever then reads the store hears of any fault in it."""
    while True:
        await anyio.sleep(_LOOK_SECONDS)
        presence.refresh()
        with suppress(AnnotateError):
            store.read()


async def _run_errands(errands: Errands, window: ReviewWindow) -> None:
    while True:
        await anyio.sleep(_LOOK_SECONDS)
        if window.running:
            await errands.run(window.leave_pin)
