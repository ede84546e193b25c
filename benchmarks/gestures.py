"""How soon the overlay answers each gesture, among a usual number of marks and ten times as many."""

import statistics
import time
from collections import defaultdict

from benchmarks.frames import fill_with_marks
from benchmarks.rig import heading, reviewing, row, third_party_site

ROUNDS = 9
COUNTS = (20, 200)
PAUSE_SECONDS = 0.4  # A quick person's, between two gestures.

# Resolves with the wall clock when a match of the selector comes, goes or changes its text.
WATCH = """(selector) => {
    const state = () => document.querySelector(selector)?.textContent, before = state();
    window.answered = new Promise((resolve) => new MutationObserver((_, observer) => {
        if (state() === before) return;
        observer.disconnect();
        resolve(performance.timeOrigin + performance.now());
    }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true }));
}"""


def one_of_each(reviewer, count, time_of):
    mouse, key = reviewer.mouse, reviewer.keyboard.press
    mouse.move(600, 740)
    time_of("Take a tool", lambda: key("Alt+C"), "[aria-label^=Comment][aria-pressed=true]")
    time_of("Click, to the note box", lambda: mouse.click(600, 740), "textarea")
    reviewer.write("x")
    time_of("Save, to the new count", lambda: key("Enter"), ".review .count")
    place = reviewer.until(
        lambda: len(marks := reviewer.agent.marks) > count and reviewer.number_of(marks[-1])
    )
    mouse.move(*place)
    time_of("Open a mark", lambda: mouse.click(*place), "textarea")
    key("Escape")
    time_of("Open the list", lambda: key("Alt+R"), ".list")
    time_of("Close it", lambda: key("Alt+R"), ".list")
    reviewer.take("Erase")
    time_of("Erase", lambda: mouse.click(*place), ".undoable")
    time_of("Undo", lambda: key("Control+z"), ".review .count")
    reviewer.agent.call("annotate_clear", ids=[reviewer.agent.marks[-1]["id"]])
    key("Escape")


def measure(url, count):
    taken = defaultdict(list)
    with reviewing() as reviewer:
        reviewer.agent.call("annotate_open", url=url)
        reviewer.page.wait_for_load_state("networkidle")
        fill_with_marks(reviewer, count)

        def time_of(name, gesture, selector):
            time.sleep(PAUSE_SECONDS)
            reviewer.panel.evaluate(WATCH, selector)
            started = time.time() * 1000
            gesture()
            taken[name].append(reviewer.panel.evaluate("answered") - started)

        for _ in range(ROUNDS):
            one_of_each(reviewer, count, time_of)
    return {name: statistics.median(times) for name, times in taken.items()}


def main():
    with third_party_site() as site:
        medians = [measure(site.url("/production/tables.html"), count) for count in COUNTS]
    heading("Gesture, median ms", *(f"Among {count} marks" for count in COUNTS))
    for name in medians[0]:
        row(name, *(f"{each[name]:.0f}" for each in medians))


if __name__ == "__main__":
    main()
