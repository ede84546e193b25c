"""Times the review tools beside Agentation's, on a usual batch and on one ten times as large.

Agentation's toolbar must be built into the app, so its notes are posted as that would, with no browser.
"""

import json
import statistics
import time
from collections import defaultdict
from functools import partial

import httpx2

from benchmarks import peers
from benchmarks.rig import heading, reviewing, row, scratch_folder, timed
from tests.harness.site import serving

ROUNDS = 7
SIZES = (5, 50)
THINKING_SECONDS = 0.3
PAGE = "<body style='display:grid;grid-template-columns:repeat(8,1fr);gap:48px'>" + "".join(
    f"<button id='b{number}'>Order {number}</button>" for number in range(max(SIZES))
)
JOBS = {
    "send": "From Send to a parked agent",
    "read": "Read the batch again",
    "list": "List the marks",
    "reply": "Reply on one",
    "resolve": "Resolve all",
    "now": "A mark's picture",
    "page": "The page's picture",
    "clear": "Delete all",
    "nothing": "A call that does next to nothing",
}


def ours(reviewer, count, time_of):
    agent = reviewer.agent
    ids = [reviewer.pin(f"#b{number}", "Make it bluer")["id"] for number in range(count)]
    waiting = agent.park()
    reviewer.keyboard.down("Control")

    def send():
        reviewer.keyboard.down("Enter")
        assert waiting.result(10).text.count("> Make it bluer") == count

    time_of("send", send)
    for key in ("Enter", "Control"):
        reviewer.keyboard.up(key)
    time_of("read", partial(agent.call, "annotate_inbox"))
    time_of("list", partial(agent.call, "annotate_list"))
    time_of("now", partial(agent.call, "annotate_screenshot", mark_id=ids[0]))
    time_of("page", partial(agent.call, "annotate_screenshot"))
    time_of("reply", partial(agent.call, "annotate_reply", mark_id=ids[0], text="Which blue?"))
    time_of("resolve", partial(agent.call, "annotate_resolve", ids=ids, note="Done"))
    time_of("clear", partial(agent.call, "annotate_clear", status="all"))
    time_of("nothing", partial(agent.call, "server_metrics"))


def agentation(agent, toolbar, count, time_of):
    session = toolbar.post("/sessions", json={"url": "http://localhost/"}).json()["id"]
    # One second is the shortest that it gathers notes for. Its default is ten.
    waiting = agent.start("agentation_watch_annotations", sessionId=session, batchWindowSeconds=1)
    ids = []

    def send():
        for number in range(count):
            note = {"comment": "Make it bluer", "element": "button", "elementPath": f"#b{number}"}
            ids.append(toolbar.post(f"/sessions/{session}/annotations", json=note).json()["id"])
        assert json.loads(waiting.result(10).text)["count"] == count

    time_of("send", send)
    time_of("read", partial(agent.call, "agentation_get_pending", sessionId=session))
    time_of("list", partial(agent.call, "agentation_get_session", sessionId=session))
    time_of("reply", partial(agent.call, "agentation_reply", annotationId=ids[0], message="Which blue?"))
    time_of(
        "resolve",
        lambda: [agent.call("agentation_resolve", annotationId=each, summary="Done") for each in ids],
    )


def report(count, own, peer):
    heading(f"{count} notes, median ms", "Annotate", peers.AGENTATION, "Against it")
    for job, title in JOBS.items():
        mine = statistics.median(own[job])
        theirs = statistics.median(peer[job]) if job in peer else None
        row(title, f"{mine:.0f}", *((f"{theirs:.0f}", f"{theirs / mine:.2f}×") if theirs else ("", "")))


def main():
    command, port = peers.agentation_command()
    with (
        scratch_folder() as folder,
        serving(folder) as site,
        reviewing() as reviewer,
        peers.peer_server(command, folder) as peer,
        httpx2.Client(base_url=f"http://localhost:{port}", trust_env=False) as toolbar,
    ):
        reviewer.agent.call("annotate_open", url=site.page(PAGE))
        for count in SIZES:
            journeys = {
                partial(ours, reviewer): defaultdict(list),
                partial(agentation, peer, toolbar): defaultdict(list),
            }
            for _ in range(ROUNDS):
                for journey, taken in journeys.items():

                    def time_of(job, work, taken=taken):
                        time.sleep(THINKING_SECONDS)
                        taken[job].append(timed(work))

                    journey(count, time_of)
            report(count, *journeys.values())


if __name__ == "__main__":
    main()
