"""Times a figure's refresh, and counts frames while hovering."""

import io
import math
import time

import numpy as np
from matplotlib.figure import Figure

from benchmarks.frames import frames_during
from benchmarks.rig import heading, reviewing, row, spread

POINTS = 50_000

# Resolves to the time of the first frame after the one that has a new drawing.
NEXT_DRAWING = """() => {
    const old = document.querySelector('.shown');
    window.drawnAt = new Promise((resolve) => requestAnimationFrame(function look() {
        if (document.querySelector('.shown') === old) requestAnimationFrame(look);
        else requestAnimationFrame(() => resolve(Date.now()));
    }));
}"""


def saved(draw, kind, seed):
    figure = Figure(figsize=(9, 6), layout="constrained")
    draw(figure, np.random.default_rng(seed))
    figure.savefig(file := io.BytesIO(), format=kind, dpi=200)
    return file.getvalue()


def panels(figure, random):
    for axes in figure.subplots(2, 2).flat:
        for name in ("control", "low dose", "high dose"):
            axes.plot(random.normal(size=500).cumsum(), label=name)
        axes.set(xlabel="Time (s)", ylabel="Response", title="A random walk")
        axes.legend()


def scatter(figure, random):
    figure.subplots().scatter(*random.normal(size=(2, POINTS)), s=4, alpha=0.4)


def coloured_scatter(figure, random):
    figure.subplots().scatter(*random.normal(size=(2, POINTS)), s=4, c=random.random(POINTS))


def refreshes(reviewer, path, versions, count):
    """Milliseconds from the end of each write until the new figure has been drawn."""
    for index in range(1, count + 1):
        reviewer.page.evaluate(NEXT_DRAWING)
        path.write_bytes(versions[index % len(versions)])
        written = time.time() * 1000
        yield reviewer.page.evaluate("drawnAt") - written
        time.sleep(0.5)


def main():
    cases = {
        "Four panels, SVG": (panels, "svg", 20),
        "Four panels, PNG of 1800×1200": (panels, "png", 20),
        f"{POINTS:,} points, SVG": (scatter, "svg", 3),
        f"{POINTS:,} points in their own colours, SVG": (coloured_scatter, "svg", 3),
    }
    with reviewing() as reviewer:

        def wander(elapsed):
            reviewer.mouse.move(640 + 480 * math.cos(elapsed * 3), 360 + 320 * math.sin(elapsed * 4))

        heading("Figure", "KB", "Refresh, median ms", "Worst", "Hovering, frames a second", "Longest, ms")
        for title, (draw, kind, count) in cases.items():
            versions = [saved(draw, kind, seed) for seed in range(2)]
            (path := reviewer.agent.project / f"figure.{kind}").write_bytes(versions[0])
            reviewer.leave_all()
            reviewer.agent.call("annotate_open", url=path.name)
            reviewer.come_to_front()
            reviewer.pin("main", across=0.5, down=0.45)
            times = list(refreshes(reviewer, path, versions, count))
            reviewer.page.evaluate("new Promise(requestIdleCallback)")
            row(title, len(versions[0]) // 1000, *spread(times), *frames_during(reviewer, wander))
            reviewer.agent.call("annotate_clear", status="all")


if __name__ == "__main__":
    main()
