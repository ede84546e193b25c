"""What the injected script weighs, and what it adds to a frame that shows no overlay."""

import statistics
from functools import partial
from importlib.resources import files

from benchmarks.rig import heading, reviewing, row, turn_by_turn
from tests.harness.site import serving

ROUNDS = 15
FRAMES = 10

ADD_FRAMES = """async (urls) => {
    const times = [];
    for (const src of urls) {
        const started = performance.now(), frame = Object.assign(document.createElement('iframe'), { src });
        await new Promise((loaded) => { frame.onload = loaded; document.body.append(frame) });
        times.push(performance.now() - started);
    }
    return times;
}"""


def time_a_frame(page, top, urls):
    page.bring_to_front()
    page.goto(top, wait_until="networkidle")
    return statistics.median(page.evaluate(ADD_FRAMES, urls))


def main():
    bundles = files("annotate_mcp.browser")
    script, panel = (len((bundles / name).read_bytes()) / 1000 for name in ("overlay.js", "panel.js"))
    print(f"\nEvery frame gets {script:.0f} KB of script, and the panel's frame {panel:.0f} KB more.")
    with serving(".") as site, reviewing() as reviewer:
        ours = reviewer.page
        bare = ours.context.browser.new_context().new_page()
        top = site.page("<h1>Frames</h1>")
        kinds = {
            "Of the same origin": [site.page("<p>Inside")] * FRAMES,
            "Each of another site": [site.page("<p>Inside", host=f"s{each}.test") for each in range(FRAMES)],
        }
        heading("Loading a frame, median ms", "Bare", "With the script", "Added")
        for name, urls in kinds.items():
            without, with_ = turn_by_turn(
                ROUNDS, *(partial(time_a_frame, page, top, urls) for page in (bare, ours))
            )
            row(name, f"{without:.1f}", f"{with_:.1f}", f"{with_ - without:.1f}")


if __name__ == "__main__":
    main()
