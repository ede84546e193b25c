"""Holds screen specs against the live page, in the agent's browser."""

import re
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urljoin, urlsplit

import anyio
from playwright.async_api import Error

from annotate_mcp import urls
from annotate_mcp.browser.driving import aria, targets
from annotate_mcp.browser.driving.browser import AgentBrowser
from annotate_mcp.browser.driving.facts import Details
from annotate_mcp.browser.driving.markings import PageAnnotation
from annotate_mcp.browser.driving.page import LivePage
from annotate_mcp.browser.driving.screenshots import Screenshot, screenshot
from annotate_mcp.browser.settling import settle
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.screens import edits, stored
from annotate_mcp.screens.drafting import Draft
from annotate_mcp.screens.drift import Finding, detect
from annotate_mcp.screens.files import SpecFile, naming
from annotate_mcp.screens.report import Proposal, proposed
from annotate_mcp.screens.snapshot import Key, Node, Snapshot
from annotate_mcp.screens.spec import Screen, Spec

_PICTURE = re.compile(r"\.(png|jpe?g|webp|gif|avif|svg)([?#]|$)", re.IGNORECASE)
_STATUS = "performance.getEntriesByType('navigation')[0]?.responseStatus >= 400"
# Whether most of it is drawn: a snapshot also has what a collapsed menu or a scroller cuts off.
_SHOWS = """(element) => new Promise((resolve) => new IntersectionObserver(([seen], observer) => {
    observer.disconnect();
    resolve(seen.intersectionRatio > 0.5);
}, { rootMargin: '10000px' }).observe(element))"""
_TALLEST_PICTURE = 8000


@dataclass(frozen=True)
class _Survey:
    screen: Screen
    snapshot: Snapshot
    findings: list[Finding]
    attributes: stored.Attributes
    """Of the overlays' elements, and of those that a fix would add or rename."""

    @property
    def missing(self) -> int:
        return sum(each.kind == "removed" for each in self.findings)

    @property
    def may_be_another_page(self) -> bool:
        return 2 * self.missing > len(self.screen.overlays)

    def attributes_of(self, keys: Iterable[Key | None]) -> stored.Attributes:
        return {key: self.attributes[key] for key in keys if key and key in self.attributes}


async def draft(
    browser: AgentBrowser, screen_id: str, title: str, url: str | None
) -> tuple[Draft, str, Screenshot]:
    """With its text, and its numbered picture. With no `url`, it is of the page that is open."""
    async with browser.turn():
        await _visit(browser, url)
        async with browser.page() as page:
            made = Draft.of(screen_id, title, Snapshot(await aria.snapshot(page, boxes=True)))
            route = urls.route(page.passwords.hidden_in(page.tab.url))
            route = urlsplit(route)._replace(scheme="", netloc="").geturl().lstrip("/")
            text = made.text(f"/{route}", await _attributes(page, made.snapshot, made.controls))
            return made, text, await _numbered_picture(page, made)


async def lint(
    browser: AgentBrowser,
    specs: Sequence[SpecFile],
    url: str | None,
    *,
    only: str | None = None,
    fix: bool = False,
) -> list[Proposal]:
    """With `fix`, the safe edits are made and the stored blocks brought up to date."""
    everything = []
    async for file, surveys in _surveys(browser, specs, url, only):
        proposals = _proposals(file, surveys)
        if fix and proposals and not any(each.may_be_another_page for each in surveys):
            proposals = _fixed(file, surveys, proposals)
        everything += proposals
    return everything


async def sync(
    browser: AgentBrowser, specs: Sequence[SpecFile], url: str
) -> AsyncIterator[tuple[SpecFile, bool]]:
    """Brings the stored blocks up to date. Gives each file with whether it had to be changed."""
    async for file, surveys in _surveys(browser, specs, url, None):
        if stranger := next((each.screen.id for each in surveys if each.may_be_another_page), None):
            raise AnnotateError(
                f"{file.name}: most overlays of {stranger} are not on the page. Check the url, or lint first."
            )
        yield file, file.rewrite(edits.applied(file.spec.text, _storing(file.spec, surveys, [])))


async def _surveys(
    browser: AgentBrowser, specs: Sequence[SpecFile], url: str | None, only: str | None
) -> AsyncIterator[tuple[SpecFile, list[_Survey]]]:
    ids = [screen.id for file in specs for screen in file.spec.screens]
    count = ids.count(only) if only else len(ids)
    if not count or (count > 1 and not url):
        problem = (
            "Give a url, or name the screen that is open" if count else f"No screen {only or 'was found'}"
        )
        raise AnnotateError(f"{problem}. There are: {', '.join(ids[:50]) or 'none'}.")
    for file in specs:
        surveys = []
        for screen in (each for each in file.spec.screens if only in (None, each.id)):
            with naming(file.name):
                address = url and _address(file.spec, screen, urls.from_typed(url), is_alone=count == 1)
                surveys.append(await _survey(browser, file.spec, screen, address))
        yield file, surveys


def _address(spec: Spec, screen: Screen, base: str, *, is_alone: bool) -> str:
    """A screen's `src` is its picture or its page. `base` is the app, or for one screen may be its page."""
    if screen.src.startswith(("/", "http://", "https://")) and not _PICTURE.search(screen.src):
        return base.rstrip("/") + screen.src if screen.src.startswith("/") else screen.src
    route, prefix = "/" + spec.route.lstrip("/"), urlsplit(base).path.rstrip("/")
    if not spec.route or urlsplit(base).query or urlsplit(base).fragment:
        return base
    if re.match(rf"{re.escape(prefix)}([/?#]|$)", route):
        return urljoin(base, route)
    return base if is_alone else urljoin(base, prefix + route)


async def _visit(browser: AgentBrowser, url: str | None) -> None:
    if url:
        await browser.open(url)
        async with browser.page() as page:
            if await page.tab.page.evaluate(_STATUS):
                raise AnnotateError(f"{page.address} answered with an error page. Check the app and the url.")
            await settle(page.tab.page)


async def _survey(browser: AgentBrowser, spec: Spec, screen: Screen, url: str | None) -> _Survey:
    async with browser.turn():
        await _visit(browser, url)
        async with browser.page() as page:
            live = Snapshot(await aria.snapshot(page, boxes=True))
            findings = list(detect(screen, live, spec.snapshot_of(screen)))
            keys = [*(each.key for each in screen.overlays), *(each.suggestion for each in findings)]
            attributes = await _attributes(page, live, filter(None, keys))
    survey = _Survey(screen, live, [_confirmed(each, spec, attributes) for each in findings], attributes)
    if url and survey.missing and not urls.has_path(page.tab.url, urlsplit(url).path or "/"):
        raise AnnotateError(
            f"The page of {screen.id} led to {page.address}. Sign in first, or correct the address."
        )
    return survey


def _confirmed(finding: Finding, spec: Spec, attributes: stored.Attributes) -> Finding:
    block, old, new = spec.stored("attributes"), finding.match, finding.suggestion
    is_same = block and old and new and stored.is_same_element(block[1], old, attributes.get(new, {}))
    return replace(finding, is_guess=False) if is_same else finding


def _proposals(file: SpecFile, surveys: list[_Survey]) -> list[Proposal]:
    spec = file.spec
    proposals = [each for survey in surveys for each in proposed(file.name, spec, survey.findings)]
    block = spec.stored("attributes")
    for survey in surveys:
        live = survey.attributes_of(each.key for each in survey.screen.overlays)
        if block and (changed := stored.changed_attributes(block[1], live)):
            finding = Finding(
                "attribute-drift",
                survey.screen,
                f"Attributes have changed on {', '.join(map(str, changed))}.",
            )
            # One edit serves all of a file's screens, so it takes a look at all, and is given once.
            is_first = all(each.finding.kind != finding.kind for each in proposals)
            proposals.append(Proposal(file.name, spec, finding, _storing(spec, surveys, [])[1:] * is_first))
    return proposals


def _fixed(file: SpecFile, surveys: list[_Survey], proposals: list[Proposal]) -> list[Proposal]:
    safe = [each for each in proposals if each.is_safe]
    blocks = _storing(file.spec, surveys, [each.finding for each in safe])
    in_overlays = [edit for each in safe if each.finding.kind != "attribute-drift" for edit in each.edits]
    text = edits.applied(file.spec.text, [*in_overlays, *blocks])
    file.rewrite(text)
    return [
        replace(
            each, is_fixed=each.is_safe or (each.finding.kind == "attribute-drift" and bool(blocks)), edits=[]
        )
        for each in proposals
    ]


def _storing(spec: Spec, surveys: list[_Survey], mended: list[Finding]) -> list[edits.Edit]:
    """The format has one pair of blocks to a file: the last screen's snapshot, and the attributes of all."""
    if len(surveys) != len(spec.screens) or not surveys:
        return []
    attributes = []
    for survey in surveys:
        own = [each for each in mended if each.screen is survey.screen]
        renamed = {each.match: each.suggestion for each in own}
        added = [each.suggestion for each in own if each.kind == "added"]
        attributes.append(
            survey.attributes_of(
                [*(renamed.get(each.key, each.key) for each in survey.screen.overlays), *added]
            )
        )
    return [
        edits.storing(spec, "snapshot", stored.snapshot_to_store(surveys[-1].snapshot.text)),
        edits.storing(spec, "attributes", stored.attributes_to_store(attributes)),
    ]


async def _attributes(page: LivePage, snapshot: Snapshot, keys: Iterable[Key]) -> stored.Attributes:
    found = {}
    for key in dict.fromkeys(keys):
        if len(nodes := snapshot.find(key)) == 1 and nodes[0].ref:
            match = await page.locate(targets.named(nodes[0].ref), hidden_too=True)
            details = await match.ask(Details, "details", stored.ATTRIBUTES)
            found[key] = {name: value for name, value in details.attributes.items() if value is not None}
    return found


async def _numbered_picture(page: LivePage, made: Draft) -> Screenshot:
    viewport = await page.top.ask(Box, "scrolled")
    width, height, _ = await page.top.ask(tuple[float, float, float], "extent")
    is_whole = height <= _TALLEST_PICTURE
    shown = Box.between(0, 0, width, height) if is_whole else viewport
    badges = {}

    async def add_badge(number: int, node: Node) -> None:
        box = node.box and node.box.moved(viewport.x, viewport.y).overlap(shown).moved(-shown.x, -shown.y)
        with suppress(Error):
            element = await page.by_ref(node.ref)
            if box and min(box.width, box.height) > 1 and element and await element.evaluate(_SHOWS):
                badges[number] = PageAnnotation(type="numberedBadge", bbox=box, number=number, intent="info")

    async with anyio.create_task_group() as tasks:
        for number, node in enumerate(made.controls.values(), 1):
            tasks.start_soon(add_badge, number, node)
    return await screenshot(
        page, full_page=is_whole, annotations=[badges[number] for number in sorted(badges)]
    )
