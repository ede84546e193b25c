"""Boxes, arrows, marked text, and the key that lends the pointer to the page."""

import math

import pytest
from playwright.sync_api import expect

from tests.harness.pixels import ACCENT, extent
from tests.samples import BUTTONS, PRODUCTS, table

PROSE = """<p style="width:80%;font:16px/24px monospace">We ship <span id="from">every</span> order within
<b>two</b> working <span id="to">days</span> of payment, wherever you are.</p>"""


def test_one_note_takes_three_gestures_and_three_take_seven(visit, agent):
    reviewer = visit(BUTTONS)
    for targets in (["h1"], ["h1", "#save", "#cancel"]):
        waiting = agent.park()
        reviewer.keyboard.press("Alt+C")
        for target in targets:
            reviewer.click(target, across=0.1 * len(targets))
            expect(reviewer.note).to_have_value("")
            reviewer.write(f"About {target.strip('#')}")
        reviewer.keyboard.press("Control+Enter")
        answer = waiting.result(10)
        assert answer.text.count("> About") == len(answer.images) == len(targets)
        reviewer.forget(*agent.marks)
        reviewer.put_down()


def test_a_box_names_what_it_holds(visit, agent):
    reviewer = visit(table(*PRODUCTS))
    corners = [reviewer.point("tr >> nth=1", -0.01, 0), reviewer.point("tr >> nth=2", 1.01, 1)]
    mark = reviewer.draw(corners, "Merge these", tool="Box")
    assert mark["kind"] == "box"
    assert (mark["box"]["x"], mark["box"]["y"]) == corners[0]
    assert [element["text"].split()[0] for element in mark["elements"]] == ["Grinder", "Mug"]
    reviewer.send()
    left, _, right, _ = extent(agent.call("annotate_wait").pictures[0], ACCENT)
    assert right - left == pytest.approx(mark["box"]["width"], abs=24)


def test_an_arrow_names_what_is_at_each_end(visit, agent):
    reviewer = visit(BUTTONS)
    x, y = reviewer.point("#cancel", down=0)
    mark = reviewer.draw([reviewer.point("#save"), (x, y - 6)], "Move it here", tool="Arrow")
    assert {element["end"]: element["id"] for element in mark["elements"]} == {"from": "save", "to": "cancel"}
    reviewer.send()
    briefing = agent.call("annotate_wait").text
    assert briefing.index('- from `button` "Save changes"') < briefing.index('- to `button` "Cancel"')


@pytest.mark.parametrize("tool", ["Box", "Arrow"])
def test_a_click_draws_no_box_or_arrow(visit, agent, tool):
    reviewer = visit(BUTTONS)
    reviewer.take(tool)
    reviewer.click("h1")
    assert [reviewer.pin("#save")] == agent.marks


@pytest.mark.parametrize("direction", [1, -1])
def test_dragging_over_text_marks_that_quote(visit, agent, direction):
    reviewer = visit(PROSE)
    ends = [reviewer.point("#from", across=0), reviewer.point("#to", across=1)][::direction]
    mark = reviewer.draw(ends, "Say three", tool="Comment")
    assert (mark["kind"], mark["quote"]) == ("text", "every order within two working days")
    assert reviewer.page.evaluate("getSelection().toString()") == ""
    reviewer.send()
    x, y, width, height = mark["box"].values()
    assert (y, height) == pytest.approx(reviewer.box("#from")[1::2], abs=1)
    briefing = agent.call("annotate_wait").text
    assert f'- marked text "{mark["quote"]}" · box {x:g},{y:g} {width:g}×{height:g}\n' in briefing
    assert "now at" not in briefing


def test_marked_text_follows_its_words_as_they_wrap(visit, agent):
    reviewer = visit(PROSE)
    mark = reviewer.draw(
        [reviewer.point("#to", across=0), reviewer.point("#to", across=1)], "x", tool="Comment"
    )
    agent.call("annotate_open", width=500)
    reviewer.page.reload()
    reviewer.sees_at(mark, reviewer.point("#to", down=1.05))


def test_holding_space_lets_a_click_through_to_the_page(visit, agent):
    reviewer = visit("""<button id="open" onclick="menu.hidden = false">Open</button>
        <p id="menu" hidden><a id="item" href="#gone">Sign out</a></p><p style="height:3000px">""")
    reviewer.take("Comment")
    reviewer.keyboard.down("Space")
    reviewer.until(
        lambda: reviewer.on_page("function () { return this.firstChild.dataset.tool }") == "passing"
    )
    reviewer.click("#open")
    reviewer.keyboard.down("Space")
    reviewer.keyboard.up("Space")
    reviewer.click("#item")
    reviewer.write("Reword")
    assert reviewer.save()["elements"][0]["id"] == "item"
    assert reviewer.page.evaluate("[location.hash, scrollY]") == ["", 0]
    assert len(agent.marks) == 1


def test_a_pin_on_an_icon_names_its_button(visit):
    reviewer = visit(
        '<button aria-label="Close"><svg width="20" height="20"><rect width="20" height="20"/></svg></button>'
    )
    assert reviewer.pin("rect")["elements"][0]["name"] == "Close"


def test_one_pins_number_does_not_hide_anothers(visit):
    reviewer = visit("<h1 style='margin:0;line-height:60px'>Shop</h1>")
    marks = [reviewer.pin("h1", across=0.05, down=down) for down in (0.1, 0.7)]
    reviewer.until(lambda: math.dist(*map(reviewer.number_of, marks)) >= 20)


def test_two_rings_in_one_drawing_do_not_name_what_lies_between(visit):
    reviewer = visit(table(*PRODUCTS))
    reviewer.take("Pencil")
    for row in (4, 0):
        reviewer.stroke(reviewer.ring_around(f"tr >> nth={row}"))
    assert sorted(element["text"].split()[0] for element in reviewer.save()["elements"]) == [
        "Kettle",
        "Scale",
    ]
