"""The review window is a person's browser, and belongs to the server."""

import json
import re
import sqlite3
from contextlib import closing, suppress

import psutil
import pytest
from playwright.sync_api import expect

from tests.harness.reviewer import Reviewer
from tests.harness.waiting import until
from tests.samples import BUTTONS

LOGIN = """<script>
  document.title = [document.cookie, localStorage.token].join();
  if (location.search) { document.cookie = 'session=1'; document.cookie = 'lasting=2; max-age=9999'; localStorage.token = 3 }
</script>"""


def resume(process):
    with suppress(psutil.NoSuchProcess):
        process.resume()


@pytest.mark.parametrize(
    "typed",
    [
        "localhost:{}/typed",
        " LOCALHOST:{}/typed\n",
        ":{}/typed",
        "0.0.0.0:{}/typed",
        "<http://localhost:{}/typed>",
    ],
)
def test_addresses_are_taken_as_people_type_them(agent, site, typed):
    url = site.page(BUTTONS, path="/typed")
    assert f"shows {url} at" in agent.call("annotate_open", url=typed.format(site.port)).text


def test_open_again_keeps_the_one_window_and_its_page(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.page.evaluate("window.untouched = true")
    assert reviewer.url in agent.call("annotate_open").text
    assert reviewer.page.evaluate("untouched")
    assert len(reviewer.page.context.pages) == 1


@pytest.mark.parametrize("size", [(900, 600), (375, 667), (2560, 1440)])
def test_the_viewport_gets_the_size_asked_for(visit, size):
    reviewer = visit(BUTTONS, width=size[0], height=size[1])
    assert tuple(reviewer.page.evaluate("[innerWidth, innerHeight]")) == size


@pytest.mark.parametrize(
    "opener",
    [
        "<a id='go' target='_blank' href='{}'>Go</a>",
        "<button id='go' onclick=\"window.open('{}', '', 'width=700,height=500')\">Go</button>",
    ],
)
def test_the_overlay_is_in_new_tabs_and_popups(visit, agent, site, opener):
    url = site.page(BUTTONS)
    reviewer = visit(opener.format(url))
    with reviewer.page.context.expect_page() as opened:
        reviewer.click("#go")
    there = Reviewer(opened.value, agent)
    expect(there.button("Comment")).to_be_visible()
    assert there.pin("#save")["url"] == url
    assert len(there.page.frames) == 2
    expect(reviewer.button("Review")).to_have_accessible_name("Review 0+1")

    assert agent.call("annotate_screenshot").text.startswith(url)
    reviewer.come_to_front()
    reviewer.mouse.move(300, 300, steps=3)
    until(lambda: agent.call("annotate_screenshot").text.startswith(reviewer.url))


def test_the_overlay_is_there_after_a_link_back_and_reload(visit, site):
    reviewer = visit(f"<a href='{site.page(BUTTONS, host='127.0.0.1')}'>Go</a>")
    reviewer.click("a")
    expect(reviewer.page.locator("#save")).to_be_visible()
    reviewer.pin("#save")
    for move in (reviewer.page.go_back, reviewer.page.reload):
        move()
        expect(reviewer.button("Review")).to_have_accessible_name("Review 0+1")


def test_a_page_that_cannot_have_the_overlay_is_reported(agent, site):
    url = site.page(BUTTONS, headers={"Content-Security-Policy": "sandbox"})
    assert "no toolbar" in agent.call("annotate_open", url=url).text
    assert len(agent.call("annotate_screenshot").images) == 1


def test_an_alert_is_left_to_the_person(visit, agent):
    reviewer = visit("""<button onclick="setTimeout(() => document.title = confirm('Sure?'))">Ask</button>""")
    with reviewer.page.expect_event("dialog") as asked:
        reviewer.click("button")
    assert "showing a dialog" in agent.refused("annotate_screenshot")
    asked.value.accept()
    expect(reviewer.page).to_have_title("true")
    assert agent.call("annotate_screenshot").images


def test_logins_and_marks_survive_a_restart(start_agent, join, site, resources):
    url = site.page(BUTTONS + LOGIN)
    reviewer = join(start_agent(), f"{url}?sign-in")
    sent = reviewer.pin("#save", "From before")
    reviewer.send()
    resources.close()

    agent = start_agent()
    assert "> From before" in agent.call("annotate_wait").text
    reviewer = join(agent, url)
    expect(reviewer.page).to_have_title("session=1; lasting=2,3")
    assert len(reviewer.page.context.pages) == 1
    agent.call("annotate_open", url=sent["url"])
    reviewer.sees_at(sent, reviewer.point("#save"))
    assert reviewer.pin("#cancel")["id"] == sent["id"] + 1


def test_the_toolbar_keeps_its_place_on_other_sites_and_after_a_restart(start_agent, join, site, resources):
    def toolbar_box():
        return reviewer.box(reviewer.panel.get_by_role("toolbar"))

    reviewer = join(start_agent(), BUTTONS)
    x, y, _, _ = toolbar_box()
    moved, grip = pytest.approx((x - 300, y - 600), abs=1), reviewer.point(reviewer.button("Move"))
    reviewer.drag([grip, (grip[0] - 5, grip[1] - 5), (grip[0] - 300, grip[1] - 600)])
    reviewer.until(lambda: toolbar_box()[:2] == moved)
    _, top, _, height = reviewer.box(reviewer.open_list())
    assert y - 600 < top < top + height < 700
    reviewer.press("Collapse")
    expect(reviewer.panel.get_by_role("toolbar").get_by_role("button")).to_have_count(1)
    dot = toolbar_box()
    assert dot[2] == dot[3] < 40
    reviewer.agent.call("annotate_open", url=site.page(BUTTONS, host="127.0.0.1"))
    assert toolbar_box() == dot
    resources.close()

    reviewer = join(start_agent(), BUTTONS)
    assert toolbar_box() == dot
    reviewer.press("Expand")
    reviewer.until(lambda: toolbar_box()[:2] == moved)


def test_a_reviewer_who_closes_the_window_keeps_their_logins_and_last_words(start_agent, join, site):
    url, agent = site.page(BUTTONS + LOGIN), start_agent()
    reviewer = join(agent, f"{url}?sign-in")
    waiting = agent.park()
    reviewer.begin_pin("#save", "Last words")
    agent.call("annotate_screenshot")
    reviewer.page.close()
    assert "window was closed" in waiting.result(10).text
    assert agent.field("note") == ["Last words"]

    reviewer = join(agent, url)
    expect(reviewer.page).to_have_title("session=1; lasting=2,3")
    reviewer.pin("#save")
    assert "Nothing new was sent" in agent.call("annotate_wait", timeout_seconds=0).text
    assert agent.field("note") == ["Last words", "Change this"]


def test_an_agent_that_closes_the_window_leaves_its_marks_and_downloads(start_agent, join, site, tmp_path):
    table, agent = site.respond(b"a,b", headers={"Content-Type": "text/csv"}), start_agent()
    (preferences := agent.profile / "Default" / "Preferences").parent.mkdir(parents=True)
    preferences.write_text(json.dumps({"download": {"default_directory": str(tmp_path)}}))
    reviewer = join(agent, f"{BUTTONS}<a download='report.csv' href='{table}'>Get</a>")
    reviewer.click("a")
    until((tmp_path / "report.csv").exists)
    mark = reviewer.pin("#save")
    assert agent.browser_processes()
    agent.call("annotate_close")
    until(lambda: not agent.browser_processes())
    assert agent.marks == [mark]
    assert (tmp_path / "report.csv").read_text() == "a,b"
    assert "annotate_open" in agent.refused("annotate_screenshot")
    assert "the review window is closed" in agent.call("annotate_screenshot", mark_id=mark["id"]).text


def test_a_browser_that_is_slow_to_end_is_left_to_save_its_logins(start_agent, join, site, resources):
    agent = start_agent()
    reviewer = join(agent, f"{site.page(LOGIN)}?sign-in")
    [driver] = (server := agent.process()).children()
    [keeper] = [
        each for each in agent.browser_processes() if "NetworkService" in " ".join(each.info["cmdline"])
    ]
    waiting = agent.park()
    # The keeper of cookies is slow, and the server hears of the end only once the browser has stopped answering.
    for process in (keeper, server):
        process.suspend()
        resources.callback(resume, process)
    reviewer.page.close()
    reviewer.until(lambda: not reviewer.page.context.browser.is_connected())
    server.resume()
    waiting.result(10)
    with pytest.raises(psutil.TimeoutExpired):
        keeper.wait(1)
    keeper.resume()
    driver.wait(20)
    with closing(sqlite3.connect(next(agent.profile.rglob("Cookies")))) as cookies:
        assert cookies.execute("select name from cookies order by name").fetchall() == [
            ("lasting",),
            ("session",),
        ]


def test_all_that_playwright_turns_off_stays_off(agent):
    """A browser heeds only the last list, which is ours."""
    theirs, ours = re.findall(r"--disable-features=(\S+)", " ".join(agent.browser_processes()[0].cmdline()))
    assert set(theirs.split(",")) <= set(ours.split(","))


@pytest.mark.parametrize("end", ["the client quits", "terminate"])
def test_no_browser_outlives_the_server(start_agent, resources, end):
    agent = start_agent(may_fork=False)
    agent.call("annotate_open")
    assert agent.browser_processes()
    resources.close() if end == "the client quits" else agent.process().terminate()
    until(lambda: not agent.browser_processes(), seconds=20)


def test_a_page_that_asks_before_it_is_left_is_reported_at_once(visit, agent, site):
    reviewer = visit("<h1>Form</h1><script>onbeforeunload = (event) => event.preventDefault()</script>")
    reviewer.click("h1")
    with reviewer.page.expect_event("dialog") as asked:
        answer = agent.start("annotate_open", url=site.page(BUTTONS)).result(10)
    assert "showing a dialog" in answer.text
    asked.value.accept()
    expect(reviewer.page.locator("#save")).to_be_visible()


def test_another_page_opens_in_the_window_and_not_in_a_popup(visit, agent, site):
    popup_url, url = site.page("Sign in"), site.page(BUTTONS)
    reviewer = visit(
        f"<button onclick=\"window.open('{popup_url}', '', 'width=400,height=300')\">Go</button>"
    )
    with reviewer.page.context.expect_page() as opened:
        reviewer.click("button")
    until(lambda: popup_url in agent.call("annotate_open").text)
    agent.call("annotate_open", url=url)
    assert (reviewer.url, opened.value.url) == (url, popup_url)


@pytest.mark.parametrize(
    ("url", "said"), [("about:blank", "blank"), ("http://unknown.invalid", "did not load")]
)
def test_a_tab_with_no_page_is_not_taken_for_a_refused_host(visit, agent, url, said):
    reviewer = visit(BUTTONS)
    reviewer.page.evaluate("(url) => location.assign(url)", url)
    until(lambda: said in agent.start("annotate_screenshot").result(20).text)
    assert said in agent.call("annotate_open").text
    expect(visit(BUTTONS).button("Comment")).to_be_visible()
    expect(reviewer.button("Allow")).to_have_count(0)
