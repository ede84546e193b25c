"""The Review button, its two tabs, and what they say of the agent."""

import re
import time

import pytest
from playwright.sync_api import expect

from annotate_mcp.session import open_session
from annotate_mcp.settings import Settings
from tests.harness import stores
from tests.harness.messages import held_from
from tests.harness.waiting import run, until
from tests.samples import BUTTONS


def test_the_button_counts_unsent_marks_here_and_elsewhere(visit):
    reviewer = visit(BUTTONS)
    first_page = reviewer.url
    expect(reviewer.button("Review")).to_have_accessible_name("Review")
    reviewer.pin("#save")
    reviewer.pin("#cancel")
    expect(reviewer.button("Review")).to_have_accessible_name("Review 2")
    visit(BUTTONS)
    expect(reviewer.button("Review")).to_have_accessible_name("Review 0+2")
    here = reviewer.pin("#save")
    expect(reviewer.button("Review")).to_have_accessible_name("Review 1+2")
    assert list(reviewer.shown()) == [str(here["id"])]
    visit(f"{first_page}?utm_source=mail#section")
    expect(reviewer.button("Review")).to_have_accessible_name("Review 2+1")


def test_marks_follow_the_routes_of_a_single_page_app(visit):
    reviewer = visit(BUTTONS)
    mark = reviewer.pin("#save")
    reviewer.page.evaluate("history.pushState(null, '', '#/other')")
    expect(reviewer.button("Review")).to_have_accessible_name("Review 0+1")
    reviewer.until(lambda: reviewer.shown() == {})
    reviewer.page.go_back()
    reviewer.sees_at(mark, reviewer.point("#save"))


def test_all_are_ticked_and_any_can_be_held_back(visit, agent):
    reviewer = visit(BUTTONS)
    going, held = reviewer.pin("#save", "Goes now"), reviewer.pin("#cancel", "Stays")
    marks = reviewer.open_list()
    expect(marks.get_by_role("checkbox", checked=True)).to_have_count(2)
    reviewer.press(marks.get_by_role("checkbox", name=f"Include mark {held['id']}"))
    reviewer.press("Send")
    briefing = agent.call("annotate_wait").text
    assert "Goes now" in briefing
    assert "Stays" not in briefing
    assert {mark["id"]: mark["status"] for mark in agent.marks} == {going["id"]: "sent", held["id"]: "draft"}
    expect(reviewer.button("Send")).to_be_disabled()
    expect(marks).not_to_contain_text("Goes now")
    expect(reviewer.open_list("Sent")).to_contain_text("Goes now")


def test_a_sent_mark_is_dimmed_and_cannot_go_twice(visit, agent):
    reviewer = visit(BUTTONS)
    first = reviewer.pin("#save")
    assert reviewer.look_of(first)["opacity"] == 1
    reviewer.send()
    reviewer.keyboard.press("Control+Enter")
    reviewer.until(lambda: reviewer.look_of(first)["opacity"] < 0.7)
    second = reviewer.pin("#cancel")
    reviewer.send()
    assert [batch["marks"] for batch in agent.store["batches"]] == [[first["id"]], [second["id"]]]


def test_one_chord_saves_the_open_note_and_sends_it(visit, agent):
    reviewer = visit(BUTTONS)
    waiting = agent.park()
    reviewer.begin_pin("#save", "Straight away")
    reviewer.keyboard.press("Control+Enter")
    answer = waiting.result(10)
    assert "> Straight away" in answer.text
    assert len(answer.images) == 1
    expect(reviewer.panel.get_by_role("status")).to_have_text("Sent 1 mark.")


def test_with_nothing_open_the_send_chord_is_the_pages_own_in_its_fields(visit, agent):
    reviewer = visit(BUTTONS + "<input><script>onkeydown = (event) => document.title = event.key</script>")
    reviewer.pin("#save")
    reviewer.keyboard.press("Escape")
    reviewer.until(lambda: reviewer.page.evaluate("document.activeElement === document.body"))
    reviewer.click("input")
    reviewer.keyboard.press("Control+Enter")
    expect(reviewer.page).to_have_title("Enter")
    assert agent.store["batches"] == []
    reviewer.click("h1")
    reviewer.send()
    reviewer.until(lambda: reviewer.page.evaluate("document.activeElement === document.body"))


@pytest.mark.parametrize("first", ["the page's word", "the key"])
def test_a_chord_whose_key_is_never_let_go_as_on_a_mac_asks_for_a_second_press(
    visit, agent, resources, first
):
    reviewer = visit(BUTTONS)
    reviewer.pin("#save")
    reviewer.keyboard.press("Escape")
    reviewer.until(lambda: reviewer.page.evaluate("document.activeElement === document.body"))
    with held_from(reviewer.panel):
        for key in ("Meta", "Enter"):
            reviewer.keyboard.down(key)
            resources.callback(reviewer.keyboard.up, key)
        reviewer.until(lambda: reviewer.panel.evaluate("document.hasFocus() && held.length"))
        if first == "the key":
            reviewer.keyboard.up("Meta")
    if first != "the key":
        reviewer.keyboard.up("Meta")
    expect(reviewer.panel.get_by_role("status")).to_contain_text("once more to send")
    assert agent.field("status") == ["draft"]
    # Playwright counts a key that it has not let go as repeating.
    reviewer.keyboard.press("Meta+NumpadEnter")
    reviewer.until(lambda: agent.field("status") == ["sent"])


def test_a_resolved_mark_looks_resolved_and_shows_the_agents_note(visit, agent):
    reviewer = visit(BUTTONS)
    fixed, declined = reviewer.pin("#save"), reviewer.pin("#cancel")
    reviewer.send()
    agent.call("annotate_resolve", ids=[fixed["id"]], note="Now <b>blue</b>")
    agent.call("annotate_resolve", ids=[declined["id"]], note="On purpose", dismiss=True)
    reviewer.until(lambda: reviewer.look_of(fixed)["fill"] == "rgb(26, 127, 75)")
    reviewer.until(lambda: reviewer.look_of(declined)["fill"] == "rgb(95, 107, 122)")
    expect(reviewer.open_list("Sent")).to_contain_text(
        re.compile("Dismissed On purpose.*Resolved Now <b>blue</b>")
    )


def test_the_panel_tells_what_the_agent_is_doing(start_agent, join):
    # The window is another server's, so that it outlives the agent.
    agent, reviewer = start_agent(), join(start_agent(), BUTTONS)
    status = reviewer.open_list().get_by_role("status")
    warning = reviewer.panel.get_by_role("alert")
    expect(status).to_have_text("The agent is asleep. To wake it, tell it to call annotate_wait.")
    expect(warning).to_have_count(0)

    mark = reviewer.pin("#save")
    waiting = agent.park()
    expect(status).to_have_count(0)
    reviewer.send()
    waiting.result(10)
    expect(status).to_have_text("The agent is working.")
    agent.call("annotate_resolve", ids=[mark["id"]])
    expect(status).to_have_count(0)

    agent.process().kill()
    expect(warning).to_contain_text("The agent has stopped listening")
    expect(status).to_contain_text("asleep")
    reviewer.press("Dismiss")
    reviewer.pin("#cancel")
    expect(warning).to_have_count(0)
    reviewer.page.reload()
    expect(reviewer.open_list().get_by_role("status")).to_contain_text("asleep")
    expect(reviewer.panel.get_by_role("alert")).to_have_count(0)

    reviewer.press("Send")
    expect(reviewer.panel.get_by_role("alert")).to_contain_text("Sent 1 mark. The agent is asleep.")
    until(lambda: "Cancel" in (agent.folder / "inbox.md").read_text(encoding="utf-8"))
    (agent := start_agent()).call("annotate_wait")
    expect(reviewer.panel.get_by_role("alert")).to_have_count(0)

    # That it has gone again waits until what is showing has been read.
    (agent.folder / "store.json").write_text("{")
    expect(reviewer.alert("store.json was damaged")).to_be_visible()
    agent.process().kill()
    expect(reviewer.open_list().get_by_role("status")).to_contain_text("asleep")
    expect(reviewer.alert("store.json was damaged")).to_be_visible()
    reviewer.press("Dismiss")
    expect(reviewer.alert("The agent has stopped listening")).to_be_visible()


def test_the_gap_between_two_waits_does_not_show_but_an_agent_that_stays_away_does(tmp_path, monkeypatch):
    """In this process, whose clock can be put forward."""

    async def states_after_a_wait():
        async with open_session(Settings(project=tmp_path, dir=None)) as session:
            await session.wait(0)
            ended, states = time.time(), []
            for seconds in (25, 31):
                monkeypatch.setattr(time, "time", lambda now=ended + seconds: now)
                session.presence.refresh()
                states.append(session.presence.state)
            return states

    assert run(states_after_a_wait) == ["listening", "asleep"]


def test_nothing_is_clipped_at_360_pixels(visit):
    reviewer = visit(BUTTONS, width=360, height=640)
    reviewer.pin("#save", "A note that is a good deal wider than a small phone " * 3)
    marks = reviewer.open_list()
    reviewer.begin_pin("h1", "Another", across=0.95)
    for part in (marks, reviewer.panel.get_by_role("toolbar"), reviewer.note, reviewer.button("Save")):
        x, y, width, height = reviewer.box(part)
        assert 0 <= x < x + width <= 360
        assert 0 <= y < y + height <= 640


def test_a_long_list_is_scrolled_to_its_end_and_sent_whole(visit, agent):
    editor = stores.editor_of(agent.folder)
    for number in range(60):
        stores.pin(editor, f"Note {number}")
    reviewer = visit(BUTTONS)
    rows = reviewer.open_list().get_by_role("listitem")
    reviewer.mouse.move(*reviewer.point(rows.first))
    assert rows.count() < 60
    reviewer.until(lambda: reviewer.mouse.wheel(0, 3000) or rows.count() == 60)
    expect(rows.last).to_contain_text("Note 59")
    reviewer.press("Review")
    expect(rows).to_have_count(0)
    reviewer.open_list()
    reviewer.press("Send")
    until(lambda: agent.field("status") == ["sent"] * 60)


def test_the_list_says_which_mark_is_detached(visit):
    reviewer = visit("<h1>Shop</h1><button id='buy'>Buy</button>")
    reviewer.pin("h1", "Larger")
    reviewer.pin("#buy", "Greener")
    detached = reviewer.open_list("To send").get_by_role("listitem").filter(has_text="Detached")
    reviewer.page.evaluate("buy.hidden = true")
    expect(detached).to_contain_text("Greener")
    reviewer.page.evaluate("buy.hidden = false")
    expect(detached).to_have_count(0)
