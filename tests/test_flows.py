"""Flows, through `page_flow` and from a file."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from annotate_mcp.browser.flows.steps import STEPS
from tests.harness.agent import command_line, server_environment
from tests.harness.pixels import extent
from tests.harness.site import serving

ADMIN = Path(__file__).parent / "apps/node_modules/gentelella/dist"
NOW = {"wait_timeout_ms": 0}
SHOP = """<title>Shop</title><h1>Shop</h1><p id=log></p><script>const say = (words) => log.append(words + ';')</script>
    <button onclick="say('first')" oncontextmenu="say('menu')">Add all</button><button onclick="say('second')">add</button>
    <form onsubmit="event.preventDefault(); history.pushState(0, '', '/thanks/7'); say('sent')">
      <label>Town <input name=town value=Os></label><label>Town hall <input name=hall></label>
      <select name=size><option value=s>Small<option value=m>Medium<option value=l>Large</select>
      <input type=checkbox name=gift><input type=file name=note><input type=submit>
    </form><table><tr><th>Item<th>Price<tr><td>Tea<td>4</table>
    <a id=mark href=/help style='display:block;width:90px;height:30px;background:lime'></a>"""
COOKIES = "<div style='position:fixed;inset:auto 0 0'>Cookies? <button onclick=\"say('no');parentNode.remove()\">Reject</button></div>"
OFFER = """<dialog id=offer style='width:500px;height:300px'>Offer <button aria-label=Close onclick="say('cross');offer.close()"></button></dialog>
    <script>offer.showModal()</script>"""


def step(action, **fields):
    return {"action": action, **fields}


def logged(words):
    return step("assert_text_contains", selector="#log", text=words, case_sensitive=True)


FORM = step("extract_form_data")
SEND = step("submit_form")
# For each action: what the page has besides the shop, the steps, and what the report must then say.
ACTIONS = {
    "navigate": ("", [], '"Shop" at'),
    "inspect_elements": ("", [step("inspect_elements")], 'e1 `button` "add"'),
    "click_element": ("", [step("inspect_elements"), step("click_element", element_id="e1"), logged("second")], "Clicked"),
    "click_by_selector": ("", [step("click_by_selector", selector="button", button="right"), logged("menu")], "Right-"),
    "click_by_role": ("", [step("click_by_role", role="button", name="add", exact=True), logged("second")], "Clicked"),
    "click_by_text": ("", [step("click_by_text", text="ADD"), step("click_by_text", text="add", case_sensitive=True), logged("first;second")], "first of 2"),
    "fill_element": ("", [step("inspect_elements"), step("fill_element", element_id="e2", text="Rome"), FORM], '"town": "Rome"'),
    "fill_by_selector": ("", [step("fill_by_selector", selector="[name=town]", text="lo", clear_first=False), FORM], '"town": "Oslo"'),
    "fill_by_label": ("", [step("fill_by_label", label="Town hall", text=12, exact=True), FORM], '"hall": "12"'),
    "select_option": ("", [step("select_option", selector="select", **way) for way in ({"value": "l"}, {"label": "Medium"}, {"index": 0})], '(?s)Large.*Medium.*Small'),
    "check_uncheck": ("", [step("check_uncheck", selector="[name=gift]"), FORM, step("check_uncheck", selector="[name=gift]", checked=False), FORM], '(?s)"gift": true.*"gift": false'),
    "submit_form": ("", [SEND, logged("sent")], "Now at .*/thanks/7"),
    "upload_file": ("", [step("upload_file", selector="[name=note]", file_path="note.txt"), FORM], r'"note": \["note.txt"\]'),
    "press_key": ("", [step("press_key", selector="[name=town]", key="Enter", delay_ms=5), logged("sent")], "Pressed Enter"),
    "dismiss_common_popups": (COOKIES + OFFER, [step("dismiss_common_popups"), logged("cross;no;")], "Dismissed the dialog"),
    "detect_blockers": (OFFER, [step("detect_blockers", max_candidates=1, min_area_ratio=0.1)], "dialog `dialog#offer`"),
    "dismiss_overlay": (OFFER, [step("dismiss_overlay", strategy="esc"), step("wait_for_selector", selector="#offer", state="hidden")], "with Escape"),
    "close_cookie_banner": (COOKIES, [step("close_cookie_banner"), logged("no;")], 'with "Reject"'),
    "wait_for_url": ("", [SEND, step("wait_for_url", url_contains="/thanks")], "The address is"),
    "wait_for_selector": ("", [step("wait_for_selector", selector="option", state="attached"), step("wait_for_selector", selector="nav", state="detached")], "'nav' is gone"),
    "wait_for_text": ("", [step("wait_for_text", text="PRICE"), step("wait_for_text", selector="table", text="Tea", exact=True)], '`td` "Tea"'),
    "assert_element_exists": ("", [step("assert_element_exists", selector="title")], "It exists"),
    "assert_element_visible": ("", [step("assert_element_visible", selector="h1")], "It is visible"),
    "assert_text_contains": ("", [step("assert_text_contains", text="item price")], "shows 'item price'"),
    "assert_url_matches": ("", [SEND, step("assert_url_matches", pattern=r"thanks/\d$", regex=True)], "The address is"),
    "extract_element": ("", [step("extract_element", selector="#mark", attributes=["href"], include_text=False)], 'attributes: {"href": "/help"}'),
    "extract_form_data": ("", [FORM], '"size": "s"'),
    "extract_table": ("", [step("extract_table")], r'\["Tea", "4"\]'),
    "extract_page_model": ("", [step("extract_page_model")], 'h1 "Shop"'),
    "screenshot_viewport": ("", [step("screenshot_viewport", full_page=True)], r"All of .*step-2\.png"),
    "screenshot_element": ("", [step("screenshot_element", selector="#mark")], r"9[01]×3[01] .*step-2\.png"),
    "highlight_element": ("", [step("highlight_element", selector="#mark", blur_background=True)], r"step-2\.png"),
}  # fmt: skip


@pytest.fixture
def run(driver, site):
    def in_shop(*steps, extra=""):
        return driver.flow(
            step("navigate", url=site.page(SHOP + extra), width=1000, height=700, scale=1), *steps
        )

    return in_shop


@pytest.mark.parametrize("action", STEPS)
def test_each_action(run, driver, action):
    extra, steps, expected = ACTIONS[action]
    (driver.project / "note.txt").write_text("words")
    report = run(*steps, extra=extra)
    assert not report.is_error, report.text
    assert re.search(expected, report.text), report.text
    assert len(report.images) == report.text.count(".png")


def test_each_style_of_highlight_is_drawn(run):
    styles = ["circle", "ellipse", "rectangle", "arrow", "text"]
    options = {
        "selector": "#mark",
        "color": "blue",
        "label": "Here",
        "label_position": "right",
        "stroke_width": 6,
    }
    pictures = run(*(step("highlight_element", style=style, **options) for style in styles)).pictures
    assert len({picture.tobytes() for picture in pictures}) == 4
    for picture in pictures:
        assert extent(picture, (0, 0, 255), 60)[2] > extent(picture, (0, 255, 0))[2]


def test_conditions_retries_fallbacks_and_the_step_that_failed(run):
    missing = step("click_by_selector", selector="#missing", **NOW)
    report = run(
        step("assert_element_visible", selector="#banner", on_error="skip", store_as="banner", **NOW),
        missing | {"if_var": "banner"},
        step("extract_table", store_as="prices"),
        step("click_by_text", text="Add all", if_var="prices.rows.0.1", equals="4", post_wait_ms=1),
        missing
        | {"on_error": "fallback_action", "fallback_action": step("click_by_text", text="add", exact=True)},
        logged("first;second;") | {"if_var": "banner", "equals": False},
        missing | {"retry": {"max_attempts": 3, "backoff_ms": 1}},
        SEND,
    )
    assert report.is_error
    assert report.text.startswith("The flow failed at step 8 of 9.")
    assert re.findall(r"(?m)^\d\. \w+ (.*?):", report.text) == [
        *["ok", "skipped", "skipped", "ok", "ok", "ok", "ok", "failed after 3 attempts"]
    ]
    assert "Fell back to click_by_text" in report.text


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (step("click_by_selecter", selector="a"), "Did you mean click_by_selector?"),
        (step("click_by_selector"), "it needs a selector or an element_id"),
        (step("fill_by_selector", selector="a", txt="x"), "there is no field txt"),
        (step("select_option", selector="a", value="x", index=1), "give one of value, label and index"),
        (step("navigate", url="file:///etc/hosts"), "is not a web address"),
        (step("assert_url_matches", pattern="(", regex=True), "is not a regular expression"),
        (step("assert_url_matches", pattern="a{99999999999999999999}", regex=True), "is not a regular"),
        (step("wait_for_text", text="x", timeout_ms=10**7), "less than or equal to 120000"),
        (step("submit_form", if_var="typo"), "no earlier step"),
        (step("submit_form", on_error="fallback_action"), "there is no fallback_action"),
        (step("submit_form", fallback_action=step("press_key")), "in its fallback_action, press_key: key"),
        ("submit_form", 'an object with an "action"'),
    ],
)
def test_a_flow_is_checked_whole_before_it_runs(driver, wrong, said):
    report = driver.flow(step("navigate", url="localhost:1"), wrong)
    [problem, last] = report.text.splitlines()
    assert (report.is_error, problem[:7], last) == (True, "Step 2:", "No step was run.")
    assert said in problem


@pytest.mark.parametrize(
    ("flow", "said"),
    [
        ('[{"action": "submit_form"},\n]', "line 1"),
        ('{"action": "submit_form"}', "A flow is a list of steps"),
        ('[{"action": "submit_form", "action": "navigate"}]', "has 'action' twice"),
        ([SEND] * 201, "200 is the most"),
    ],
    ids=["comma", "object", "twice", "long"],
)
def test_what_is_not_a_flow(driver, flow, said):
    assert said in driver.refused("page_flow", flow_json=flow)


def test_a_long_report_fits_an_answer_and_keeps_the_failure(run):
    rows = "<table id=long>" + "<tr><td>A row with a good many words in it" * 900
    report = run(
        *[step("extract_table", selector="#long")] * 3,
        step("click_by_text", text="Absent", **NOW),
        extra=rows,
    )
    assert len(report.text.encode()) < 24_000
    assert "5. click_by_text failed: Nothing matches 'Absent'" in report.text


def test_a_journey_through_a_third_party_app_from_a_file_as_windows_saves_it(tmp_path):
    (tmp_path / "résumé.txt").write_text("words")
    with serving(ADMIN) as admin:
        steps = [
            step("navigate", url=admin.url("/production/login.html")),
            step("fill_by_label", label="Email", text="ann@example.com"),
            step("fill_by_label", label="Password", text="hunter2"),
            step("click_by_role", role="button", name="Sign in"),
            step("wait_for_url", url_contains="index.html"),
            step("navigate", url=admin.url("/production/form.html")),
            step("fill_by_label", label="Project name", text="Café"),
            step("select_option", selector="#client", index=1),
            step("extract_form_data", store_as="project"),
            step("upload_file", selector="#cover", file_path="résumé.txt"),
            step("extract_element", selector="#cover", store_as="cover"),
            step("navigate", url=admin.url("/production/tables.html")),
            step("fill_by_selector", selector="[type=search]", text="Globex"),
            step("wait_for_selector", selector="td >> text=Acme Corp", state="hidden"),
            step("extract_table", store_as="customers"),
            step("screenshot_element", selector="table"),
        ]
        patient = [each | {"wait_timeout_ms": 30_000} for each in steps]
        text = json.dumps(patient, indent=2, ensure_ascii=False)
        (tmp_path / "flow.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
        done = command_line("flow", "flow.json", "--json", "--pictures", "shots", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    variables = json.loads(done.stdout)["variables"]
    assert variables["project"]["projectName"] == "Café"
    assert variables["cover"]["value"] == ["résumé.txt"]
    assert [row[2] for row in variables["customers"]["rows"]] == ["Globex Inc"]
    assert (tmp_path / "shots/step-16.png").is_file()
    assert "hunter2" not in done.stdout + done.stderr


def test_a_file_that_fails_exits_with_1(tmp_path):
    (tmp_path / "flow.json").write_text(json.dumps([SEND]), encoding="utf-16")
    done = command_line("flow", "flow.json", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "The flow failed at step 1 of 1.")


def test_the_log_is_json_and_holds_nothing_that_a_call_was_given(tmp_path):
    call = {"name": "page_act", "arguments": {"action": "fill", "target": "#pw", "value": "hunter2"}}
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-m", "annotate_mcp"]
    with subprocess.Popen(command, cwd=tmp_path, env=server_environment({}), text=True, **pipes) as server:
        for number, (method, params) in enumerate([("initialize", hello), ("tools/call", call)]):
            message = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            server.stdout.readline()
        [line] = map(json.loads, server.communicate(timeout=60)[1].splitlines())
    assert line.keys() == {"time", "level", "message", "tool", "failed", "ms"}
    assert (line["tool"], line["failed"]) == ("page_act", True)


def test_an_id_never_comes_to_mean_another_element_through_a_flow(drive):
    page = drive(SHOP)
    earlier = page.id_of('"add"')
    assert not page.flow(step("click_element", element_id=earlier)).is_error
    page.check("visible", earlier)
    assert not page.flow(step("inspect_elements"), step("click_element", element_id="e0")).is_error
    for stale in (earlier, "e0"):
        assert "is stale" in page.cannot("click", stale)
        assert "is stale" in page.denies("gone", stale)
    later = page.id_of('"add"')
    assert int(later[1:]) > int(earlier[1:])
    page.act("click", later)
    page.check("text", "#log", "second;first;second;")
