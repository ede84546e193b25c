"""`ANNOTATE_CDP_URL`: a browser that the person runs."""

import os
import socket
import subprocess
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.harness.agent import OFFLINE
from tests.harness.reviewer import Reviewer
from tests.harness.waiting import until
from tests.harness.windows import reviewer_at
from tests.samples import BUTTONS


@pytest.fixture(scope="module")
def their_browser(shared_window, tmp_path_factory, display, playwright):
    """Its context, and its debugging port."""
    profile = tmp_path_factory.mktemp("theirs")
    flags = [
        "--no-sandbox",
        "--no-first-run",
        "--password-store=basic",
        "--remote-debugging-port=0",
        *OFFLINE,
    ]
    program = shared_window.agent.browser_processes()[0].exe()
    command = [program, *flags, f"--user-data-dir={profile}", "about:blank"]
    with subprocess.Popen(command, env=os.environ | display, stderr=subprocess.DEVNULL) as browser:
        try:
            ready = profile / "DevToolsActivePort"
            port = until(lambda: ready.exists() and ready.read_text(), 30).split()[0]
            with reviewer_at(playwright, SimpleNamespace(profile=profile)) as person:
                yield person.page.context, port
        finally:
            browser.terminate()


@pytest.fixture
def theirs(their_browser, site, start_agent):
    """Their own tab and no other, whose `agent` is set to attach to its browser."""
    context, port = their_browser
    left, page = context.pages, context.new_page()
    for each in left:
        each.close()
    page.goto(site.page("<h1>Private</h1>"))
    return Reviewer(page, start_agent({"ANNOTATE_CDP_URL": f"127.0.0.1:{port}", "DISPLAY": ""}))


def opened(person, act):
    with person.page.context.expect_page() as new:
        act()
    return Reviewer(new.value, person.agent)


def test_the_loop_runs_in_our_tabs_and_theirs_are_left_alone(theirs, site):
    agent, size = theirs.agent, theirs.page.evaluate("outerWidth")
    url = site.page(f"{BUTTONS}<a target='_blank' href='{site.page(BUTTONS)}'>More</a>")
    ours = opened(theirs, lambda: agent.call("annotate_open", url=url, width=700, height=500))
    child = opened(theirs, lambda: ours.click("a"))
    for reviewer, words in ((child, "In the child"), (ours, "In the first")):
        reviewer.come_to_front()
        expect(reviewer.button("Comment")).to_be_visible()
        reviewer.pin("#save", words)
    ours.send()
    answer = agent.call("annotate_wait")
    assert ("> In the child" in answer.text, "> In the first" in answer.text, len(answer.images)) == (
        True,
        True,
        2,
    )

    theirs.come_to_front()
    theirs.page.reload()
    later = opened(theirs, theirs.page.context.new_page)
    later.page.goto(url)
    for tab in (theirs, later):
        assert tab.page.evaluate("document.querySelector('[popover]') ?? window.__annotate__") is None
    assert theirs.page.evaluate("outerWidth") == size
    assert {agent.call("annotate_screenshot").pictures[0].size for _ in range(3)} == {(700, 500)}
    with theirs.page.expect_event("dialog") as asked:
        theirs.page.evaluate("setTimeout(() => document.title = confirm('Sure?'))")
    agent.call("annotate_list")
    asked.value.accept()
    expect(theirs.page).to_have_title("true")

    agent.call("annotate_close")
    theirs.until(lambda: theirs.page.context.pages == [theirs.page, later.page])


def test_a_background_tab_for_a_comparison_is_closed_again(theirs, site):
    agent = theirs.agent
    ours = opened(theirs, lambda: agent.call("annotate_open", url=site.page(BUTTONS)))
    mark = ours.pin("#save")
    agent.call("annotate_open", url=site.page("Elsewhere"))
    assert "background tab" in agent.call("annotate_screenshot", mark_id=mark["id"], view="compare").text
    theirs.until(lambda: theirs.page.context.pages == [theirs.page, ours.page])


def test_the_overlay_works_after_going_back(theirs, site):
    url = site.page(f"{BUTTONS}<a href='{site.page('<p>Next</p>')}'>Next</a>")
    ours = opened(theirs, lambda: theirs.agent.call("annotate_open", url=url))
    ours.click("a")
    expect(ours.page.locator("p")).to_have_text("Next")
    ours.page.evaluate("history.back()")
    ours.until(lambda: ours.page.url == url)
    expect(ours.button("Comment")).to_be_visible()
    assert ours.pin("#save")["url"] == url


def test_closing_our_last_tab_does_not_end_their_browser(theirs, site):
    ours = opened(theirs, lambda: theirs.agent.call("annotate_open", url=site.page(BUTTONS)))
    theirs.page.close()
    theirs.agent.call("annotate_close")
    expect(ours.page).to_have_url("about:blank")


def test_no_browser_at_that_address(start_agent):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        agent = start_agent({"ANNOTATE_CDP_URL": f"127.0.0.1:{reserved.getsockname()[1]}"})
        assert "--remote-debugging-port" in agent.refused("annotate_open")


def test_a_note_is_kept_in_its_box_when_the_server_has_gone(theirs, site):
    ours = opened(theirs, lambda: theirs.agent.call("annotate_open", url=site.page(BUTTONS)))
    ours.begin_pin("#save", "Precious")
    server = theirs.agent.process()
    for process in [*server.children(recursive=True), server]:
        process.kill()
    ours.keyboard.press("Enter")
    expect(ours.alert("The server does not answer")).to_be_visible(timeout=20_000)
    expect(ours.note).to_have_value("Precious")
