"""Holds screen specs against the live page, in the agent's browser."""

from collections.abc import AsyncIterator, Sequence
from urllib.parse import urlsplit

from annotate_mcp import urls
from annotate_mcp.browser.controls import LiveControls
from annotate_mcp.browser.driving import aria
from annotate_mcp.browser.driving.browser import AgentBrowser
from annotate_mcp.browser.driving.markings import PageAnnotation
from annotate_mcp.browser.driving.page import LivePage
from annotate_mcp.browser.driving.screenshots import Screenshot, screenshot
from annotate_mcp.browser.settling import settle
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.screens import surveys
from annotate_mcp.screens.drafting import Draft
from annotate_mcp.screens.drift import detect
from annotate_mcp.screens.files import SpecFile, naming
from annotate_mcp.screens.report import Proposal
from annotate_mcp.screens.snapshot import Key, Snapshot
from annotate_mcp.screens.spec import Screen, Spec
from annotate_mcp.screens.surveys import Survey

_STATUS = "performance.getEntriesByType('navigation')[0]?.responseStatus >= 400"
_TALLEST_PICTURE = 8000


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
            controls = await LiveControls.of(page, made.snapshot, made.controls)
            text = made.text(f"/{route}", await controls.attributes())
            return made, text, await _numbered_picture(page, made, await controls.drawn())


async def lint(
    browser: AgentBrowser,
    specs: Sequence[SpecFile],
    url: str | None,
    *,
    only: str | None = None,
    fix: bool = False,
) -> list[Proposal]:
    """With `fix`, the safe edits are made and the stored blocks brought up to date."""
    propose = surveys.fix if fix else surveys.proposals_from
    return [each async for file, seen in _surveys(browser, specs, url, only) for each in propose(file, seen)]


async def sync(
    browser: AgentBrowser, specs: Sequence[SpecFile], url: str
) -> AsyncIterator[tuple[SpecFile, bool]]:
    """Brings the stored blocks up to date. Gives each file with whether it had to be changed."""
    async for file, seen in _surveys(browser, specs, url, None):
        yield file, surveys.sync(file, seen)


async def _surveys(
    browser: AgentBrowser, specs: Sequence[SpecFile], url: str | None, only: str | None
) -> AsyncIterator[tuple[SpecFile, list[Survey]]]:
    ids = [screen.id for file in specs for screen in file.spec.screens]
    count = ids.count(only) if only else len(ids)
    if not count or (count > 1 and not url):
        problem = (
            "Give a url, or name the screen that is open" if count else f"No screen {only or 'was found'}"
        )
        raise AnnotateError(f"{problem}. There are: {', '.join(ids[:50]) or 'none'}.")
    for file in specs:
        seen = []
        for screen in (each for each in file.spec.screens if only in (None, each.id)):
            with naming(file.name):
                address = url and surveys.address_of(
                    file.spec, screen, urls.from_typed(url), is_alone=count == 1
                )
                seen.append(await _survey(browser, file.spec, screen, address))
        yield file, seen


async def _visit(browser: AgentBrowser, url: str | None) -> None:
    if url:
        await browser.open(url)
        async with browser.page() as page:
            if await page.tab.page.evaluate(_STATUS):
                raise AnnotateError(f"{page.address} answered with an error page. Check the app and the url.")
            await settle(page.tab.page)


async def _survey(browser: AgentBrowser, spec: Spec, screen: Screen, url: str | None) -> Survey:
    async with browser.turn():
        await _visit(browser, url)
        async with browser.page() as page:
            live = Snapshot(await aria.snapshot(page, boxes=True))
            findings = list(detect(screen, live, spec.snapshot_of(screen)))
            keys = [*(each.key for each in screen.overlays), *(each.suggestion for each in findings)]
            controls = await LiveControls.of(page, live, filter(None, keys))
            attributes = await controls.attributes()
    survey = Survey(
        screen, live, [surveys.confirmed(each, spec, attributes) for each in findings], attributes
    )
    if url and survey.missing and not urls.has_path(page.tab.url, urlsplit(url).path or "/"):
        raise AnnotateError(
            f"The page of {screen.id} led to {page.address}. Sign in first, or correct the address."
        )
    return survey


async def _numbered_picture(page: LivePage, made: Draft, drawn: set[Key]) -> Screenshot:
    viewport = await page.top.ask(Box, "scrolled")
    width, height, _ = await page.top.ask(tuple[float, float, float], "extent")
    is_whole = height <= _TALLEST_PICTURE
    shown = Box.between(0, 0, width, height) if is_whole else viewport
    badges = []
    for number, (key, node) in enumerate(made.controls.items(), 1):
        box = node.box and node.box.moved(viewport.x, viewport.y).overlap(shown).moved(-shown.x, -shown.y)
        if box and min(box.width, box.height) > 1 and key in drawn:
            badges.append(PageAnnotation(type="numberedBadge", bbox=box, number=number, intent="info"))
    return await screenshot(page, full_page=is_whole, annotations=badges)
