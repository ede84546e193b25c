"""Comment, Pencil, Erase and Esc."""

import pytest
from playwright.sync_api import expect

from tests.harness.messages import held_from, let_hear
from tests.harness.pixels import ACCENT, is_near
from tests.harness.waiting import until
from tests.samples import BUTTONS

ZIGZAG = [(400, 200), (450, 260), (500, 200), (550, 260)]


def test_the_toolbar_is_at_the_bottom_right(visit):
    reviewer = visit(BUTTONS)
    x, y, width, height = reviewer.box(reviewer.panel.get_by_role("toolbar"))
    assert (x + width, y + height) == pytest.approx((984, 684), abs=1)


@pytest.mark.parametrize("tool", ["Comment", "Pencil", "Erase"])
def test_a_button_takes_its_tool_and_puts_it_down(visit, tool):
    reviewer = visit(BUTTONS)
    for pressed in ("true", "false"):
        reviewer.press(tool)
        expect(reviewer.button(tool)).to_have_attribute("aria-pressed", pressed)


def test_a_tooltip_names_the_key(visit):
    reviewer = visit(BUTTONS)
    reviewer.mouse.move(*reviewer.point(reviewer.button("Pencil")), steps=2)
    expect(
        reviewer.panel.get_by_text("Pencil Alt+P").or_(reviewer.panel.get_by_text("Pencil ⌥P"))
    ).to_be_visible()


def test_the_key_again_keeps_the_tool_and_a_page_load_puts_it_down(visit):
    reviewer = visit(BUTTONS)
    reviewer.take("Comment")
    reviewer.take("Comment")
    reviewer.page.reload()
    expect(reviewer.button("Comment")).to_have_attribute("aria-pressed", "false")


def test_the_eraser_key_works_whichever_key_is_let_go_first(visit):
    reviewer = visit(BUTTONS)
    reviewer.click("h1")
    for act, key in [("down", "Alt"), ("down", "KeyX"), ("up", "Alt"), ("up", "KeyX")]:
        getattr(reviewer.keyboard, act)(key)
    expect(reviewer.button("Erase")).to_have_attribute("aria-pressed", "true")


def test_comment_outlines_and_names_the_element_under_the_pointer(visit):
    reviewer = visit(BUTTONS)
    reviewer.take("Comment")
    reviewer.mouse.move(*reviewer.point("#save"))
    x, y, width, height = reviewer.box("#save")
    reviewer.until(lambda: is_near(reviewer.screen(), (x + width + 1, y + height / 2), ACCENT))
    label = "function () { const { dataset, textContent } = this.querySelector('.label'); return [dataset.tag, textContent] }"
    assert reviewer.on_page(label) == ["button", "Save changes"]


def test_the_label_stays_by_its_element_and_in_a_narrow_window(visit):
    reviewer = visit(
        """<b style="position:fixed;left:180px">Mid</b>
        <i style="position:fixed;right:0" aria-label="Close this window">x</i>""",
        width=360,
    )
    reviewer.take("Comment")
    label = "function () { return this.querySelector('.label').getBoundingClientRect().toJSON() }"
    reviewer.mouse.move(*reviewer.point("b"))
    reviewer.until(lambda: reviewer.on_page(label)["left"] == 180)
    reviewer.mouse.move(*reviewer.point("i"))
    reviewer.until(lambda: abs(reviewer.on_page(label)["right"] - 360) < 1)


def test_a_click_pins_a_note_and_the_tool_stays_in_hand(visit):
    reviewer = visit(BUTTONS)
    mark = reviewer.pin("#save", "Make it blue", across=0.25)
    x, y = reviewer.point("#save", across=0.25)
    assert (mark["kind"], mark["status"], mark["note"]) == ("pin", "draft", "Make it blue")
    assert (mark["url"], mark["box"]) == (reviewer.url, {"x": x, "y": y, "width": 0, "height": 0})
    reviewer.sees_at(mark, (x, y))
    expect(reviewer.note).to_have_count(0)
    expect(reviewer.button("Comment")).to_have_attribute("aria-pressed", "true")


def test_neither_the_note_box_nor_the_number_covers_the_element(visit):
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save", "Look")
    _, top, _, height = reviewer.box("#save")
    assert reviewer.box(reviewer.note)[1] > top + height
    assert reviewer.look_of(reviewer.save())["badge"]["bottom"] < top


def test_keys_typed_straight_after_the_click_all_land(visit):
    reviewer = visit(BUTTONS)
    reviewer.keyboard.press("Alt+C")
    reviewer.mouse.click(*reviewer.point("#save"))
    reviewer.keyboard.type("one")
    reviewer.keyboard.press("Shift+Enter")
    reviewer.keyboard.type("two")
    assert reviewer.save()["note"] == "one\ntwo"


def test_keys_that_outrun_even_the_taking_of_the_tool_all_land(visit):
    reviewer = visit(BUTTONS)
    reviewer.open_list()
    reviewer.click("h1")
    with held_from(reviewer.panel):
        reviewer.keyboard.press("Alt+C")
        reviewer.mouse.click(*reviewer.point("#save"))
        reviewer.until(lambda: reviewer.panel.evaluate("document.hasFocus()"))
        reviewer.keyboard.type("early")
    expect(reviewer.note).to_have_value("early")


def test_a_tool_stays_in_hand_through_news_from_a_panel_that_has_yet_to_hear_of_it(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.pin("#cancel")
    reviewer.put_down()
    reviewer.click("h1")
    with held_from(reviewer.panel):
        reviewer.keyboard.press("Alt+C")
        reviewer.forget(*agent.marks)
        let_hear(reviewer.page)
        assert reviewer.tool == "comment"
    expect(reviewer.button("Comment")).to_have_attribute("aria-pressed", "true")
    reviewer.put_down()


def test_clicking_on_saves_the_open_note(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save", "first")
    reviewer.click("#cancel")
    expect(reviewer.note).to_have_value("")
    until(lambda: [mark["note"] for mark in agent.marks] == ["first"])


@pytest.mark.parametrize("key", ["Enter", "Escape"])
def test_a_pin_with_no_words_is_dropped(visit, agent, key):
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save", "  ")
    reviewer.keyboard.press(key)
    reviewer.until(lambda: reviewer.shown() == {})
    assert [reviewer.pin("#cancel")] == agent.marks


def test_further_strokes_join_a_drawing_until_its_note_is_closed(visit):
    reviewer = visit(BUTTONS)
    reviewer.take("Pencil")
    reviewer.stroke(ZIGZAG)
    reviewer.write("half ")
    reviewer.stroke([(400, 120), (600, 150)])
    reviewer.write("done")
    first = reviewer.save()
    assert (first["kind"], first["note"], len(first["strokes"])) == ("stroke", "half done", 2)
    assert first["box"] == {"x": 400, "y": 120, "width": 200, "height": 140}
    assert len(reviewer.draw([(700, 100), (760, 160)])["strokes"]) == 1


def test_a_drawing_with_no_words_is_kept_and_can_be_sent(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.take("Pencil")
    reviewer.stroke(ZIGZAG)
    mark = reviewer.save("Escape")
    reviewer.send()
    answer = agent.call("annotate_wait")
    assert f"## {mark['id']} · stroke\nNo words" in answer.text
    assert len(answer.images) == 1


def test_delete_in_the_note_box_throws_a_drawing_away(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.take("Pencil")
    reviewer.stroke(ZIGZAG)
    reviewer.press("Delete")
    reviewer.until(lambda: reviewer.shown() == {})
    assert [reviewer.pin("#cancel")] == agent.marks


def test_erase_deletes_the_one_mark_that_is_clicked(visit, agent):
    reviewer = visit(BUTTONS)
    pin, kept, drawing = reviewer.pin("#save"), reviewer.pin("#cancel"), reviewer.draw(ZIGZAG)
    reviewer.look_of(drawing)
    reviewer.take("Erase")
    reviewer.mouse.click(700, 400)
    reviewer.mouse.click(*reviewer.point("#save"))
    until(lambda: agent.marks == [kept, drawing])
    reviewer.mouse.click(425, 232)
    until(lambda: agent.marks == [kept])
    reviewer.until(lambda: list(reviewer.shown()) == [str(kept["id"])])
    assert not (agent.folder / "shots" / f"{pin['id']}.png").exists()
    assert reviewer.pin("#save")["id"] == drawing["id"] + 1


def test_each_escape_closes_the_innermost_thing_and_keeps_the_words(visit):
    reviewer = visit(BUTTONS)
    marks = reviewer.open_list()
    reviewer.begin_pin("#save", "Do not lose me")
    assert reviewer.save("Escape")["note"] == "Do not lose me"
    expect(reviewer.note).to_have_count(0)
    expect(reviewer.button("Comment")).to_have_attribute("aria-pressed", "true")
    reviewer.keyboard.press("Escape")
    expect(reviewer.button("Comment")).to_have_attribute("aria-pressed", "false")
    expect(marks).to_be_visible()
    reviewer.keyboard.press("Escape")
    expect(marks).to_have_count(0)


@pytest.mark.parametrize("how", ["reload", "agent opens another page"])
def test_words_in_an_open_note_box_outlive_the_page(visit, agent, how):
    reviewer = visit(BUTTONS)
    url = reviewer.url
    reviewer.begin_pin("#save", "Half a thou")
    agent.call("annotate_screenshot")
    reviewer.page.reload() if how == "reload" else visit("<p>Elsewhere</p>")
    [mark] = until(lambda: agent.marks)
    assert (mark["note"], mark["url"], mark["elements"][0]["id"]) == ("Half a thou", url, "save")


def test_a_note_past_the_limit_is_refused_with_its_words_kept(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save", "x" * 20_001)
    reviewer.keyboard.press("Enter")
    expect(reviewer.alert("at most 20,000 characters")).to_be_visible()
    expect(reviewer.note).to_be_focused()
    assert agent.marks == []
    reviewer.keyboard.press("Backspace")
    assert len(reviewer.save()["note"]) == 20_000


def test_the_page_works_as_before_once_the_tool_is_down(visit):
    reviewer = visit("""<input id="field"><button id="go" onclick="this.textContent++">0</button>""")
    reviewer.click("#field")
    reviewer.pin("#go")
    expect(reviewer.page.locator("#go")).to_have_text("0")
    reviewer.keyboard.press("Escape")
    expect(reviewer.page.locator("#field")).to_be_focused()
    reviewer.keyboard.type("typed")
    reviewer.click("#go", across=0.1, down=0.9)
    expect(reviewer.page.locator("#field")).to_have_value("typed")
    expect(reviewer.page.locator("#go")).to_have_text("1")


def test_scrollbars_still_scroll_with_a_tool_in_hand(visit):
    reviewer = visit(
        """<div id="pane" style="height:200px;width:300px;overflow:auto"><p style="height:900px">Long</div>"""
    )
    reviewer.take("Comment")
    x, y, width, _ = reviewer.box("#pane")
    reviewer.mouse.click(x + width - 6, y + 160)
    reviewer.until(lambda: reviewer.page.evaluate("pane.scrollTop"))
    expect(reviewer.note).to_have_count(0)


def test_keys_that_outrun_a_click_go_to_its_note_and_not_the_one_before(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save", "first")
    reviewer.mouse.move(*reviewer.point("#cancel"))
    reviewer.mouse.down()
    agent.call("annotate_screenshot")
    reviewer.keyboard.type("se")
    reviewer.mouse.up()
    reviewer.keyboard.type("cond")
    reviewer.keyboard.press("Enter")
    until(lambda: agent.field("note") == ["first", "second"])
