"""Times the page tools beside two other servers.

All three drive the same Chromium, headless at 1280×720, on the same third-party pages, and take turns.
"""

import json
import re
import statistics
import time
from collections import defaultdict
from contextlib import ExitStack

from benchmarks.peers import (
    PLAYWRIGHT_MCP,
    VISUAL_ANNOTATION,
    peer_server,
    playwright_mcp_command,
    visual_annotation_command,
)
from benchmarks.rig import browser_path, heading, row, scratch_folder, third_party_site
from tests.harness.agent import OFFLINE, connected_agent

ROUNDS = 9
JOBS = ("open", "list", "screenshot", "highlight", "click", "fill")
# A large page and a small one: on each, the words of a button and the selector of a field.
PAGES = {"form": ("Messages", "#projectName"), "login": ("Google", "#email")}
# No agent calls again sooner, and one server's trailing work must not be charged to the next.
THINKING_SECONDS = 0.3


def ours(call, url, words, field):
    call("open", "page_open", url=url)
    button = re.search(rf"^(e\d+) .*{words}", call("list", "page_inspect"), re.MULTILINE)[1]
    call("screenshot", "page_screenshot")
    call("highlight", "page_screenshot", target=button, annotations=[{"type": "ellipse"}])
    call("click", "page_act", action="click", target=button)
    call("fill", "page_act", action="fill", target=field, value="Harbour")


def playwright_mcp(call, url, words, field):
    call("open", "browser_navigate", url=url)
    button = re.search(rf"{words}.*?\[ref=(\w+)\]", call("list", "browser_snapshot"))[1]
    call("screenshot", "browser_take_screenshot")
    call("click", "browser_click", target=button)
    call("fill", "browser_type", target=field, text="Harbour")


def visual_annotation(call, url, words, field):
    call("open", "navigate", url=url)
    listed = json.loads(call("list", "inspect_elements"))["elements"]
    button = next(each["id"] for each in listed if words in json.dumps(each))
    call("screenshot", "screenshot_viewport")
    call("highlight", "highlight_element", element_id=button)


def servers(stack, folder):
    options = {"executablePath": str(browser_path()), "args": OFFLINE, "chromiumSandbox": False}
    (config := folder / "config.json").write_text(json.dumps({"browser": {"launchOptions": options}}))
    node = [
        *playwright_mcp_command(),
        "--headless",
        "--isolated",
        "--viewport-size=1280x720",
        "--config",
        config,
    ]
    annotate = connected_agent(folder / "project", {"ANNOTATE_BROWSER": str(browser_path())})
    return {
        ours: stack.enter_context(annotate),
        playwright_mcp: stack.enter_context(peer_server(node, folder)),
        visual_annotation: stack.enter_context(peer_server(visual_annotation_command(), folder)),
    }


def measure(agents, page):
    """Medians in milliseconds, by server and job. A first round, which starts the browsers, is left out."""
    times = {journey: defaultdict(list) for journey in agents}
    for _ in range(1 + ROUNDS):
        for journey, agent in agents.items():

            def call(job, tool, agent=agent, taken=times[journey], **arguments):
                time.sleep(THINKING_SECONDS)
                started = time.perf_counter()
                answer = agent.call(tool, **arguments)
                taken[job].append((time.perf_counter() - started) * 1000)
                return answer.text

            journey(call, *page)
    return [{job: statistics.median(each[1:]) for job, each in jobs.items()} for jobs in times.values()]


def main():
    with ExitStack() as stack:
        site = stack.enter_context(third_party_site())
        agents = servers(stack, stack.enter_context(scratch_folder()))
        for name, targets in PAGES.items():
            report(name, *measure(agents, (site.url(f"/production/{name}.html"), *targets)))


def report(page, own, *peers):
    heading(f"Median ms, {page}.html", "Annotate", PLAYWRIGHT_MCP, VISUAL_ANNOTATION, "Against the faster")
    gains = [min(peer[job] for peer in peers if job in peer) / own[job] for job in JOBS]
    for job, gain in zip(JOBS, gains, strict=True):
        row(job, *(f"{each[job]:.0f}" if job in each else "" for each in (own, *peers)), f"{gain:.2f}×")
    row("geometric mean", "", "", "", f"{statistics.geometric_mean(gains):.2f}×")


if __name__ == "__main__":
    main()
