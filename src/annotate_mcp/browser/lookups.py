"""Looks up sources and styles while the reviewer types, and stores them with their marks."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property

import anyio
from anyio.abc import TaskGroup
lazy from playwright.async_api import Error

from annotate_mcp import urls
from annotate_mcp.access import Access
from annotate_mcp.browser.afterwork import Afterwork
from annotate_mcp.browser.problems import Problems, summary
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import Store
from annotate_mcp.review.models import Element, Mark, Placement, State
from annotate_mcp.review.sources import Source
from annotate_mcp.settings import Settings
lazy from annotate_mcp.browser.files.opened import OpenFile
lazy from annotate_mcp.browser.files.sources import with_sources
lazy from annotate_mcp.browser.inspector import Inspector
lazy from annotate_mcp.browser.tab import Tab
lazy from annotate_mcp.source.editors import open_line
lazy from annotate_mcp.source.project import Project
lazy from annotate_mcp.source.versions import Versions

_FINISH_SECONDS = 2
_LISTEN_SECONDS = 0.5
_LOOK_UP_SECONDS = 30
_MOST_STYLED = 3
_MOST_PAGES = 100

logger = logging.getLogger(__name__)


@dataclass
class Lookup:
    placement: Placement
    elements: list[Element]
    """The placement's, with what has been found so far."""
    scope: anyio.CancelScope = field(default_factory=anyio.CancelScope)
    done: anyio.Event = field(default_factory=anyio.Event)

    @property
    def found(self) -> Placement:
        """Whoever reads the store can tell by the first element's styles that no more is to come."""
        first, *others = self.elements
        styles = (first.styles or []) if self.done.is_set() else None
        elements = [first.model_copy(update={"styles": styles}), *others]
        return self.placement.model_copy(update={"elements": elements})


class Lookups:
    def __init__(self, settings: Settings, store: Store, access: Access, tasks: TaskGroup) -> None:
        self._settings = settings
        self._store = store
        self._access = access
        self._tasks = tasks
        self._turn = anyio.Lock()  # The project's files are for one thread at a time.
        self._project: Project | None = None
        self._documents: dict[Tab, _Document] = {}
        self._problems: dict[str, Problems] = {}
        self._storing = Afterwork(tasks, _FINISH_SECONDS)

    def start(self, tab: Tab, placement: Placement) -> Lookup:
        file = tab.file
        figure = placement.figure if file and file.figure else None
        placement = placement.model_copy(update={"figure": figure, "script": file and file.script})
        lookup = Lookup(placement, list(placement.elements))
        lookup.scope.deadline = anyio.current_time() + _LOOK_UP_SECONDS
        document = self._document_in(tab)
        document.under_way.add(lookup.scope)
        self._tasks.start_soon(self._run, lookup, document, file if figure else None)
        return lookup

    async def hear_problems(self, tab: Tab, marks: list[Mark]) -> None:
        """For marks that are sent from a later load of their page than they were placed on."""
        if urls.route(tab.url) not in {urls.route(mark.url) for mark in marks if not mark.figure}:
            return
        is_new, document = tab not in self._documents, self._document_in(tab)
        if is_new:
            with anyio.move_on_after(_LISTEN_SECONDS), suppress(Error, LookupError):
                async with self._turn:
                    await document.inspector.listen()

    def leave(self, tab: Tab) -> None:
        """The tab's document has gone. No answer is better than one about the next."""
        if document := self._documents.pop(tab, None):
            for scope in document.under_way:
                scope.cancel()
            self._tasks.start_soon(self._close, document.inspector)

    def store_soon(self, mark: Mark, lookup: Lookup) -> None:
        """Add what is still to be found to a mark that was just made from `lookup.found`."""
        if not lookup.done.is_set():
            self._storing.start(mark.id, lambda: self._store_findings(mark, lookup))

    async def finish(self, ids: Iterable[int]) -> None:
        """Give the look-ups of those marks a moment to be stored."""
        await self._storing.finish(ids)

    def follow_edits(self) -> None:
        """Move the lines of marks to where their files now have them."""
        followed = self._follower()

        def outdated(state: State) -> list[Mark]:
            return [
                mark.model_copy(
                    update={"elements": [_with_sources(each, followed) for each in mark.elements]}
                )
                for mark in state.marks
                if any(followed(source) != source for source in _sources_of(mark))
            ]

        # Whoever reads the store next hears of any fault in it.
        with suppress(AnnotateError):
            if outdated(self._store.read()):
                with self._store.edit() as state:
                    state.put(outdated(state))

    def take_problems(self, marks: list[Mark]) -> list[str]:
        routes = dict.fromkeys(urls.route(mark.url) for mark in marks)
        return summary(self._problems[route] for route in routes if route in self._problems)

    def open(self, source: Source | None) -> None:
        if not (source and (file := self._versions.path_of(source.file))):
            raise AnnotateError("That file is not in the project any more. Mark the element again.")
        open_line(self._settings.editor, file, source.line)

    @cached_property
    def _versions(self) -> Versions:
        return Versions(self._settings.project)

    def _follower(self) -> Callable[[Source | None], Source | None]:
        """Reads each file once, so it is good for one moment."""
        version_of = cache(lambda file: self._versions.of(file))
        return lambda source: source and self._versions.follow(source, version_of(source.file))

    def _document_in(self, tab: Tab) -> _Document:
        document = self._documents.get(tab) or self._enter(tab)
        self._problems[urls.route(tab.url)] = document.problems
        if len(self._problems) > _MOST_PAGES:
            del self._problems[next(iter(self._problems))]
        return document

    def _enter(self, tab: Tab) -> _Document:
        settings = self._settings
        self._project = self._project or Project(settings.project, is_empty=not settings.has_project)
        problems = Problems(urls.origin(tab.url))
        self._documents[tab] = _Document(Inspector(tab.page, self._project, self._access, problems), problems)
        return self._documents[tab]

    async def _close(self, inspector: Inspector) -> None:
        async with self._turn:
            await inspector.close()

    async def _run(self, lookup: Lookup, document: _Document, figure: OpenFile | None) -> None:
        try:
            with lookup.scope:
                async with self._turn:
                    if figure:
                        lookup.elements = with_sources(lookup.placement, figure, self._versions)
                    else:
                        await _look_up(lookup, document.inspector, self._versions)
        except Exception:
            # The mark does without, and an error that left this task would end the server.
            logger.exception("A look-up failed.")
        finally:
            document.under_way.remove(lookup.scope)
            lookup.done.set()

    async def _store_findings(self, mark: Mark, lookup: Lookup) -> None:
        await lookup.done.wait()
        followed = self._follower()
        try:
            elements = [_with_sources(each, followed) for each in lookup.found.elements]
            with self._store.edit() as state:
                if stored := state.still_in_place(mark):
                    state.put([stored.model_copy(update={"elements": elements})])
        except AnnotateError as error:
            logger.warning("Mark %d has no source. %s", mark.id, error)


class _Document:
    """A dataclass would read its annotations, and so load Playwright."""

    def __init__(self, inspector: Inspector, problems: Problems) -> None:
        self.inspector = inspector
        self.problems = problems
        self.under_way: set[anyio.CancelScope] = set()


def _sources_of(mark: Mark) -> list[Source]:
    own = [each.source for element in mark.elements for each in (element, *(element.styles or ()))]
    return [each for source in own if source for each in (source, source.used_at) if each]


def _with_sources(element: Element, change: Callable[[Source | None], Source | None]) -> Element:
    styles = element.styles and [
        style.model_copy(update={"source": change(style.source)}) for style in element.styles
    ]
    source = change(element.source)
    source = source and source.model_copy(update={"used_at": change(source.used_at)})
    return element.model_copy(update={"source": source, "styles": styles})


async def _look_up(lookup: Lookup, inspector: Inspector, versions: Versions) -> None:
    placement = lookup.placement
    frames = [frame.selector for frame in placement.frame.path] if placement.frame else []
    # After the first, a pin's elements are only those around it.
    main = placement.elements[:1] if placement.kind in ("pin", "text") else placement.elements
    for index, element in enumerate(main):
        try:
            subject = await inspector.find(frames, element.selector, element.tag)
            element = element.model_copy(update={"source": await inspector.source_of(subject)})
            lookup.elements[index] = _with_sources(element, versions.dated)
            if index < _MOST_STYLED:
                element = lookup.elements[index].model_copy(
                    update={"styles": await inspector.styles_of(subject)}
                )
                lookup.elements[index] = _with_sources(element, versions.dated)
            await inspector.release(subject)
        except (Error, LookupError, ValueError) as error:
            logger.info("The page did not say enough of an element: %r", error)
