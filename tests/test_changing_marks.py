"""Hovering, editing, dragging and deleting marks, and taking that back."""

import pytest
from playwright.sync_api import expect

from tests.harness.pixels import ACCENT, extent, is_near
from tests.harness.waiting import until
from tests.samples import BUTTONS

GREEN, BLUE = (0, 160, 0), (0, 0, 200)
PATCHES = """
<div id="green" style="width:120px;height:60px;background:rgb(0,160,0)">Green</div>
<div id="blue" style="margin:360px 500px;width:120px;height:60px;background:rgb(0,0,200)">Blue</div>"""


def test_hovering_a_mark_shows_its_note_and_outlines_its_element(visit):
    reviewer = visit(BUTTONS)
    mark = reviewer.pin("#save", "Make it <i>blue</i>")
    reviewer.mouse.move(*reviewer.number_of(mark), steps=3)
    card = reviewer.panel.get_by_role("tooltip").filter(has_text="Make it")
    expect(card).to_have_text("Make it <i>blue</i>")
    reviewer.put_down()
    x, y, width, height = reviewer.box("#save")
    reviewer.until(lambda: is_near(reviewer.screen(), (x + width + 1, y + height / 2), ACCENT))
    reviewer.mouse.move(700, 50, steps=3)
    expect(card).to_have_count(0)

    reviewer.mouse.move(*reviewer.number_of(mark), steps=3)
    expect(card).to_be_visible()
    reviewer.mouse.move(*reviewer.point(card))
    reviewer.mouse.move(*reviewer.point(reviewer.button("Review")))
    expect(card).to_have_count(0)


def test_a_click_on_a_mark_edits_it_whatever_is_in_hand(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.look_of(mark := reviewer.pin("#save", note := "Blue"))
    for tool in (None, "Comment", "Pencil", "Box", "Arrow"):
        reviewer.take(tool) if tool else reviewer.put_down()
        reviewer.click("#save")
        reviewer.write(more := f", by {tool}")
        reviewer.keyboard.press("Enter")
        expect(reviewer.note).to_have_count(0)
        note += more
        until(lambda note=note: agent.field("note") == [note])
        agent.current(mark)  # The panel hears of the save before it hears of this.


def test_changing_a_sent_marks_words_puts_it_back_to_send(visit, agent):
    reviewer = visit(BUTTONS)
    mark = reviewer.pin("#save", "Blue")
    batch = reviewer.send()
    agent.call("annotate_wait")
    reviewer.reopen(mark)
    reviewer.keyboard.press("Enter")
    expect(reviewer.note).to_have_count(0)
    assert agent.current(mark)["status"] == "sent"

    reviewer.reopen(mark)
    reviewer.write("r")
    reviewer.keyboard.press("Enter")
    expect(reviewer.button("Review")).to_have_accessible_name("Review 1")
    assert (
        "Left open, because the reviewer has changed" in agent.call("annotate_resolve", ids=[mark["id"]]).text
    )
    reviewer.send()
    assert "changed since it was first sent\n> Bluer" in agent.call("annotate_wait", ack=batch).text


@pytest.mark.parametrize("kind", ["pin", "stroke"])
def test_a_dragged_mark_cites_and_pictures_where_it_lands(visit, agent, kind):
    reviewer = visit(PATCHES)
    mark = reviewer.pin("#green") if kind == "pin" else reviewer.draw(reviewer.ring_around("#green"), "Ring")
    reviewer.put_down()
    (x, y), green, blue = reviewer.number_of(mark), reviewer.point("#green"), reviewer.point("#blue")
    reviewer.drag([(x, y), (x + 30, y + 30), (x + blue[0] - green[0], y + blue[1] - green[1])])
    until(lambda: agent.marks[0]["elements"][0].get("id") == "blue")
    reviewer.sees_at(mark, blue)
    expect(reviewer.note).to_have_count(0)
    reviewer.open_list()
    reviewer.send()
    [picture] = agent.call("annotate_wait").pictures
    assert extent(picture, BLUE)
    assert not extent(picture, GREEN)
    assert (agent.field("id"), agent.field("note")) == ([mark["id"]], [mark["note"]])


@pytest.mark.parametrize("undo", ["button", "key"])
@pytest.mark.parametrize("deletion", ["eraser", "note box"])
def test_a_deletion_can_be_undone(visit, agent, deletion, undo):
    reviewer = visit(BUTTONS)
    mark = reviewer.pin("#save")
    shot = agent.folder / "shots" / f"{mark['id']}.png"
    picture = shot.read_bytes()
    if deletion == "eraser":
        reviewer.take("Erase")
        reviewer.click("#save")
    else:
        reviewer.reopen(mark)
        reviewer.press("Delete")
    expect(reviewer.panel.get_by_role("status")).to_contain_text(f"Deleted mark {mark['id']}")
    assert agent.marks == []
    reviewer.press("Undo") if undo == "button" else reviewer.keyboard.press("Control+z")
    until(lambda: agent.marks == [mark])
    reviewer.sees_at(mark, reviewer.point("#save"))
    assert shot.read_bytes() == picture


def test_deleting_a_note_that_was_never_saved_can_be_undone(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save", "A long thought")
    reviewer.press("Delete")
    expect(reviewer.panel.get_by_role("status")).to_contain_text("Deleted")
    reviewer.press("Undo")
    until(lambda: agent.field("note") == ["A long thought"])


def test_control_z_in_a_note_undoes_typing_and_no_deletion(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.reopen(reviewer.pin("#save"))
    reviewer.press("Delete")
    until(lambda: not agent.marks)
    reviewer.begin_pin("#cancel", "oops")
    reviewer.keyboard.press("Control+z")
    expect(reviewer.note).to_have_value("")
    reviewer.write("Meant")
    assert [reviewer.save()] == agent.marks


def test_clear_all_is_for_this_page_and_takes_two_presses(visit, agent):
    elsewhere = visit(BUTTONS).pin("#save")
    reviewer = visit(BUTTONS)
    here = [reviewer.pin("#save"), reviewer.pin("#cancel")]
    reviewer.press("Clear all")
    expect(reviewer.button("Clear all")).to_have_accessible_name("Clear all 2")
    assert len(agent.marks) == 3
    reviewer.mouse.down()
    reviewer.mouse.up()
    until(lambda: agent.marks == [elsewhere])
    expect(reviewer.panel.get_by_role("status")).to_contain_text("Deleted")
    reviewer.keyboard.press("Control+Z")  # As with Caps Lock.
    until(lambda: agent.marks == [elsewhere, *here])


@pytest.mark.parametrize("how", ["reload", "hot update", "closed tab"])
def test_a_half_typed_note_is_still_in_its_box(visit, agent, how):
    first = visit(BUTTONS)
    reviewer = first.new_tab(f"{first.url}?second") if how == "closed tab" else first
    reviewer.begin_pin("#save", "Half a ")
    agent.call("annotate_screenshot")
    if how == "reload":
        reviewer.page.reload()
    elif how == "hot update":
        reviewer.page.evaluate("document.body.innerHTML = '<p>Banner</p>' + document.body.innerHTML")
    else:
        url = reviewer.url
        reviewer.page.close()
        until(lambda: agent.marks)
        reviewer = first.new_tab(url)
    reviewer.write("thought")
    reviewer.keyboard.press("Enter")
    until(lambda: agent.field("note") == ["Half a thought"])
    reviewer.sees_at(agent.marks[0], reviewer.point("#save"))


def test_tabs_show_the_same_marks_and_neither_undoes_the_other(visit, agent):
    one = visit(BUTTONS)
    two = one.new_tab()
    shared = two.pin("#save", "Blue")
    one.come_to_front()
    one.reopen(shared)
    one.write(" and bold")
    two.come_to_front()
    two.reopen(shared)
    two.write(" and wide")
    two.keyboard.press("Enter")
    other = two.pin("#cancel", "Other")
    one.come_to_front()
    one.keyboard.press("Enter")
    until(lambda: agent.field("note") == ["Blue and bold\nBlue and wide", "Other"])
    one.sees_at(other, one.point("#cancel"))


def test_a_drag_can_be_undone(visit, agent):
    reviewer = visit(PATCHES)
    mark = reviewer.pin("#green")
    reviewer.drag([reviewer.point("#green"), (300, 300), reviewer.point("#blue")])
    expect(reviewer.panel.get_by_role("status")).to_contain_text("Moved mark")
    reviewer.keyboard.press("Control+z")
    until(lambda: agent.marks == [mark])
    assert extent(agent.call("annotate_screenshot", mark_id=mark["id"], view="marked").pictures[0], GREEN)


def test_undo_takes_back_its_own_tabs_deletion_first(visit, agent):
    one = visit(BUTTONS)
    marks = [one.pin("#save"), one.pin("#cancel")]
    for reviewer, mark in zip((one, one.new_tab()), marks, strict=True):
        reviewer.come_to_front()
        reviewer.take("Erase")
        reviewer.mouse.click(*reviewer.number_of(mark))
        until(lambda mark=mark: mark not in agent.marks)
    one.come_to_front()
    one.press("Undo")
    until(lambda: agent.marks == marks[:1])


def test_words_typed_on_a_mark_that_the_agent_clears_meanwhile_are_kept(visit, agent):
    reviewer = visit(BUTTONS)
    mark = reviewer.pin("#save", "Blue")
    agent.call("annotate_resolve", ids=[mark["id"]])
    reviewer.open_thread(mark)
    agent.call("annotate_screenshot")
    agent.call("annotate_clear")
    reviewer.until(lambda: reviewer.shown() == {})
    reviewer.keyboard.type("But darker")
    reviewer.send()
    answer = agent.call("annotate_wait")
    assert ("> Blue\n\nThe reviewer answered:\n> But darker" in answer.text, len(answer.images)) == (True, 1)


def test_a_rescued_note_that_was_finished_in_another_tab_does_not_come_back(visit, agent):
    reviewer = visit(BUTTONS)
    closed = reviewer.new_tab()
    closed.begin_pin("#save", "Red!")
    agent.call("annotate_screenshot")
    closed.page.close()
    reviewer.reopen(until(lambda: agent.marks)[0])
    reviewer.keyboard.press("Backspace")
    reviewer.send()
    reviewer.page.reload()
    expect(reviewer.button("Comment")).to_be_visible()
    expect(reviewer.note).to_have_count(0)


def test_the_agent_opens_another_page_only_in_a_pause_of_the_typing(visit, agent, site):
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save", "One")
    agent.call("annotate_screenshot")
    opening = agent.start("annotate_open", url=site.page("Elsewhere"))
    reviewer.keyboard.type(" long thought", delay=60)
    opening.result(20)
    until(lambda: agent.field("note") == ["One long thought"])
