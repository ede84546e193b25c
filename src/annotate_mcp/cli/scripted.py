"""Plays a reviewer of the sample app, with the mouse and keys that a person would use."""

import math
from pathlib import Path

import anyio
from playwright.async_api import Error, Locator, Page, expect

from annotate_mcp.browser.tab import Tab
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box

_RING_POINTS = 60
AFTER_WAITING_MESSAGES = """new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve();
    port2.postMessage(0);
})"""


async def play_reviewer(tab: Tab, picture: Path | None) -> None:
    page = tab.page
    [panel] = page.main_frame.child_frames
    note = panel.get_by_role("textbox", name="Note")

    async def write(words: str) -> None:
        await expect(note).to_be_focused()
        await page.keyboard.type(words)

    try:
        await _take(page, "Alt+C")
        await _click(page, page.get_by_test_id("revenue-change"))
        await write("Revenue went up, so this should be green")
        await page.keyboard.press("Enter")

        await _take(page, "Alt+P")
        late = page.get_by_role("row").filter(has_text="Overdue")
        await _ring(page, (await _box(late.first)).joined(await _box(late.last)))
        await write("Overdue orders should stand out")
        await page.keyboard.press("Enter")

        await _take(page, "Alt+C")
        await _click(page, page.get_by_role("row", name="#1045").get_by_role("button", name="Refund"))
        await write("Ask before refunding")
        if picture:
            # The overlay hides for a moment while the pin's own picture is taken.
            await tab.capture()
            await anyio.Path(picture).write_bytes(await page.screenshot(caret="initial"))
        await page.keyboard.press("Control+Enter")
    except (Error, AssertionError) as error:
        raise AnnotateError(
            "The scripted review was interrupted. Run it again, and keep the mouse off its window."
        ) from error


async def _take(page: Page, key: str) -> None:
    """The browser would put a script's next press ahead of the panel's word of the tool."""
    await page.keyboard.press(key)
    await page.evaluate(AFTER_WAITING_MESSAGES)


async def _box(element: Locator) -> Box:
    box = await element.bounding_box()
    assert box is not None
    return Box(**box)


async def _click(page: Page, element: Locator) -> None:
    box = await _box(element)
    await page.mouse.move(box.right - 4, box.y + 4, steps=8)
    await page.mouse.down()
    await page.mouse.up()


async def _ring(page: Page, box: Box) -> None:
    """A rounded loop that overshoots its start, as a hand's does."""

    def squarish(value: float) -> float:
        return math.copysign(abs(value) ** 0.45, value)

    for step in range(_RING_POINTS + 4):
        angle = math.tau * step / _RING_POINTS - 2.4
        slack = 6 + step / 8
        x = box.x + box.width / 2 + (box.width / 2 + slack) * squarish(math.cos(angle))
        y = box.y + box.height / 2 + (box.height / 2 + slack / 2) * squarish(math.sin(angle))
        await page.mouse.move(x, y)
        if step == 0:
            await page.mouse.down()
    await page.mouse.up()
