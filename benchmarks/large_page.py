"""What the overlay costs a page of 20,000 elements."""

import math
import statistics

from benchmarks.frames import frames_during
from benchmarks.rig import heading, reviewing, row
from tests.harness.site import serving

CARDS = 2500  # Of eight elements each.
MARKS = 40
ROUNDS = 21
FRAMES = 60
SIZE = {"width": 1280, "height": 800}

PAGE = """<style>
    header { position: sticky; top: 0; padding: 12px; background: white }
    main { display: flex; flex-wrap: wrap; gap: 12px }
    article { width: 250px; padding: 8px; border: 1px solid #ccc }
</style><header>Orders</header><main>""" + "".join(
    f"<article><h3>Order {1000 + number}</h3><p><b>Kettle</b> <span>{number % 97} left</span></p>"
    "<footer><button>Refund</button> <a href='#'>Details</a></footer></article>"
    for number in range(CARDS)
)

# Every frame scrolls. With `changes`, it also rewrites five figures, and twice a second a card comes or goes.
WORK = """async ([frames, changes]) => {
    const main = document.querySelector('main'), figures = main.querySelectorAll('span');
    const extra = main.lastElementChild.cloneNode(true);
    scrollTo(0, 0);
    for (let frame = 0; frame < frames; frame++) {
        await new Promise(requestAnimationFrame);
        scrollBy(0, 10);
        if (!changes) continue;
        for (let each = 0; each < 5; each++)
            figures[(frame * 5 + each) % 200].textContent = `${frame % 97} left`;
        if (frame % 60 == 0) main.prepend(extra);
        if (frame % 60 == 30) extra.remove();
    }
}"""


def main_thread_ms(page, *, changes):
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    page.bring_to_front()
    page.mouse.move(640, 400)  # A page under the pointer is hit-tested as it scrolls.
    before = spent()
    page.evaluate(WORK, [FRAMES, changes])
    return (spent() - before) * 1000 / FRAMES


def compare(title, bare, ours, *, changes):
    """Turn by turn, so that both meet the same machine."""
    rounds = [[main_thread_ms(page, changes=changes) for page in (bare, ours)] for _ in range(ROUNDS)]
    without, with_ours = map(statistics.median, zip(*rounds, strict=True))
    low, ratio, high = statistics.quantiles(after / before for before, after in rounds)
    row(title, f"{without:.1f}", f"{with_ours:.1f}", f"{ratio:.2f}", f"{low:.2f} to {high:.2f}")


def place_marks(reviewer):
    for index in range(MARKS):
        target = reviewer.page.locator("article").nth(index * 2).locator(("button", "h3", "b")[index % 3])
        target.evaluate("(element) => element.scrollIntoView({ block: 'center' })")
        reviewer.pin(target, "x")
    reviewer.keyboard.press("Escape")


def main():
    with serving(".") as site, reviewing() as reviewer:
        url, page, mouse = site.page(PAGE), reviewer.page, reviewer.mouse
        reviewer.agent.call("annotate_open", url=url, **SIZE)
        # The same browser, in a context that has no init script.
        bare = page.context.browser.new_context(viewport=SIZE).new_page()
        bare.goto(url)
        heading("Page", "Bare, ms a frame", "With the overlay", "Median ratio", "Quartiles")
        compare("Scrolls and changes, no marks", bare, page, changes=True)
        place_marks(reviewer)
        compare(f"Scrolls and changes, {MARKS} marks", bare, page, changes=True)
        compare(f"Only scrolls, {MARKS} marks", bare, page, changes=False)
        bare.context.close()

        def wander(elapsed):
            mouse.move(640 + 400 * math.cos(elapsed * 3), 360 + 240 * math.sin(elapsed * 4))

        print()
        heading("Gesture", "Frames a second", "Longest frame, ms")
        page.evaluate("scrollTo(0, 0)")
        row("Taking a tool", *frames_during(reviewer, lambda _: reviewer.tool or reviewer.take("Comment")))
        row("Picking", *frames_during(reviewer, wander))
        reviewer.take("Pencil")
        reviewer.come_to_front()
        mouse.move(20, 700)
        mouse.down()
        row("Drawing", *frames_during(reviewer, wander))
        mouse.up()


if __name__ == "__main__":
    main()
