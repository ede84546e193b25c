"""A mark before and after, for the agent. The reviewer's page is never scrolled for it."""

import anyio

from annotate_mcp import urls
from annotate_mcp.browser.comparison import Comparison, compare, is_comparable, is_laid_out_anew
from annotate_mcp.browser.ink import MOST_CROP_PIXELS
from annotate_mcp.browser.protocol import Sighted
from annotate_mcp.browser.running import RunningWindow
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.settling import settle
from annotate_mcp.browser.tab import Tab
from annotate_mcp.browser.views import LOOK_SECONDS, View, capture
from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging import Picture, contact_sheet, encode_png, fitted
from annotate_mcp.review.models import Mark

_PATIENT_SECONDS = 1.2  # A dev server may compile for this long before the page stirs.

_VERDICTS = {
    "at the mark": "has changed",
    "around it": "looks the same itself, and what is around it has changed",
    "none": "is unchanged",
}

_Found = tuple[Comparison, Sighted]


async def compare_view(window: RunningWindow | None, services: Services, mark: Mark) -> View:
    services.access.require_read(mark.url)
    try:
        before = services.store.shot(mark.id, inked=False).read_bytes()
    except FileNotFoundError:
        raise AnnotateError(f'Mark {mark.id} has no shot to compare with. Ask for view="now".') from None
    if not window:
        raise AnnotateError("There is no after picture, because the window is closed. Call annotate_open.")
    comparer = _Comparer(window, services, mark, before)
    tab = window.tabs.showing(mark.url)
    if tab and (found := await comparer.in_place(tab)):
        remark = "If this page has no hot updates, annotate_open(url) loads it again."
        return await _view(mark, found, remark if found[0].change == "none" and not tab.file else "")
    why = await _why_not_in_place(mark, tab)
    try:
        found = await comparer.after_fresh_load()
    except AnnotateError as error:
        raise AnnotateError(f"There is no after picture of mark {mark.id}: {why}. {error}") from error
    return await _view(mark, found, f"After is from a fresh load in a background tab, because {why}.")


async def _why_not_in_place(mark: Mark, tab: Tab | None) -> str:
    if not tab:
        return "its page is not open"
    if not tab.has_dialog and is_laid_out_anew(mark, width := (await tab.size())[0]):
        return f"it was marked at a width of {mark.viewport.width:.0f} px, and the window now has {width} px"
    return f"it is out of view{' or at another zoom' if mark.figure else ''}"


class _Comparer:
    def __init__(self, window: RunningWindow, services: Services, mark: Mark, before: bytes) -> None:
        self._window = window
        self._services = services
        self._mark = mark
        self._before = before

    async def in_place(self, tab: Tab) -> _Found | None:
        found = None if tab.has_dialog else await self._once_settled(tab)
        if found and found[0].change == "none" and await settle(tab.page, _PATIENT_SECONDS):
            return await self._once_settled(tab)
        return found

    async def after_fresh_load(self) -> _Found:
        mark = self._mark
        async with self._window.backstage(mark.viewport) as tab:
            await tab.go_to(mark.url)
            panel = await self._window.panel_once_loaded(tab)
            await settle(tab.page)
            if not panel or urls.route(tab.url) != urls.route(mark.url):
                raise AnnotateError(
                    "A fresh load does not show its page. Ask the reviewer to bring it into view."
                )
            async with panel.looking(LOOK_SECONDS, veiled=False, reveal=mark.id):
                pass
            found = await self._once_settled(tab)
        if not found or not found[1].element:
            raise AnnotateError(
                "After a fresh load its element is gone, or shows only after some step. "
                "Ask the reviewer to bring its place into view."
            )
        return found

    async def _once_settled(self, tab: Tab) -> _Found | None:
        await settle(tab.page)
        await self._window.panel_once_loaded(tab)
        png, area, sighting = await capture(self._window, tab, self._services, full_page=False)
        seen = sighting and sighting.of(self._mark.id)
        if not seen or not is_comparable(self._mark, seen, area):
            return None
        now = await anyio.to_thread.run_sync(Picture.decode, png, area)
        return await anyio.to_thread.run_sync(compare, self._before, now, self._mark, seen), seen


async def _view(mark: Mark, found: _Found, remark: str) -> View:
    (comparison, seen), was = found, mark.elements[0].box
    said = [f"Mark {mark.id} {_VERDICTS[comparison.change]}. Before is on the left, after on the right."]
    if not (now := seen.element):
        said.append("Its element is gone or hidden, so after shows where it was.")
    elif now != was and not mark.figure:
        said.append(f"Its element's box was {was}, and is {now}.")
    elif mark.hovered and comparison.change != "none":
        said.append("It was hovered when it was marked, which may be all the difference.")
    before, after = (fitted(half, *MOST_CROP_PIXELS) for half in (comparison.before, comparison.after))
    sheet = contact_sheet([("Before", before), ("After", after)], columns=2)
    return View(await anyio.to_thread.run_sync(encode_png, sheet), " ".join([*said, remark]))
