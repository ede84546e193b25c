"""Times the imaging library and its tools beside their peers, turn by turn."""

import json
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path

from annotate_mcp import imaging
from benchmarks import peers
from benchmarks.imaging import inputs
from benchmarks.rig import heading, row, timed, turn_by_turn
from tests.harness.agent import connected_agent

ROUNDS = 11


@contextmanager
def annot_annotator(folder):
    script = shutil.copy(Path(__file__).with_name("annot.mjs"), peers.node_peer(peers.ANNOT_ANNOTATOR))
    font = files("fontpkg_inter") / "files/Inter[opsz,wght].ttf"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", script, font], cwd=folder, **pipes) as process:

        def do(**job):
            print(json.dumps(job), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield do


def race(title, peer, library, tool):
    theirs, *ours = turn_by_turn(ROUNDS, *(partial(timed, job) for job in (peer, library, tool)))
    row(title, f"{theirs:.0f}", *(f"{each:.0f} ({theirs / each:.1f}×)" for each in ours))


def races(folder, agent, annot, annotools):
    def compare(after):
        found = imaging.compare(folder / "before.png", folder / after)
        return found.changed_pixels, imaging.encode(found.image)

    def sheets(video):
        return [imaging.encode(each, "jpeg") for each in imaging.preview_video(video).pictures(6)]

    shapes = {"image": "after.png", "annotations": inputs.ANNOTATIONS}
    race(
        "Annotate 2560×1600, six shapes",
        partial(annot, **shapes),
        lambda: imaging.encode(imaging.annotate(folder / "after.png", inputs.ANNOTATIONS)),
        partial(agent.call, "image_annotate", **shapes),
    )
    for title, after in (("a small edit", "after.png"), ("all moved", "moved.png")):
        peer = partial(annot, before="before.png", image=after)
        assert peer()["changed_pixels"] == compare(after)[0]
        tool = partial(agent.call, "image_compare", before="before.png", after=after)
        race(f"Compare 2560×1600, {title}", peer, partial(compare, after), tool)
    for title, name in (("a 24 MP JPEG", "24mp.jpg"), ("a 2560×1600 PNG", "after.png")):
        source = str(folder / name)
        race(
            f"Preview {title}",
            partial(annotools.call, "preview_image", source=source),
            lambda source=source: imaging.encode(imaging.preview(source).image, "jpeg"),
            partial(agent.call, "image_preview", source=source),
        )
    for title, name in (("30 s of 720p", "30s-720p.mp4"), ("300 s of 360p", "300s-360p.mp4")):
        source = str(folder / name)
        race(
            f"Preview {title}",
            partial(annotools.call, "preview_video", source=source),
            partial(sheets, source),
            partial(agent.call, "video_preview", source=source),
        )


def peak_megabytes(folder):
    """Of a server that compares twice, and so still holds its last picture."""
    with connected_agent(folder, {}) as agent:
        for _ in range(2):
            agent.call("image_compare", before="50mp.png", after="50mp-turned.png")
        status = Path(f"/proc/{agent.process().pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def main():
    with ExitStack() as stack:
        folder = peers.KEPT / "pictures"
        if not (folder / "300s-360p.mp4").exists():
            folder.mkdir(parents=True, exist_ok=True)
            for make in (inputs.screenshots, inputs.photographs, inputs.videos):
                make(folder)
        heading("Job", "Peer, ms", "Library", "Tool over stdio")
        races(
            folder,
            stack.enter_context(connected_agent(folder, {})),
            stack.enter_context(annot_annotator(folder)),
            stack.enter_context(peers.peer_server(peers.annotools_command(), folder)),
        )
        print(f"\nComparing two 50 MP pictures, the server's peak is {peak_megabytes(folder):.0f} MB.")


main()
