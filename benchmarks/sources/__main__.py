"""Pins elements on real dev servers, before and after an edit, and checks each mark's line.

Run: uv run python -m benchmarks.sources [a word of an app's name]...
"""

import statistics
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error

from benchmarks.rig import heading, reviewing, row
from benchmarks.sources.apps import APPS
from benchmarks.sources.timing import load_times, look_up_times
from benchmarks.sources.truth import NUMBERED, Truth
from tests.harness.dev_server import dev_server
from tests.harness.sources import place_of

MOST_ELEMENTS = 24  # Of an app, each from another line.
OUTCOMES = ["right", "right guess", "wrong guess", "no answer", "wrong"]
# A point at which a click lands on the element itself.
POINT = """(selector) => {
    const element = document.querySelector(selector);
    element?.scrollIntoView({ block: 'center', behavior: 'instant' });
    const { x, y, width, height } = element?.getBoundingClientRect() ?? {};
    const shares = [0.5, 0.25, 0.75, 0.04, 0.96];
    const points = shares.flatMap((a) => shares.map((b) => [x + width * a, y + height * b].map(Math.round)));
    return width ? points.find((point) => document.elementFromPoint(...point) === element) : null;
}"""
STILL = """() => new Promise((resolve) => {
    let timer = setTimeout(resolve, 700);
    new MutationObserver(() => { clearTimeout(timer); timer = setTimeout(resolve, 700); })
        .observe(document, { childList: true, subtree: true });
})"""


def load(reviewer, url):
    """Until it stays: a dev server reloads a page whose dependencies it has only just bundled."""

    def has_settled():
        with suppress(Error):
            reviewer.page.goto(url, timeout=90_000)
            reviewer.page.wait_for_function("document.body.innerText.trim()")
            reviewer.page.evaluate(STILL)
            return True

    reviewer.until(has_settled, 120)


def spread_over(items, count):
    return items if len(items) <= count else [items[index * len(items) // count] for index in range(count)]


def pin_all(reviewer, selectors, numbers):
    """Each element that a pin landed on, with the number of its tag."""
    pinned = []
    for selector in selectors:
        if not (point := reviewer.page.evaluate(POINT, selector)):
            continue
        reviewer.take("Comment")
        reviewer.mouse.move(*point, steps=2)
        reviewer.mouse.click(*point)
        reviewer.write("This")
        element = reviewer.save()["elements"][0]
        reviewer.keyboard.press("Escape")
        reviewer.until(lambda: not reviewer.tool)
        reviewer.agent.call("annotate_clear", status="all")
        # A pin on an icon means the button around it.
        finding = "([own, all]) => all.find((each) => document.querySelector(own).matches(each))"
        if hit := reviewer.page.evaluate(finding, [element["selector"], list(numbers)]):
            pinned.append((element, numbers[hit]))
    return list({number: (element, number) for element, number in pinned}.values())


def edit(reviewer, app, truth, numbers):
    """Edit every file that the page has an element from, and wait until all shows. Returns those files."""
    one_of_each = {truth.places[number][0]: number for number in numbers}
    reviewer.page.evaluate("window.isSameLoad = true")
    for number in one_of_each.values():
        truth.edit(number)

    def shows_all():
        with suppress(Error):
            if not app.updates_itself:
                reviewer.page.reload()
            return all(reviewer.page.locator(f"[data-edited='{n}']").count() for n in one_of_each.values())

    reviewer.until(shows_all, 60)
    reviewer.page.evaluate(STILL)
    return set(one_of_each), "hot" if reviewer.page.evaluate("window.isSameLoad") else "reload"


def outcome(found, right):
    if not found:
        return "no answer"
    return ("right" if found.rstrip("?") == right else "wrong") + (" guess" if found.endswith("?") else "")


def measure(name, app, project, misses):
    """Returns the outcomes before and after the edit, and the app's row of times."""
    truth, counts, times = Truth(project), {"before": Counter(), "after": Counter()}, []

    def check(stage, pinned, edited):
        for element, number in pinned:
            found, right = place_of(element), truth.line(number, edited=edited)
            counts[stage][outcome(found, right)] += 1
            if (found or "").rstrip("?") != right:
                ties = [f"{tie['file']}:{tie['line']}" for tie in element.get("source", {}).get("ties", [])]
                misses.append((name, stage, element["tag"], right, found, "yes" if right in ties else "no"))

    with reviewing(project) as reviewer:
        truth.number_tags(app.folders)
        with dev_server(app.command, project, **app.environment) as address:
            numbered = {}
            for page in app.pages:
                load(reviewer, address + page)
                numbered[page] = dict(reviewer.page.evaluate(NUMBERED))
        for page, numbers in numbered.items():
            truth.restore()
            with dev_server(app.command, project, **app.environment) as address:
                load(reviewer, address + page)
                assert not reviewer.page.evaluate(NUMBERED)
                reachable = {n: each for each, n in numbers.items() if reviewer.page.evaluate(POINT, each)}
                chosen = spread_over(list(reachable.values()), MOST_ELEMENTS // len(app.pages))
                check("before", pinned := pin_all(reviewer, chosen, numbers), set())
                times.append(look_up_times(reviewer.agent, [element for element, _ in pinned]))
                edited, update = edit(reviewer, app, truth, [number for _, number in pinned])
                check("after", pin_all(reviewer, chosen, numbers), edited)
                if page == app.pages[-1]:
                    loads = load_times(reviewer.page.context.browser, address + page, chosen[-1])
    for stage, label in (("before", "before"), ("after", f"after ({update})")):
        row(name, label, counts[stage].total(), *(counts[stage][each] for each in OUTCOMES))
    return counts, (name, *time_cells(times), *loads)


def time_cells(pages):
    lines, wholes = zip(*(each for times in pages for each in times[1:]), strict=True)
    cold = max(times[0][1] for times in pages)
    return (
        f"{each:.0f}" for each in (cold, statistics.median(lines), statistics.median(wholes), max(wholes))
    )


def main(apps):
    totals, time_rows, misses = {"before": Counter(), "after": Counter()}, [], []
    heading("App", "Edit", "Elements", *OUTCOMES)
    for name, make in apps.items():
        with tempfile.TemporaryDirectory() as scratch:
            (project := Path(scratch).resolve() / "app").mkdir()
            counts, times = measure(name, make(project), project, misses)
        totals = {stage: totals[stage] + counts[stage] for stage in totals}
        time_rows.append(times)
    for stage, total in totals.items():
        share = (total["right"] + total["right guess"]) / total.total()
        row(f"All: {share:.1%} exact", stage, total.total(), *(total[each] for each in OUTCOMES))
    print()
    heading("App, in ms", "Cold", "Line", "With styles", "Slowest", "Load", "Hooks add")
    for cells in time_rows:
        row(*cells)
    print()
    heading("Missed in", "Edit", "Tag", "Right", "Found", "Among the ties")
    for cells in misses:
        row(*cells)


if __name__ == "__main__":
    main({name: make for name, make in APPS.items() if any(word in name for word in sys.argv[1:] or [""])})
