"""The server's end of one document's panel."""

import itertools
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import anyio

from annotate_mcp import urls
from annotate_mcp.browser import protocol
from annotate_mcp.browser.afters import Afters
from annotate_mcp.browser.commands import carry_out
from annotate_mcp.browser.drafts import Drafts
from annotate_mcp.browser.feed import Feed
from annotate_mcp.browser.protocol import Look, Outcome, Sighting, Situation, Update
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.tab import Tab
from annotate_mcp.browser.tabs import Tabs


@dataclass
class _OpenLook:
    sighting: Sighting | None = None
    reported: anyio.Event = field(default_factory=anyio.Event)
    finished: anyio.Event = field(default_factory=anyio.Event)


class Panel:
    def __init__(self, tab: Tab, tabs: Tabs, drafts: Drafts, services: Services) -> None:
        self.tab = tab
        self.is_showing = False
        """Whether it has taken its first update, and so shows the marks."""
        self._tabs = tabs
        self._drafts = drafts
        self._services = services
        self._feed = Feed()
        self._afters = Afters(tab, self.looking, services)
        self._situation: Situation | None = None
        self._newest_pull: object = None
        self._tickets = itertools.count()
        self._untold_looks: list[Look] = []
        self._open_looks: dict[int, _OpenLook] = {}

    async def handle(self, command: protocol.PanelCommand) -> Outcome:
        match command:
            case protocol.Pull():
                return Outcome(update=await self._next_update())
            case protocol.Keep():
                self._drafts.keep(command.draft, command.edit)
            case protocol.Pose():
                await self.tab.poser.hold(command)
            case protocol.Attend():
                self._tabs.attend(self.tab)
            case protocol.Visit():
                await self._visit(command.id)
            case protocol.InView():
                self._services.tasks.start_soon(self._afters.take)
            case protocol.Report():
                if look := self._open_looks.get(command.ticket):
                    look.sighting = command.sighting
                    look.reported.set()
                    await look.finished.wait()
            case _:
                outcome = await carry_out(command, self.tab, self._drafts, self._services)
                # With the news, so that a panel is up to date by the time it hears that a command is done.
                return outcome.model_copy(update={"update": self._news() if self._newest_pull else None})
        return Outcome()

    @asynccontextmanager
    async def looking(
        self, seconds: float, *, veiled: bool, reveal: int | None = None, target: list[str] | None = None
    ) -> AsyncIterator[Sighting | None]:
        """Where the marks are, or None if the page does not say in time. A veil lasts for the block."""
        ticket = next(self._tickets)
        self._open_looks[ticket] = look = _OpenLook()
        self._untold_looks.append(Look(ticket=ticket, veiled=veiled, reveal=reveal, target=target))
        self._services.changes.announce()
        try:
            with anyio.move_on_after(seconds):
                await look.reported.wait()
            yield look.sighting
        finally:
            self._open_looks.pop(ticket).finished.set()

    def close(self) -> None:
        self._newest_pull = None
        for look in self._open_looks.values():
            look.reported.set()
        self._drafts.rescue()
        self._services.lookups.leave(self.tab)
        self._services.tasks.start_soon(self.tab.poser.release)
        self._services.changes.announce()

    async def _visit(self, mark_id: int) -> None:
        """A file has a tab of its own. Any other page is loaded in this one."""
        [mark] = self._services.review.get([mark_id])
        self._services.desk.expect(mark, None)
        if urls.file_of(mark.url) and (tab := self._tabs.showing(mark.url)):
            self._tabs.attend(tab)
            await tab.bring_to_front()
        else:
            await self.tab.go_to(mark.url)

    async def _next_update(self) -> Update | None:
        self._newest_pull = pull = object()
        if self._situation and not self.is_showing:
            self.is_showing = True
            self._services.changes.announce()
        while self._newest_pull is pull:
            changed = self._services.changes.upcoming()
            if update := self._news():
                return update
            await changed.wait()
        return None

    def _news(self) -> Update | None:
        services, url = self._services, self.tab.url
        state, route = services.review.state, urls.route(url)
        is_current = self._tabs.current is self.tab
        is_turned_to = is_current and self._situation is not None and not self._situation.is_current_tab
        is_arriving = (
            route != self._feed.route or (is_turned_to and self.tab.file)
        ) and not self.tab.is_backstage
        arrival = services.desk.arrival(route, state.marks) if is_arriving else None
        changed, removed = self._feed.advance(state.marks, url)
        situation = Situation(
            agent=services.presence.state,
            unconfirmed=services.handoff.unconfirmed(),
            notice=state.notice,
            file_fault=self.tab.live.notice if self.tab.live else None,
            status_line=state.status_line,
            asked=list(services.access.asked),
            is_current_tab=is_current,
            can_undo=services.trash.can_undo,
            held_back=state.held_back,
            batch_note=state.batch_note,
            preferences=services.desk.preferences,
        )
        if not (changed or removed or arrival or self._untold_looks or situation != self._situation):
            return None
        looks, self._untold_looks, self._situation = self._untold_looks, [], situation
        return Update(changed=changed, removed=removed, situation=situation, looks=looks, arrival=arrival)
