"""A long day: 500 marks, 500 navigations and 100 batches in one server, and 500 marks on one document."""

import time

from benchmarks.rig import heading, reviewing, row, third_party_site

BATCHES = 100
REST_SECONDS = 6  # The agent is at work on a batch for longer.
PAGES = ("index", "tables", "form", "inbox", "login")
PLACES = [(330 + 150 * each, 130 + 90 * each) for each in range(5)]


def footprint(reviewer):
    """The server's MB, its driver's, and the page's heap in MB and nodes once collected."""
    time.sleep(REST_SECONDS)
    server = reviewer.agent.process()
    [driver] = server.children()
    reviewer.devtools.send("HeapProfiler.collectGarbage")
    heap = reviewer.devtools.send("Runtime.getHeapUsage")["usedSize"]
    sizes = (server.memory_info().rss, driver.memory_info().rss, heap)
    return *(f"{size / 1e6:.1f}" for size in sizes), reviewer.devtools.send("Memory.getDOMCounters")["nodes"]


def pin(reviewer, place):
    reviewer.take("Comment")
    reviewer.mouse.click(*place)
    reviewer.write("Make it bluer")
    return reviewer.save()["id"]


def hand_over(reviewer, ids):
    batch = reviewer.send()
    assert len(reviewer.agent.call("annotate_wait", ack=batch - 1).images) == len(ids)
    reviewer.agent.call("annotate_resolve", ids=ids, note="Done")


def wandering(reviewer, site, batch):
    """Every mark is on an address of its own, and is kept."""
    ids = []
    for page, place in zip(PAGES, PLACES, strict=True):
        reviewer.agent.call("annotate_open", url=site.url(f"/production/{page}.html?batch={batch}"))
        ids.append(pin(reviewer, place))
    hand_over(reviewer, ids)


def staying(reviewer, site, batch):
    """The document is never replaced, so whatever a deleted mark leaves in it shows."""
    if batch == 1:
        reviewer.agent.call("annotate_open", url=site.url("/production/tables.html"))
    hand_over(reviewer, [pin(reviewer, place) for place in PLACES])
    reviewer.agent.call("annotate_clear")
    reviewer.until(lambda: not reviewer.shown())  # Or the next click would be on a mark.


DAYS = [("A navigation for each mark", wandering), ("One document", staying)]


def main():
    for title, day in DAYS:
        heading(f"{title}: marks so far", "Server, MB", "Driver, MB", "Page's heap, MB", "Page's nodes")
        with third_party_site() as site, reviewing() as reviewer:
            for batch in range(1, BATCHES + 1):
                day(reviewer, site, batch)
                if batch % 20 == 0:
                    row(batch * len(PLACES), *footprint(reviewer))


if __name__ == "__main__":
    main()
