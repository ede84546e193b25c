"""Builds everything that one process needs for a review, and ends it in order."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import anyio

from annotate_mcp.access import Access
from annotate_mcp.browser.desk import Desk
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.shots import Shots
from annotate_mcp.browser.window import ReviewWindow
from annotate_mcp.changes import Changes
from annotate_mcp.review import Briefings, Editor, Handoff, Presence, Publisher, Review, Store, Trash
from annotate_mcp.settings import Settings


@dataclass(frozen=True)
class Session(Services):
    window: ReviewWindow


@asynccontextmanager
async def open_session(settings: Settings) -> AsyncIterator[Session]:
    changes = Changes()
    store = Store(settings.marks_folder, changes)
    review = Review(store)
    presence = Presence(changes)
    briefings = Briefings(store, settings.project)
    publisher = Publisher(store, briefings, changes)
    try:
        async with anyio.create_task_group() as tasks:
            services = Services(
                tasks=tasks,
                changes=changes,
                store=store,
                review=review,
                editor=Editor(store),
                trash=Trash(store, review),
                presence=presence,
                handoff=Handoff(store, presence, changes),
                briefings=briefings,
                publisher=publisher,
                access=Access(settings.allowed_hosts, review, changes),
                shots=Shots(store, publisher, tasks),
                desk=Desk(settings.profile_folder, changes),
            )
            window = ReviewWindow(settings, services)
            tasks.start_soon(publisher.follow)
            try:
                yield Session(**vars(services), window=window)
            finally:
                with anyio.CancelScope(shield=True):
                    await window.close()
                tasks.cancel_scope.cancel()
    finally:
        publisher.publish()
