"""The review window keeps to what a person has set in their browser."""

import json
import math
import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.harness.agent import profile_of
from tests.harness.pixels import ACCENT, extent, is_near
from tests.harness.waiting import until
from tests.harness.windows import review_window
from tests.samples import BUTTONS

ZOOM = 1.5


@pytest.fixture(scope="module")
def visit_own(tmp_path_factory, display, playwright, site):
    """As `visit`, in a browser that is dark and zoomed."""
    project = tmp_path_factory.mktemp("personal")
    (preferences := profile_of(project) / "Default" / "Preferences").parent.mkdir(parents=True)
    chosen = {
        "partition": {"default_zoom_level": {"x": math.log(ZOOM, 1.2)}},
    }
    preferences.write_text(json.dumps(chosen))
    environment = display | {"DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    with review_window(playwright, project, environment, ["--force-dark-mode"]) as reviewer:

        def open_page(body):
            reviewer.agent.call("annotate_open", url=site.page(body))
            return reviewer

        yield open_page


def test_the_viewport_gets_its_size_under_the_browsers_zoom(visit_own):
    assert visit_own(BUTTONS).page.evaluate("[innerWidth, innerHeight, devicePixelRatio]") == [
        1000,
        700,
        ZOOM,
    ]


def test_crops_line_up_under_the_browsers_zoom(visit_own):
    reviewer = visit_own('<div id="tile" style="margin:120px;width:90px;height:50px;background:blue"></div>')
    mark = reviewer.pin("#tile")
    assert mark["viewport"]["pixel_ratio"] == ZOOM
    for view in ("marked", "now"):
        [crop] = reviewer.agent.call("annotate_screenshot", mark_id=mark["id"], view=view).pictures
        left, top, right, bottom = extent(crop, (0, 0, 255))
        assert right - left == pytest.approx(90 * ZOOM, abs=2)
        assert is_near(crop, ((left + right) / 2, (top + bottom) / 2), ACCENT)


def test_page_and_overlay_follow_dark_mode(visit_own):
    reviewer = visit_own(BUTTONS)
    assert reviewer.page.evaluate(
        "matchMedia('(prefers-color-scheme: dark)').matches && !navigator.webdriver"
    )
    expect(reviewer.panel.get_by_role("toolbar")).to_have_css("background-color", "rgb(34, 35, 41)")
    x, y, _, _ = reviewer.box(reviewer.panel.get_by_role("toolbar"))
    assert min(reviewer.screen().getpixel(((x - 8) * ZOOM, (y - 8) * ZOOM))) > 240


@pytest.mark.skipif(sys.platform != "linux", reason="looks for the picker among X11's windows")
def test_a_file_picker_opens(visit_own, display):
    def xdotool(*arguments):
        return subprocess.run(
            ["xdotool", *arguments], env=os.environ | display, capture_output=True, text=True
        ).stdout

    def pickers():
        return xdotool("search", "--onlyvisible", "--name", "Open File").split()

    visit_own("<input type='file'>").click("input", across=0.1)
    picker = until(pickers)[0]
    until(lambda: xdotool("windowfocus", picker, "key", "Escape") or not pickers())
