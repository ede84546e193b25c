"""Times the review loop and weighs its briefings."""

import json
import random
import re
import time
from collections import defaultdict

from annotate_mcp.cli.demo import SAMPLE_APP
from benchmarks.rig import heading, reviewing, row, spread, third_party_site
from tests.harness.site import serving
from tests.harness.waiting import until

ROUNDS = 15
NOTE = "x"

# Where to mark: the middle of whatever is in view, says something, and is clear of the toolbar.
TARGETS = """() => [...document.querySelectorAll('body *')]
    .filter((element) => !element.children.length && element.textContent.trim() && element.checkVisibility())
    .map((element) => element.getBoundingClientRect().toJSON())
    .filter((box) => box.width > 8 && box.top > 40 && box.bottom < 660 && box.left > 30 && box.right < 1250)
"""


def five_apart(boxes, choose):
    """A click on another mark would edit that one."""
    chosen = []
    for box in choose.sample(boxes, len(boxes)):
        if all(abs(box["y"] - other["y"]) > 90 or abs(box["x"] - other["x"]) > 400 for other in chosen):
            chosen.append(box)
    return chosen[:5]


def mark_five(reviewer, boxes, leave_last_open):
    """Four pins and a ring."""
    for index, box in enumerate(boxes):
        x, y, width, height = (box[side] for side in ("x", "y", "width", "height"))
        reviewer.take("Pencil" if index == 1 else "Comment")
        if index == 1:
            left, top, right, bottom = x - 20, y - 30, min(x + width + 200, 1270), y + height + 60
            reviewer.stroke([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
        else:
            reviewer.mouse.click(x + width / 2, y + height / 2)
        reviewer.write(NOTE)
        if index < 4 or not leave_last_open:
            reviewer.save()
    # A person takes at least this long to type a word, or to find the keys.
    time.sleep(0.5)


def measure(reviewer, urls):
    agent, figures, choose = reviewer.agent, defaultdict(list), random.Random(1)
    for round_number in range(2 * ROUNDS):
        agent.call("annotate_open", url=urls[round_number % len(urls)])
        reviewer.page.wait_for_load_state("networkidle")
        leave_last_open = round_number >= ROUNDS
        waiting = agent.park()
        mark_five(reviewer, five_apart(reviewer.page.evaluate(TARGETS), choose), leave_last_open)

        reviewer.keyboard.down("Control")
        arrivals = []
        waiting.add_done_callback(lambda _, arrivals=arrivals: arrivals.append(time.perf_counter()))
        started = time.perf_counter()
        reviewer.keyboard.down("Enter")
        answer = waiting.result(10)
        until(lambda arrivals=arrivals: arrivals)
        for key in ("Enter", "Control"):
            reviewer.keyboard.up(key)

        assert len(answer.images) == 5, answer.text
        timing = "Save the fifth and send, ms" if leave_last_open else "Send five marks, ms"
        figures[timing].append((arrivals[0] - started) * 1000)
        for section, kind in re.findall(
            r"(^## \d+ · (\w+).*?)(?=^## |^When done)", answer.text, re.DOTALL | re.MULTILINE
        ):
            figures[f"Briefing of a {kind}, bytes"].append(len(section.replace(f"> {NOTE}\n", "").encode()))
        agent.call("annotate_clear", status="all")
    return figures


def main():
    with serving(SAMPLE_APP) as sample, third_party_site() as admin, reviewing() as reviewer:
        sites = {
            "Sample app": [sample.url("/")],
            "Gentelella": [
                admin.url(f"/production/{name}.html") for name in ("index", "tables", "form", "inbox")
            ],
        }
        heading("Pages", "Figure", "Median", "Largest", "Samples")
        for site, urls in sites.items():
            for name, values in sorted(measure(reviewer, urls).items(), reverse=True):
                row(site, name, *spread(values), len(values))
        definitions = [tool.model_dump(by_alias=True, exclude_none=True) for tool in reviewer.agent.tools()]
        print(f"\nTool definitions: {len(json.dumps(definitions, separators=(',', ':')))} bytes")


if __name__ == "__main__":
    main()
