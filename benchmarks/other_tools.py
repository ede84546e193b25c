"""Times the tools that no peer has in the same form, on a usual input and on one ten times as large."""

import json
from functools import partial

import numpy as np

from benchmarks.rig import heading, row, scratch_folder, timed, turn_by_turn
from tests.harness.agent import connected_agent
from tests.harness.media import write_sound
from tests.harness.site import serving

ROUNDS = 7
SCALES = (1, 10)
SAMPLES_A_SECOND = 44_100


def form(site, fields):
    rows = (
        f"<tr><td><label>Field {each} <input name=f{each}></label><td><button>Save {each}</button>"
        for each in range(fields)
    )
    return site.page(f"<h1>Settings</h1><form><table><tr><th>Name<th>Action{''.join(rows)}</table></form>")


def calls(agent, site, scale):
    """For each row of the table: the tool, and its arguments at this scale."""
    url, spec, sound = form(site, 12 * scale), f"spec-{scale}.mdx", f"sound-{scale}.m4a"
    noise = np.random.default_rng(1).integers(-9000, 9000, (30 * scale * SAMPLES_A_SECOND, 2), np.int16)
    write_sound(agent.project / sound, noise, SAMPLES_A_SECOND, "aac")
    agent.call("screen_draft", id="settings", url=url, output=spec, overwrite=True)
    steps = [
        {"action": "fill_element", "selector": f"[name=f{each}]", "text": "x"} for each in range(10 * scale)
    ]
    boxes = [[10, 20, 30, 40]] * 20 * scale
    inspections = ("aria", "outline", "blockers", "form", "table")
    return {
        "`page_open`, 12 fields": ("page_open", {"url": url}),
        **{f"`page_inspect`, {kind}": ("page_inspect", {"kind": kind}) for kind in inspections},
        "`page_check`": ("page_check", {"condition": "text", "value": "Save 11"}),
        "`page_screenshot`, whole page": ("page_screenshot", {"full_page": True}),
        "`page_flow`, 10 fills": ("page_flow", {"flow_json": json.dumps(steps)}),
        "`screen_draft`": ("screen_draft", {"id": "settings", "output": "draft.mdx", "overwrite": True}),
        "`screen_drift`": ("screen_drift", {"path": spec, "url": url}),
        "`screen_translate`": ("screen_translate", {"path": spec, "locale": "de"}),
        "`audio_clip`, 30 s of AAC": (
            "audio_clip",
            {"source": sound, "output": "clip.wav", "overwrite": True},
        ),
        "`image_coordinates`, 20 boxes": (
            "image_coordinates",
            {"operation": "normalize", "coordinates": boxes, "width": 384, "height": 240},
        ),
        "`color_from_text`": ("color_from_text", {"text": "label" * scale}),
        "`server_metrics`": ("server_metrics", {}),
    }


def medians(agent, site, scale):
    return {
        name: turn_by_turn(ROUNDS, partial(timed, partial(agent.call, tool, **arguments)))[0]
        for name, (tool, arguments) in calls(agent, site, scale).items()
    }


def main():
    with (
        scratch_folder() as folder,
        serving(folder) as site,
        connected_agent(folder / "project", {}) as agent,
    ):
        usual, large = (medians(agent, site, scale) for scale in SCALES)
    heading("Tool, median ms", "Usual", "Ten times that")
    for name in usual:
        row(name, f"{usual[name]:.0f}", f"{large[name]:.0f}")


if __name__ == "__main__":
    main()
