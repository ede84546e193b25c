"""Asks one tab's document where its elements come from, and what styles them."""

from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

import anyio
from playwright.async_api import CDPSession, Error, Frame, Page

from annotate_mcp import urls
from annotate_mcp.access import Access
from annotate_mcp.browser import cascade
from annotate_mcp.browser.assets import Assets, PageLoader
from annotate_mcp.browser.bundles import code_of
from annotate_mcp.browser.documents import Document, top_document
from annotate_mcp.browser.problems import Problems
from annotate_mcp.review import markdown
from annotate_mcp.review.models import MAX_TEXT_LENGTH
from annotate_mcp.review.sources import Source, Style
from annotate_mcp.source import rules, search
from annotate_mcp.source.clues import Clues
from annotate_mcp.source.finder import Finder
from annotate_mcp.source.origins import Origins
from annotate_mcp.source.project import Project

_SESSION_SECONDS = 5
# The objects of one look-up, which the page could not free while we held them.
_GROUP = "annotate"


@dataclass
class _Target:
    """A tab, or a frame in a process of its own."""

    session: CDPSession
    assets: Assets
    origins: dict[str | None, Origins] = field(default_factory=dict)


@dataclass(frozen=True)
class Subject:
    """An element in the page."""

    document: Document
    object_id: str
    clues: Clues
    stacks: list[str]
    """Those that the clues name, as objects of the session."""


class Inspector:
    """Takes one question at a time. What the page gets wrong is an Error, a LookupError or a ValueError."""

    def __init__(self, page: Page, project: Project, access: Access, problems: Problems) -> None:
        self._page = page
        self._project = project
        self._access = access
        self._problems = problems
        self._top: Document | None = None
        self._targets: dict[Page | Frame, _Target] = {}

    async def listen(self) -> None:
        """To the document's problems, as any question does."""
        await self._attach(self._page)

    async def find(self, frames: list[str], selector: str, tag: str) -> Subject:
        self._top = self._top or await top_document(self._page, self._attach)
        document = await self._top.inner(frames, self._attach)
        arguments = [{"value": each} for each in (selector.split(" >> "), tag, cascade.PROPERTIES)]
        call = {"objectId": document.object_id, "objectGroup": _GROUP, "arguments": arguments}
        read = await document.session.send(
            "Runtime.callFunctionOn", call | {"functionDeclaration": _reader()}
        )
        listed = await document.session.send(
            "Runtime.getProperties", {"objectId": read["result"]["objectId"], "ownProperties": True}
        )
        clues, element, *stacks = (each["value"] for each in listed["result"] if each["name"].isdecimal())
        return Subject(
            document,
            element["objectId"],
            Clues.model_validate_json(clues["value"]),
            [stack["objectId"] for stack in stacks],
        )

    async def source_of(self, subject: Subject) -> Source | None:
        document = subject.document
        assets, origins = self._target(document).assets, self._origins(document)
        is_own, page = self._own_origin(document.frame), unquote(urlsplit(document.frame.url).path)

        stacks = await assets.stacks_of(subject.stacks) if is_own else []

        def find() -> Source | None:
            self._project.refresh()
            if not is_own:
                return search.in_project(self._project, subject.clues.looks, page, is_own=False)
            return Finder(self._project, origins, stacks).find(subject.clues, page)

        return await anyio.to_thread.run_sync(find)

    async def styles_of(self, subject: Subject) -> list[Style]:
        document, element = subject.document, subject.object_id
        session, assets, origins = document.session, self._target(document).assets, self._origins(document)
        await assets.watch_sheets()
        node = await session.send("DOM.requestNode", {"objectId": element})
        matched = await session.send("CSS.getMatchedStylesForNode", node)
        styles = list(cascade.reviewed_styles(subject.clues.styles, matched))

        winners = {winner for _, _, winner in styles if winner and self._own_origin(document.frame)}
        files = {
            sheet: await assets.file_of_sheet(sheet) for sheet in {each.sheet for each in winners} if sheet
        }
        written = {
            each: rules.Rule(each.selector, each.declares, position, files[each.sheet])
            for each in winners
            if each.sheet and (position := assets.in_sheet(each.sheet, each.line, each.column))
        }
        sources = await anyio.to_thread.run_sync(
            lambda: {each: rules.source_of(rule, self._project, origins) for each, rule in written.items()}
        )
        return [
            Style(
                name=name,
                value=markdown.clipped(value, MAX_TEXT_LENGTH),
                rule=winner and markdown.clipped(rules.unscoped(winner.selector), MAX_TEXT_LENGTH),
                source=winner and sources.get(winner),
            )
            for name, value, winner in styles
        ]

    async def release(self, subject: Subject) -> None:
        await subject.document.session.send("Runtime.releaseObjectGroup", {"objectGroup": _GROUP})

    async def close(self) -> None:
        """So that the next document loads with no debugger."""
        while self._targets:
            with anyio.move_on_after(_SESSION_SECONDS), suppress(Error):
                await self._targets.popitem()[1].session.detach()

    async def _attach(self, target: Page | Frame) -> CDPSession:
        if target not in self._targets:
            # A session that was cancelled half made would never be detached.
            with anyio.move_on_after(_SESSION_SECONDS, shield=True):
                session = await self._page.context.new_cdp_session(target)
                self._targets[target] = _Target(session, Assets(session))
                session.on("close", lambda _session: self._forget(target))
                await self._problems.listen(session)
        return self._targets[target].session

    def _forget(self, target: Page | Frame) -> None:
        self._targets.pop(target, None)

    def _target(self, document: Document) -> _Target:
        return {target.session: target for target in self._targets.values()}[document.session]

    def _origins(self, document: Document) -> Origins:
        target, origin = self._target(document), self._own_origin(document.frame)
        loader = PageLoader(target.assets, self._page.context.request, origin)
        return target.origins.setdefault(origin, Origins(loader, self._project))

    def _own_origin(self, frame: Frame) -> str | None:
        """None unless both the frame and its tab are on the developer's own hosts."""
        while frame.url.startswith("about:") and frame.parent_frame:
            frame = frame.parent_frame
        return urls.origin(frame.url) if all(map(self._access.is_own, (frame.url, self._page.url))) else None


def _reader() -> str:
    return f"function () {{\n{code_of('clues')}\nreturn clues.read(this, ...arguments);\n}}"
