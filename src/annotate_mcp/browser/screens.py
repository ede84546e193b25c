"""Holds screen specs against the live page, in the agent's browser."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urljoin, urlsplit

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
from annotate_mcp.screens.snapshot import Key, Snapshot
from annotate_mcp.screens.spec import Screen, Spec

_PICTURE = re.compile(r"\.(png|jpe?g|webp|gif|avif|svg)$", re.IGNORECASE)
_STATUS = "performance.getEntriesByType('navigation')[0]?.responseStatus >= 400"
_TALLEST_PICTURE = 8000


@dataclass(frozen=True)
class _Survey:
    screen: Screen
    snapshot: Snapshot
    findings: list[Finding]
    attributes: stored.Attributes
    """Of the overlays' elements, and of those that a fix would add or rename."""

    @property
    def is_another_page(self) -> bool:
        """Such as the sign-in page that it was sent to."""
        removed = {each.match for each in self.findings if each.kind == "removed"}
        return bool(removed) and all(each.key in removed for each in self.screen.overlays)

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
    async with browser.turn():
        for file, screens in _chosen(specs, url, only):
            with naming(file.name):
                surveys = [await _survey(browser, file.spec, screen, url) for screen in screens]
            proposals = _proposals(file, surveys)
            if fix and proposals and not any(each.is_another_page for each in surveys):
                proposals = _fixed(file, surveys, proposals)
            everything += proposals
    return everything


async def sync(browser: AgentBrowser, file: SpecFile, url: str) -> bool:
    """Brings the stored blocks up to date. Returns whether they had to be."""
    with naming(file.name):
        surveys = [await _survey(browser, file.spec, screen, url) for screen in file.spec.screens]
    return file.rewrite(edits.applied(file.spec.text, _storing(file.spec, surveys, [])))


def _chosen(
    specs: Sequence[SpecFile], url: str | None, only: str | None
) -> list[tuple[SpecFile, list[Screen]]]:
    ids = [screen.id for file in specs for screen in file.spec.screens]
    count = ids.count(only) if only else len(ids)
    if not count or (count > 1 and not url):
        raise AnnotateError(
            f"Give a url, or name the screen that is open. There are: {', '.join(ids[:50]) or 'none'}."
        )
    return [(file, [each for each in file.spec.screens if only in (None, each.id)]) for file in specs]


def _address(spec: Spec, screen: Screen, url: str) -> str:
    """A screen's `src` is its picture or its page."""
    base = urls.from_typed(url)
    if not _PICTURE.search(screen.src) and screen.src.startswith(("/", "http://", "https://")):
        return base.rstrip("/") + screen.src if screen.src.startswith("/") else screen.src
    is_a_site = urls.route(base) == urls.origin(base)
    return urljoin(base, "/" + spec.route.lstrip("/")) if is_a_site else base


async def _visit(browser: AgentBrowser, url: str | None) -> None:
    if url:
        await browser.open(url)
        async with browser.page() as page:
            if await page.tab.page.evaluate(_STATUS):
                raise AnnotateError(f"{page.address} answered with an error page. Check the app and the url.")
            await settle(page.tab.page)


async def _survey(browser: AgentBrowser, spec: Spec, screen: Screen, url: str | None) -> _Survey:
    await _visit(browser, url and _address(spec, screen, url))
    async with browser.page() as page:
        live = Snapshot(await aria.snapshot(page, boxes=True))
        findings = list(detect(screen, live, spec.snapshot_of(screen)))
        keys = [*(each.key for each in screen.overlays), *(each.suggestion for each in findings)]
        return _Survey(screen, live, findings, await _attributes(page, live, filter(None, keys)))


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
    badges = []
    for number, node in enumerate(made.controls.values(), 1):
        box = node.box and node.box.moved(viewport.x, viewport.y).overlap(shown).moved(-shown.x, -shown.y)
        if box and min(box.width, box.height) > 1:
            badges.append(PageAnnotation(type="numberedBadge", bbox=box, number=number, intent="info"))
    return await screenshot(page, full_page=is_whole, annotations=badges)
