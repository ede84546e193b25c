"""Kills a real server while a reviewer saves and sends: `uv run python -m benchmarks.kills [COUNT]`."""

import itertools
import random
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error, expect, sync_playwright

from tests.harness.agent import connected_agent
from tests.harness.display import private_display
from tests.harness.site import serving
from tests.harness.windows import reviewer_at

GRID = "<p style='margin:0;line-height:90px'>A line to mark</p>" * 6


def review_until_killed(reviewer, names, confirmed):
    """Records a note only once the panel has said so: by its count, and then by "Sent"."""
    reviewer.keyboard.press("Alt+C")
    for place in itertools.count():
        name = next(names)
        reviewer.mouse.click(80 + place // 6 * 40, 100 + place % 6 * 90)
        reviewer.write(name)
        reviewer.keyboard.press("Enter")
        expect(reviewer.panel.locator(".review .count")).to_be_visible(timeout=2000)
        expect(reviewer.note).to_have_count(0, timeout=2000)
        reviewer.until(lambda: "+" not in reviewer.shown(), 2)
        confirmed[name] = "draft"
        reviewer.keyboard.press("Control+Enter")
        expect(reviewer.panel.locator(".review .count")).to_have_count(0, timeout=2000)
        confirmed[name] = "sent"


def main(kills):
    chance, confirmed = random.Random(1), {}
    names = (f"n{number}" for number in itertools.count())
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        private_display() as display,
        serving(scratch) as site,
        sync_playwright() as playwright,
    ):
        for _ in range(kills):
            with connected_agent(Path(scratch, "project"), display) as agent:
                agent.call("annotate_open", url=site.page(GRID), width=1000, height=700)
                killing = threading.Timer(chance.uniform(0.1, 1.2), agent.process().kill)
                with suppress(Error, AssertionError), reviewer_at(playwright, agent) as reviewer:
                    killing.start()
                    review_until_killed(reviewer, names, confirmed)
                killing.join()
            stored = {mark["note"]: mark["status"] for mark in agent.marks}
            lost = [name for name, status in confirmed.items() if stored.get(name) not in (status, "sent")]
            assert not lost, lost
        damaged = list(agent.folder.glob("store.damaged-*"))
    print(f"{kills} kills, {len(confirmed)} notes confirmed, {len(lost)} lost, {len(damaged)} stores damaged")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
