"""What many stored marks cost, and what a parked server does."""

import time

from benchmarks.rig import heading, reviewing, row, spread
from tests.harness import stores
from tests.harness.site import serving
from tests.harness.waiting import until

COUNTS = (0, 500, 2000, 8000)
SAVES = 15
PARKED_SECONDS = 60

# From Enter going down until the panel shows the mark as stored.
TIME_A_SAVE = """() => {
    const count = () => document.querySelector('.review .count')?.textContent, before = count();
    window.saved = new Promise((resolve) => addEventListener('keydown', ({ timeStamp }) => {
        new MutationObserver(() => count() !== before && resolve(performance.now() - timeStamp))
            .observe(document.body, { subtree: true, childList: true, characterData: true });
    }, { once: true, capture: true }));
}"""


def time_saves(reviewer):
    times = []
    for index in range(SAVES):
        reviewer.begin_pin(f"p >> nth={index}", "x", across=index / SAVES / 2 + 0.05)
        time.sleep(0.3)  # A quick typist's word.
        reviewer.panel.evaluate(TIME_A_SAVE)
        reviewer.keyboard.press("Enter")
        times.append(reviewer.panel.evaluate("saved"))
    return times


def megabytes(process):
    return f"{process.memory_info().rss / 1e6:.1f}"


def parked(agent):
    """The server's share of a core, and its memory before and after."""
    server = agent.process()
    waiting = agent.park(timeout_seconds=2 * PARKED_SECONDS)
    time.sleep(3)
    before = megabytes(server)
    server.cpu_percent()
    time.sleep(PARKED_SECONDS)
    assert not waiting.done()
    share, after = server.cpu_percent(), megabytes(server)
    return f"Parked for {PARKED_SECONDS} s: {share}% of a core, {before} to {after} MB"


def main():
    heading("Marks stored", "Save, median ms", "Largest", "Send, ms", "Server, MB")
    for count in COUNTS:
        with serving(".") as site, reviewing() as reviewer:
            agent = reviewer.agent
            stores.fill(agent.folder, count, status="resolved")
            agent.call("annotate_open", url=site.page("<p style='margin:24px'>Line</p>" * SAVES))
            saves = time_saves(reviewer)
            until((agent.folder / "shots" / f"{count + SAVES}.png").exists)
            waiting = agent.park()
            time.sleep(1)
            started = time.perf_counter()
            reviewer.keyboard.press("Control+Enter")
            batch = waiting.result(10)
            sending = (time.perf_counter() - started) * 1000
            assert batch.text.count("> x") == SAVES
            row(count, *spread(saves), f"{sending:.0f}", megabytes(agent.process()))
            if count == 2000:
                agent.call("annotate_wait", ack=1, timeout_seconds=0)
                idle = parked(agent)
    print(f"\n{idle}")


if __name__ == "__main__":
    main()
