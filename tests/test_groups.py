"""One note about several places."""

import pytest
from playwright.sync_api import expect

from tests.harness.waiting import until

SPREAD = """<style>button { position: absolute }</style>
<button id="a" style="left:80px;top:80px">Apples</button><button id="b" style="left:560px;top:80px">Beans</button>
<button id="c" style="left:80px;top:380px">Corn</button><button id="d" style="left:560px;top:380px">Dates</button>"""
THREAD = "function () { return this.querySelector('.thread .line').getAttribute('d') ?? '' }"


def gather(reviewer, *targets, words="Align these"):
    reviewer.take("Comment")
    reviewer.keyboard.down("Shift")
    for target in targets:
        reviewer.click(target)
    reviewer.keyboard.up("Shift")
    reviewer.write(words)
    reviewer.save()
    return reviewer.agent.marks[-len(targets) :]


def banner(reviewer):
    return reviewer.panel.get_by_role("region", name="Linking")


def test_shift_click_gathers_places_and_the_agent_gets_one_note(visit, agent):
    reviewer = visit(SPREAD)
    ids = [mark["id"] for mark in gather(reviewer, "#a", "#b", "#c")]
    assert reviewer.until(lambda: reviewer.on_page(THREAD)).count(",") == 3
    reviewer.send()
    answer = agent.call("annotate_wait")
    assert f"## {', '.join(map(str, ids))} · one note about 3 places\n> Align these" in answer.text
    assert answer.text.count("Align these") == 1
    assert all(name in answer.text for name in ("Apples", "Beans", "Corn"))
    assert len(answer.images) == 3
    agent.call("annotate_resolve", ids=ids[:1])
    assert agent.field("status") == ["resolved"] * 3


def test_a_mark_made_while_the_first_is_still_being_saved_joins_it(visit, agent):
    reviewer, server = visit(SPREAD), agent.process()
    reviewer.begin_pin("#a", "Same size")
    server.suspend()
    try:
        reviewer.press("Link")
        reviewer.take("Box")
        reviewer.drag([(540, 60), (660, 130)])
    finally:
        server.resume()
    expect(reviewer.note).to_have_value("Same size")
    reviewer.press("Done")
    until(lambda: agent.field("note") == ["Same size"] * 2)


def test_link_joins_every_mark_picked_or_made_until_done(visit, agent):
    reviewer = visit(SPREAD)
    earlier = reviewer.pin("#d", "Earlier words")
    reviewer.begin_pin("#a", "Same size")
    reviewer.press("Link")
    expect(banner(reviewer)).to_be_visible()
    reviewer.take("Box")
    reviewer.stroke([(540, 60), (660, 130)])
    expect(reviewer.note).to_have_value("Same size")
    reviewer.mouse.click(*reviewer.number_of(earlier))
    expect(banner(reviewer)).to_contain_text("3 linked")
    reviewer.press("Done")
    expect(banner(reviewer)).to_have_count(0)
    until(lambda: agent.field("note") == ["Same size\nEarlier words"] * 3)
    reviewer.pin("#c", "Apart")
    group = agent.marks[0]["group"]
    assert agent.field("group") == [group, group, group, None]
    assert agent.field("kind") == ["pin", "pin", "box", "pin"]


def test_members_share_one_text_whichever_is_edited(visit, agent):
    reviewer = visit(SPREAD)
    for mark, words in zip(gather(reviewer, "#a", "#b", words="x"), ["xy", "xyy"], strict=True):
        reviewer.reopen(mark)
        reviewer.write("y")
        reviewer.keyboard.press("Enter")
        expect(reviewer.note).to_have_count(0)
        expect(reviewer.open_list()).to_contain_text(words)
    assert agent.field("note") == ["xyy", "xyy"]


def test_unlink_frees_one_member_and_a_group_of_one_is_none(visit, agent):
    reviewer = visit(SPREAD)
    first, second, third = gather(reviewer, "#a", "#b", "#c")
    group = first["group"]
    reviewer.reopen(first)
    reviewer.press("Link")
    for freed, groups in ((second, [group, None, group]), (third, [None] * 3)):
        reviewer.press("Unlink")
        expect(banner(reviewer)).to_contain_text("Click the mark to free")
        reviewer.mouse.click(*reviewer.number_of(freed))
        until(lambda groups=groups: agent.field("group") == groups)
        expect(banner(reviewer)).to_contain_text("marks to link")
    assert agent.field("note") == ["Align these"] * 3
    reviewer.until(lambda: reviewer.on_page(THREAD) == "")


def test_an_erased_member_comes_back_into_its_group(visit, agent):
    reviewer = visit(SPREAD)
    _, second = gather(reviewer, "#a", "#b")
    reviewer.take("Erase")
    reviewer.mouse.click(*reviewer.number_of(second))
    until(lambda: agent.field("group") == [None])
    reviewer.press("Undo")
    until(lambda: agent.field("group") == [second["group"]] * 2)


def test_escape_goes_note_unlinking_linking_tool_panel(visit):
    reviewer = visit(SPREAD.replace("560px", "360px"))
    first, _ = gather(reviewer, "#a", "#b")
    marks = reviewer.open_list()
    reviewer.reopen(first)
    reviewer.press("Link")
    reviewer.click("#c")
    expect(reviewer.note).to_be_focused()
    reviewer.keyboard.press("Escape")
    expect(reviewer.note).to_have_count(0)
    reviewer.press("Unlink")
    reviewer.keyboard.press("Escape")
    expect(reviewer.button("Unlink")).to_have_attribute("aria-pressed", "false")
    reviewer.keyboard.press("Escape")
    expect(banner(reviewer)).to_have_count(0)
    expect(reviewer.button("Comment")).to_have_attribute("aria-pressed", "true")
    reviewer.keyboard.press("Escape")
    expect(reviewer.button("Comment")).to_have_attribute("aria-pressed", "false")
    expect(marks).to_contain_text("3 places")
    reviewer.keyboard.press("Escape")
    expect(marks).to_have_count(0)


def test_shift_clicks_go_down_a_list_past_the_note_box(visit, agent):
    reviewer = visit(
        "".join(f"<p id='{name}' style='margin:0;line-height:40px'>{name}</p>" for name in "abc")
    )
    reviewer.take("Comment")
    reviewer.keyboard.down("Shift")
    for name in "abc":
        reviewer.click(f"#{name}")
        expect(reviewer.panel.locator(".note")).to_have_css("opacity", "0")
    reviewer.keyboard.up("Shift")
    expect(reviewer.panel.locator(".note")).to_have_css("opacity", "1")
    reviewer.write("These")
    reviewer.save()
    assert [elements[0]["id"] for elements in agent.field("elements")] == list("abc")


@pytest.mark.parametrize(("words", "linked"), [("", "Reduce it"), ("Red", "Red\nReduce it")])
def test_linking_to_a_stored_mark_loses_no_words(visit, agent, words, linked):
    reviewer = visit(SPREAD)
    stored = reviewer.pin("#d", "Reduce it")
    reviewer.begin_pin("#a", words)
    reviewer.press("Link")
    reviewer.mouse.click(*reviewer.number_of(stored))
    until(lambda: agent.field("note") == [linked] * 2)


def test_delete_takes_one_place_from_a_note_that_has_no_words_yet(visit, agent):
    reviewer = visit(SPREAD)
    reviewer.begin_pin("#a")
    reviewer.keyboard.down("Shift")
    for target in ("#b", "#c"):
        reviewer.click(target)
    reviewer.keyboard.up("Shift")
    expect(reviewer.panel.locator(".note.surface")).to_contain_text("3 places")
    reviewer.press("Delete")
    expect(reviewer.panel.locator(".note")).to_contain_text("2 places")
    reviewer.write("These two")
    reviewer.keyboard.press("Enter")
    until(lambda: agent.field("note") == ["These two"] * 2)


def test_taking_the_eraser_ends_linking(visit):
    reviewer = visit(SPREAD)
    reviewer.begin_pin("#a", "Keep")
    reviewer.press("Link")
    expect(banner(reviewer)).to_be_visible()
    reviewer.take("Erase")
    expect(banner(reviewer)).to_have_count(0)


def test_a_stroke_after_scrolling_away_is_another_place_of_the_note(visit, agent):
    reviewer = visit("<p><b id='a'>Apples</b></p><p style='margin:900px 0'><b id='b'>Beans</b></p>")
    reviewer.take("Pencil")
    reviewer.stroke(reviewer.ring_around("#a", slack=1.5))
    agent.call("annotate_screenshot")
    reviewer.page.evaluate("scrollTo(0, 700)")
    reviewer.stroke(reviewer.ring_around("#b", slack=1.5))
    reviewer.save()
    assert [elements[0]["text"] for elements in agent.field("elements")] == ["Apples", "Beans"]
