"""How long a look-up takes, and what the hooks add to a page's load."""

import statistics
import time
from pathlib import Path

import anyio
from playwright.async_api import async_playwright

from annotate_mcp.access import Access
from annotate_mcp.browser.inspector import Inspector
from annotate_mcp.browser.problems import Problems
from annotate_mcp.changes import Changes
from annotate_mcp.review import Review, Store
from annotate_mcp.source.project import Project
from tests.harness.node import node
from tests.harness.waiting import run

LOADS = 21
HOOKS = "import { installHooks } from './src/source/hooks'; installHooks('.')"
# From the start of the navigation until the page has loaded and has that element.
STOPWATCH = """window.ready = new Promise((resolve) => {
    const isReady = () => document.readyState === 'complete' && document.querySelector(%r);
    const look = () => isReady() && resolve(performance.now());
    new MutationObserver(look).observe(document, { childList: true, subtree: true });
    addEventListener('load', look);
})"""


def look_up_times(agent, elements):
    """Milliseconds for each element's line, and for line and styles, by the server's own code."""

    async def measure():
        port = (agent.profile / "DevToolsActivePort").read_text().split()[0]
        async with async_playwright() as playwright:
            browser = await playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}", no_defaults=True)
            access = Access([], Review(Store(agent.folder, Changes())), Changes())
            inspector = Inspector(browser.contexts[0].pages[0], Project(agent.project), access, Problems(""))
            times = [await timed(inspector, element) for element in elements]
            with anyio.CancelScope(shield=True):
                await inspector.close()
            return times

    async def timed(inspector, element):
        start = time.perf_counter()
        subject = await inspector.find([], element["selector"], element["tag"])
        await inspector.source_of(subject)
        found = time.perf_counter()
        await inspector.styles_of(subject)
        return 1000 * (found - start), 1000 * (time.perf_counter() - start)

    return run(measure)


def load_times(browser, url, selector):
    """Median milliseconds, and the median of what the hooks add in pairs of turns."""
    building = (
        f"require('esbuild').buildSync({{stdin: {{contents: {HOOKS!r}, resolveDir: '.'}}, bundle: true}})"
    )
    overlay = Path(__file__).parents[2] / "overlay"
    hooks = node("--input-type=commonjs", "-e", building, cwd=overlay)
    assert "_debugStack" in hooks
    pages = [browser.new_page(), browser.new_page()]
    pages[1].add_init_script(hooks)
    for page in pages:
        page.add_init_script(STOPWATCH % selector)
        page.goto(url)
        page.evaluate("ready")

    def load(index):
        pages[index].reload()
        return pages[index].evaluate("ready")

    rounds = [{index: load(index) for index in (turn % 2, 1 - turn % 2)} for turn in range(LOADS)]
    for page in pages:
        page.context.close()
    added = statistics.median(each[1] / each[0] - 1 for each in rounds)
    return f"{statistics.median(each[0] for each in rounds):.0f}", f"{added:+.0%}"
