"""Leaves the agent's own pin on the page that the reviewer has open."""

from annotate_mcp.browser.running import RunningWindow
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.shots import Capture
from annotate_mcp.browser.views import LOOK_SECONDS
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.review import markdown


async def leave_pin(window: RunningWindow, services: Services, target: str, text: str) -> str:
    tab = window.tab
    services.access.require_read(url := tab.url)
    path, count = await tab.find(target)
    if not (panel := window.bridge.panel_in(tab)):
        raise AnnotateError("The page has no toolbar yet. Call annotate_open, then try again.")
    capture = Capture()
    async with panel.looking(LOOK_SECONDS, veiled=True, target=path) as sighting:
        if not (pin := sighting and sighting.pin) or tab.url != url:
            raise AnnotateError("The page changed meanwhile. Try again.")
        if is_in_view := pin.viewport.box.holds(Box.at(pin.box.centre)):
            await services.shots.fill(capture, tab, pin.viewport.box)
    lookup = services.lookups.start(tab, pin)
    mark = services.conversation.pin(lookup.found, url, text)
    services.lookups.store_soon(mark, lookup)
    if is_in_view:
        services.shots.store_soon(mark, capture)
    element = mark.elements[0]
    words = markdown.quoted(markdown.clipped(element.name or element.text or "", 80))
    among = f", the first of {count} visible matches" if count > 1 else ""
    return f"Your pin is mark {mark.id}, on {markdown.code(element.tag)} {words}{among}."
