"""Pictures of the review window for the agent: the page with its ink, or one mark."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

import anyio

from annotate_mcp import urls
from annotate_mcp.browser import ink
from annotate_mcp.browser.protocol import Sighted, Sighting
from annotate_mcp.browser.running import RunningWindow
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.tab import Tab
from annotate_mcp.clients import RESULT_PICTURE_SIDE
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.imaging import Canvas, Picture, encode_png
from annotate_mcp.review import markdown
from annotate_mcp.review.models import Mark
from annotate_mcp.review.wording import name_ids

LOOK_SECONDS = 3
_MOST_PAGE_PIXELS = (1920, RESULT_PICTURE_SIDE)


@dataclass(frozen=True)
class View:
    png: bytes
    caption: str


async def page_view(window: RunningWindow | None, services: Services, *, full_page: bool) -> View:
    if not window:
        raise AnnotateError("No review window is open. Call annotate_open first.")
    tab = window.tab
    async with tab.without_scrollbars() if full_page else nullcontext():
        png, area, sighting = await capture(window, tab, services, full_page=full_page)
    marks = {mark.id: mark for mark in services.review.state.marks}
    here = [seen for seen in (sighting.marks if sighting else []) if seen.id in marks]
    shown = [seen for seen in here if _shows(area, seen)]
    inked = [(marks[seen.id], seen) for seen in shown]
    png = await anyio.to_thread.run_sync(
        _render, png, area, lambda page: page.fitted(*_MOST_PAGE_PIXELS), inked
    )

    address = markdown.inline(markdown.clipped(urls.shown(tab.url), 200))
    said = [f"{address} as it is now, {area.width:.0f}×{area.height:.0f} from {area.x:.0f},{area.y:.0f}."]
    groups = {
        "Marks drawn": [seen.id for seen in shown],
        "Out of view": [seen.id for seen in here if seen.element and not _shows(area, seen)],
        "Detached": [seen.id for seen in here if not seen.element],
    }
    said += [f"{title}: {name_ids(ids)}." for title, ids in groups.items() if ids]
    return View(png, " ".join(said))


async def mark_view(window: RunningWindow | None, services: Services, mark: Mark, *, as_marked: bool) -> View:
    """The mark's crop as it is now if that can be had and is wanted, else as it was marked."""
    services.access.require_read(mark.url)
    why = ""
    if not as_marked:
        now = await _mark_now(window, services, mark)
        if isinstance(now, View):
            return now
        why = f", because {now}"
    try:
        png = services.store.shot(mark.id).read_bytes()
    except FileNotFoundError:
        raise AnnotateError(
            f"Mark {mark.id} has no stored shot{why and ' and cannot be seen now' + why}. "
            "Ask the reviewer to bring it into view, then ask for it as it is now."
        ) from None
    return View(png, f"Mark {mark.id} as it was marked{why}.")


async def _mark_now(window: RunningWindow | None, services: Services, mark: Mark) -> View | str:
    """The view, or the reason why there is none."""
    if not window:
        return "the review window is closed"
    if not (tab := window.tabs.showing(mark.url)):
        return "its page is not open"
    if tab.has_dialog:
        return "its page is showing a dialog"
    png, area, sighting = await capture(window, tab, services, full_page=False)
    seen = sighting and sighting.of(mark.id)
    if not seen or not seen.element:
        return "its element is gone or hidden"
    if not _shows(area, seen):
        return "it is scrolled out of view"
    png = await anyio.to_thread.run_sync(
        _render, png, area, partial(ink.crop, mark=mark, seen=seen), [(mark, seen)]
    )
    return View(png, f"Mark {mark.id} as it is now.")


async def capture(
    window: RunningWindow, tab: Tab, services: Services, *, full_page: bool
) -> tuple[bytes, Box, Sighting | None]:
    services.access.require_read(tab.url)
    sighting = None
    if panel := window.bridge.panel_in(tab):
        async with panel.looking(LOOK_SECONDS, veiled=True) as sighting:
            png, area = await _capture_area(tab, sighting, full_page=full_page)
    else:
        png, area = await _capture_area(tab, None, full_page=full_page)
    # The tab may have gone elsewhere while the picture was taken.
    services.access.require_read(tab.url)
    if sighting and not (tab.is_backstage or full_page):
        window.record(tab, sighting)
    return png, area, sighting


async def _capture_area(tab: Tab, sighting: Sighting | None, *, full_page: bool) -> tuple[bytes, Box]:
    if full_page:
        return await tab.capture_document()
    area = sighting.viewport.box if sighting else Box.between(0, 0, *await tab.size())
    return await tab.capture(), area


def _shows(area: Box, seen: Sighted) -> bool:
    return seen.element is not None and seen.is_within(area)


def _render(
    png: bytes, area: Box, frame: Callable[[Picture], Picture], marks: list[tuple[Mark, Sighted]]
) -> bytes:
    canvas = Canvas(frame(Picture.decode(png, area)))
    for mark, seen in marks:
        ink.draw(canvas, mark, seen)
    return encode_png(canvas.image)
