"""Playwright's ARIA snapshot, without passwords and without frames that the agent may not read."""

import json
import re

from annotate_mcp.browser.driving.facts import Fact
from annotate_mcp.browser.driving.page import LivePage, Pane
from annotate_mcp.browser.driving.targets import Target
from annotate_mcp.browser.driving.typed_passwords import MASK
from annotate_mcp.browser.driving.waiting import NotYet

_FRAME_AND_CONTENT = re.compile(r"^( *)(- '?iframe.*\[ref=(\w+)\].*):$(?:\n\1 .*)*", re.MULTILINE)
_NAME = re.compile(r"""^( *- '?\w+ ")((?:[^"\\\n]|\\.)*)""", re.MULTILINE)


class _Password(Fact):
    value: str
    is_in_names: bool


async def snapshot(page: LivePage, scope: Target | None = None, *, boxes: bool = False) -> str:
    """Each ref is a target. Boxes are in the viewport of their own frame."""
    root = (await page.locate(scope)).locator if scope else page.tab.page

    async def take() -> str:
        panes = [pane async for pane in page.panes()]
        passwords = await _passwords(panes)
        tree = await root.aria_snapshot(mode="ai", boxes=boxes)
        page.probe.snapshot_tab = page.tab
        if passwords != await _passwords(panes):
            raise NotYet("A password is being typed. Try again.")
        for password in passwords:
            tree = _without(password, tree)
        return await _without_unreadable_frames(tree, page)

    # Playwright's plainest refs would be taken for the ids of a listing.
    return (await page.patience.until(take)).replace(" [ref=e", " [ref=f0e")


async def _passwords(panes: list[Pane]) -> list[_Password]:
    return [each for pane in panes for each in await pane.ask(list[_Password], "passwords")]


def _without(password: _Password, tree: str) -> str:
    """Only where it is the field's value, because hiding `admin` everywhere would garble the page."""
    if not (plain := " ".join(password.value.split())):
        return tree
    in_quotes = json.dumps(plain, ensure_ascii=False)
    tree = re.sub(rf"(?m): ({re.escape(plain)}|{re.escape(in_quotes)})$", f": {MASK}", tree)
    escaped = in_quotes[1:-1]

    def masked(name: re.Match[str]) -> str:
        return name[1] + name[2].replace(escaped, MASK).replace(escaped.replace("'", "''"), MASK)

    return _NAME.sub(masked, tree) if password.is_in_names else tree


async def _without_unreadable_frames(tree: str, page: LivePage) -> str:
    readable = [pane.frame async for pane in page.panes()]
    start = 0
    while frame := _FRAME_AND_CONTENT.search(tree, start):
        start = frame.end(2)
        element = await page.by_ref(frame[3])
        if not element or await element.content_frame() not in readable:
            tree = f"{tree[:start]} [not readable]{tree[frame.end() :]}"
    return tree
