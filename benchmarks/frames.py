"""Counts the page's frames during gestures among 200 marks."""

import math
import time
from itertools import pairwise

from benchmarks.rig import heading, reviewing, row, third_party_site
from tests.harness.waiting import until

MARKS = 200
SECONDS = 4
INPUTS_A_SECOND = 120

RECORD = """() => {
    const times = window.frameTimes = [];
    requestAnimationFrame(function tick(time) {
        times.push(time);
        if (times === window.frameTimes) requestAnimationFrame(tick);
    });
}"""
STOP = "() => { const times = frameTimes; frameTimes = null; return times }"


def fill_with_marks(reviewer, count):
    """Pins, and every fifth a ring, in a grid over the viewport."""
    for index in range(count):
        x, y = 40 + index % 20 * 61, 70 + index // 20 * 62
        if index % 5:
            reviewer.take("Comment")
            reviewer.mouse.click(x, y)
        else:
            reviewer.take("Pencil")
            reviewer.stroke(
                [(x + 16 * math.cos(step / 2), y + 12 * math.sin(step / 2)) for step in range(13)]
            )
        reviewer.write("x")
        reviewer.save()
    reviewer.keyboard.press("Escape")
    until(lambda: len(reviewer.shown()) == count)


def frames_during(reviewer, step):
    """Frames a second, and the longest frame in ms."""
    reviewer.page.evaluate(RECORD)
    started = time.perf_counter()
    while (elapsed := time.perf_counter() - started) < SECONDS:
        step(elapsed)
        time.sleep(max(0, elapsed + 1 / INPUTS_A_SECOND - (time.perf_counter() - started)))
    times = reviewer.page.evaluate(STOP)
    longest = max(later - earlier for earlier, later in pairwise(times))
    return f"{(len(times) - 1) * 1000 / (times[-1] - times[0]):.1f}", f"{longest:.0f}"


def main():
    with third_party_site() as site, reviewing() as reviewer:
        mouse, agent = reviewer.mouse, reviewer.agent
        agent.call("annotate_open", url=site.url("/production/tables.html"))
        reviewer.page.wait_for_load_state("networkidle")
        fill_with_marks(reviewer, MARKS)

        def wander(elapsed):
            mouse.move(640 + 400 * math.cos(elapsed * 3), 360 + 240 * math.sin(elapsed * 4))

        def held(title, start):
            mouse.move(*start)
            mouse.down()
            row(title, *frames_during(reviewer, wander))
            mouse.up()
            reviewer.keyboard.press("Escape")

        heading("Gesture", "Frames a second", "Longest frame, ms")
        row("Nothing", *frames_during(reviewer, lambda _: None))
        reviewer.take("Comment")
        row("Picking", *frames_during(reviewer, wander))
        reviewer.take("Pencil")
        held("Drawing", (400, 760))
        held("Dragging a pin", reviewer.number_of(agent.marks[41]))
        held("Dragging a drawing", reviewer.number_of(agent.marks[60]))
        row("Scrolling", *frames_during(reviewer, lambda elapsed: mouse.wheel(0, 12 * math.sin(elapsed * 5))))


if __name__ == "__main__":
    main()
