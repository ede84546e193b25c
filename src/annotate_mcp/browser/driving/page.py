"""A page as far as the agent may see it: its readable frames, and the elements in them."""

import difflib
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeForm

from playwright.async_api import ElementHandle, Error, Frame, Locator

from annotate_mcp.browser.driving.agent_tab import AgentTab
from annotate_mcp.browser.driving.facts import FrameView, Listed, Summary
from annotate_mcp.browser.driving.probe import Probe, Subject
from annotate_mcp.browser.driving.targets import ElementId, Query, SnapshotRef, Target
from annotate_mcp.browser.driving.typed_passwords import TypedPasswords
from annotate_mcp.browser.driving.waiting import NotYet, Patience, reason_for, was_interrupted
from annotate_mcp.browser.running import RunningWindow
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.tab import Tab
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import markdown

MOST_ELEMENTS = 5000
_NEAREST = 4
_NOTHING = ":not(*)"
_SELECTOR_SYNTAX = re.compile(r"\b(role|text|css|xpath|name|has|nth|data|test-?id)\b")


@dataclass(frozen=True)
class Pane:
    """The top document, or that of a frame."""

    frame: Frame
    view: FrameView
    url: str
    """A blank frame has that of the document which made it."""
    probe: Probe

    async def ask[Answer](
        self, shape: TypeForm[Answer], question: str, *given: object, about: Subject = None
    ) -> Answer:
        return await self.probe.ask(self.frame, about, shape, question, *given)

    def element(self, element_id: int) -> Locator:
        return self.probe.locator(self.frame, element_id)

    async def listing(self, scope: Locator | None = None) -> list[Listed]:
        listed = await self.ask(list[Listed], "elements", MOST_ELEMENTS + 1, about=scope)
        return [each.model_copy(update={"box": self.view.place(each.box)}) for each in listed]


@dataclass(frozen=True)
class Match:
    pane: Pane
    locator: Locator
    element: Summary
    is_visible: bool

    def __str__(self) -> str:
        count = self.element.count
        return f"{self.element}" + (f", the first of {count} matches" if count > 1 else "")

    async def ask[Answer](self, shape: TypeForm[Answer], question: str, *given: object) -> Answer:
        return await self.pane.ask(shape, question, *given, about=self.element.grip)


class Missing(NotYet):
    pass


@dataclass(frozen=True)
class LivePage:
    """Good for one action, check or look."""

    tab: Tab
    probe: Probe
    services: Services
    passwords: TypedPasswords
    patience: Patience
    review_window: RunningWindow | None = None

    @property
    def is_reviewers(self) -> bool:
        return self.review_window is not None

    @property
    def address(self) -> str:
        """To show."""
        return markdown.inline(markdown.clipped(self.passwords.hidden_in(self.tab.url), 300))

    async def title(self) -> str:
        title = await (self.tab.title() if isinstance(self.tab, AgentTab) else self.tab.page.title())
        return markdown.clipped(title.encode(errors="replace").decode(), 200)

    def require_readable(self) -> None:
        if not self.is_reviewers and self.tab.url.startswith("chrome-error:"):
            raise AnnotateError("The page did not load. Check the app, then call page_open again.")
        # In the agent's browser, only a page that may be read can have made a blank one.
        if self.is_reviewers or not self.tab.url.startswith("about:"):
            self.services.access.require_read(self.tab.url)

    @property
    def top(self) -> Pane:
        self.require_readable()
        return Pane(self.tab.page.main_frame, FrameView(), self.tab.url, self.probe)

    async def panes(self, outer: Pane | None = None) -> AsyncIterator[Pane]:
        """The top document, then each frame that is shown and may be read."""
        yield (outer := outer or self.top)
        for frame in outer.frame.child_frames:
            url = outer.url if frame.url.startswith(("about:", "data:")) else frame.url
            view = None
            # A frame may go at any moment.
            with suppress(Error):
                if self.services.access.may_read(url):
                    view = await outer.ask(FrameView | None, "frameView", about=await frame.frame_element())
            if view:
                async for pane in self.panes(Pane(frame, view.within(outer.view), url, self.probe)):
                    yield pane

    async def matches(self, target: Target) -> list[tuple[Pane, Locator]]:
        """For each pane, what matches the target there."""
        return [(pane, await self._matches_in(pane, target)) async for pane in self.panes()]

    async def find(self, target: Target, *, hidden_too: bool = False) -> Match:
        """The first visible match as the page is now, or else with `hidden_too` the first."""
        if match := await self._first(target, is_visible=True):
            return match
        if not (match := await self._first(target, is_visible=False)):
            raise Missing(_no_match(target, self.probe.ids))
        if not hidden_too:
            raise still_hidden(target, match)
        return match

    async def locate(self, target: Target, *, hidden_too: bool = False) -> Match:
        """Waits for a match. A miss names what is most like the target."""

        async def attempt() -> Match:
            try:
                return await self.find(target, hidden_too=hidden_too)
            except Missing as missing:
                # What an id has stopped meaning does not come back.
                if isinstance(target, Query):
                    raise
                raise AnnotateError(str(missing)) from None

        try:
            return await self.patience.until(attempt)
        except Missing as missing:
            assert isinstance(target, Query)
            nearest = _most_like(target.words, await self.listing())
            advice = "Nearest:" if nearest else 'page_inspect with kind="aria" shows what is there.'
            raise AnnotateError(
                "\n".join([f"{missing} {advice}", *(each.line() for each in nearest)])
            ) from None

    async def narrowed(self, query: Query, scope: Target | None) -> Query:
        """The query, for only the scope and what is in it."""
        if not scope:
            return query
        match = await self.locate(scope)
        within = match.locator.or_(match.locator.locator("*"))
        return Query(
            query.words,
            lambda frame: query.matches_in(frame).and_(
                within if frame == match.pane.frame else frame.locator(_NOTHING)
            ),
        )

    async def warm_up(self) -> None:
        """Has the scripts that the next call needs put in place, while the agent thinks."""
        root = self.tab.page.locator(":root")
        with suppress(Error, AnnotateError):
            await self.top.ask(Summary | None, "summary", about=root)
            await root.count()

    async def listing(self) -> list[Listed]:
        return [each async for pane in self.panes() for each in await pane.listing()]

    async def _first(self, target: Target, *, is_visible: bool) -> Match | None:
        async for pane in self.panes():
            matches = await self._matches_in(pane, target)
            matches = matches.visible if is_visible else matches
            try:
                element = await (
                    # Without Playwright's search, which takes several round trips.
                    pane.ask(Summary | None, "summaryById", target.number, is_visible)
                    if isinstance(target, ElementId)
                    else pane.ask(Summary | None, "summary", about=matches)
                )
            except Error as error:
                if was_interrupted(error):
                    raise
                raise AnnotateError(
                    f"{target} is not a selector ({reason_for(error)}). Give one such as #save, text=Save or "
                    'role=button[name="Save"], or an id from page_inspect.'
                ) from None
            if element:
                return Match(pane, matches.first, element, is_visible)
        return None

    async def _matches_in(self, pane: Pane, target: Target) -> Locator:
        match target:
            case Query():
                return target.matches_in(pane.frame)
            case ElementId():
                return pane.element(target.number)
            case SnapshotRef():
                # Playwright keeps its refs where the probe cannot see them.
                element = await self.by_ref(target.ref)
                if element and await element.owner_frame() == pane.frame:
                    return pane.element(await pane.ask(int, "id", about=element))
                return pane.frame.locator(_NOTHING)

    async def by_ref(self, ref: str) -> ElementHandle | None:
        """The element of the latest ARIA snapshot. Another tab's refs would be spelt the same."""
        if self.probe.snapshot_tab is self.tab:
            with suppress(Error):
                return next(
                    iter(await self.tab.page.get_by_ref(ref.removeprefix("f0")).element_handles()), None
                )
        return None


def still_hidden(target: Target, match: Match) -> NotYet:
    return NotYet(f"{target} matches {match}, which is hidden. Open what it is in first.")


def went_away(match: Match) -> AnnotateError:
    return AnnotateError(f"{match} went away meanwhile. Look at the page again.")


def _no_match(target: Target, ids: range) -> str:
    if isinstance(target, Query):
        return f"Nothing matches {target}."
    if isinstance(target, ElementId) and target.number < ids.start:
        return f"{target} is stale: a flow has numbered the elements anew. Call page_inspect again."
    if isinstance(target, ElementId) and target.number not in ids:
        return f"There is no element {target}. Ids come from page_inspect."
    return f"{target} is stale: its element is not on this page now. Call page_inspect again."


def _most_like(words: str, elements: list[Listed]) -> list[Listed]:
    wanted = " ".join(re.findall(r"\w+", _SELECTOR_SYNTAX.sub("", words.lower())))[:200]

    def likeness(element: Listed) -> float:
        names = [element.label, element.text, element.name, element.testid, element.placeholder]
        names += [f"{element.role} {element.label}", element.tag, re.sub(r"^\w+\W", "", element.tag)]
        return max(difflib.SequenceMatcher(None, wanted, name.lower()).ratio() for name in names)

    return sorted(elements, key=likeness, reverse=True)[:_NEAREST]
