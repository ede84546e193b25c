"""The agent's comparison, and the reviewer's."""

import pytest
from playwright.sync_api import expect

from tests.harness.pixels import extent
from tests.harness.waiting import until

RED, BLUE = (255, 0, 0), (0, 0, 255)


def page_with(colour):
    return f"""<h1 id="title">Shop</h1><button id="buy" style="background:{colour};padding:20px">Buy</button>
        <button id="plain">Plain</button><p style="height:3000px">"""


def compare(agent, mark):
    return agent.call("annotate_screenshot", mark_id=mark["id"], view="compare")


def is_red_then_blue(picture):
    return extent(picture, RED)[2] < picture.width / 2 < extent(picture, BLUE)[0]


def test_compare_waits_for_an_update_that_is_under_way(visit, agent):
    reviewer = visit(page_with("red"))
    mark = reviewer.pin("#buy")
    reviewer.page.evaluate("""() => { setTimeout(() => {
        buy.style.transition = 'background 0.6s';
        buy.style.background = 'blue';
    }, 700) }""")
    shown = compare(agent, mark)
    assert f"Mark {mark['id']} has changed" in shown.text
    assert is_red_then_blue(shown.pictures[0])


@pytest.mark.parametrize("meanwhile", ["0", "scrollTo(0, 30)", "location.reload()"])
def test_compare_says_unchanged_when_nothing_changed(visit, agent, meanwhile):
    reviewer = visit(page_with("red"))
    mark = reviewer.pin("#plain")
    reviewer.put_down()
    reviewer.mouse.move(700, 500)
    reviewer.page.evaluate(meanwhile)
    assert "is unchanged" in compare(agent, mark).text


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("title.textContent = 'Store'", "looks the same itself"),
        ("buy.style.marginLeft = '4px'", "has changed"),
        ("buy.remove()", "gone or hidden"),
    ],
)
def test_compare_says_what_changed(visit, agent, change, said):
    reviewer = visit(page_with("red"))
    mark = reviewer.pin("#buy")
    reviewer.page.evaluate(change)
    assert said in compare(agent, mark).text


def test_compare_tells_faint_specks_from_a_faint_change(visit, agent):
    reviewer = visit("<canvas id='icon' width='40' height='40'></canvas>")
    mark = reviewer.pin("#icon")
    paint = """([colour, boxes]) => {
        const pen = Object.assign(icon.getContext('2d'), { fillStyle: colour });
        pen.clearRect(0, 0, 40, 40);
        for (const box of boxes) pen.fillRect(...box);
    }"""
    for colour, boxes, said in [
        ("#e5e5e5", [(10, 10, 2, 4), (20, 10, 2, 3), (14, 24, 5, 1)], "is unchanged"),
        ("#fafafa", [(10, 10, 5, 5)], "has changed"),
        ("#fafafa", [(0, 10, 40, 1)], "has changed"),
    ]:
        reviewer.page.evaluate(paint, [colour, [list(box) for box in boxes]])
        assert f"Mark {mark['id']} {said}" in compare(agent, mark).text


@pytest.mark.parametrize(("tool", "down"), [("Comment", 0.5), ("Pencil", 1.1)])
def test_compare_looks_at_the_words_above_an_underline(visit, agent, tool, down):
    reviewer = visit("<p>Join <span id='words'>the Vite community</span></p>")
    mark = reviewer.draw([reviewer.point("#words", across, down) for across in (0, 0.5, 1)], "Ours", tool)
    reviewer.page.evaluate("words.textContent = 'our crew'")
    assert f"Mark {mark['id']} has changed" in compare(agent, mark).text


def test_an_element_that_grew_is_shown_whole_and_in_line_with_its_shot(visit, agent):
    reviewer = visit("""<center><h1 id="title" style="width:200px;background:red">Shop</h1>
        <p style="width:20px;height:20px;background:blue">""")
    mark = reviewer.pin("#title")
    reviewer.page.evaluate("title.style.width = '600px'")
    [sheet] = compare(agent, mark).pictures
    middle = sheet.width // 2
    before, after = (sheet.crop((left, 0, left + middle, sheet.height)) for left in (4, middle))
    left, _, right, _ = extent(after, RED)
    assert right - left == 600
    assert extent(before, BLUE) == extent(after, BLUE)

    agent.call("annotate_resolve", ids=[mark["id"]], note="Wider")
    until(lambda: agent.field("after") == ["changed"])
    reviewer.open_thread(mark)
    for half in reviewer.panel.locator(".slider .before"), reviewer.panel.locator(".slider .after"):
        expect(half).to_have_attribute("width", "632")


def test_a_mark_out_of_view_is_compared_in_a_background_tab(visit, agent, site):
    url = site.page(f"<p style='height:2000px'></p>{page_with('red')}", path="/far")
    reviewer = visit(url)
    reviewer.page.evaluate("scrollTo(0, 1900)")
    mark = reviewer.pin("#buy")
    reviewer.page.evaluate("scrollTo(0, 0)")
    reviewer.begin_pin("p >> nth=0", "Still", down=0.1)
    assert "is unchanged" in compare(agent, mark).text
    site.page(f"<p style='height:2000px'></p>{page_with('blue')}", path="/far")
    shown = compare(agent, mark)
    assert "fresh load in a background tab, because it is out of view" in shown.text
    assert is_red_then_blue(shown.pictures[0])
    reviewer.keyboard.type(" typing")
    assert reviewer.save()["note"] == "Still typing"
    assert (reviewer.page.evaluate("scrollY"), reviewer.page.context.pages) == (0, [reviewer.page])


def test_a_mark_is_compared_at_the_width_that_it_was_marked_at(visit, agent):
    reviewer = visit(f"<center>{page_with('red')}")
    mark = reviewer.pin("#title")
    agent.call("annotate_open", width=700)
    said = compare(agent, mark).text
    assert "is unchanged" in said
    assert "marked at a width of 1000 px, and the window now has 700 px" in said
    agent.call("annotate_resolve", ids=[mark["id"]])
    agent.call("annotate_open", width=1000)
    assert until(lambda: agent.field("after")[0]) == "unchanged"


def test_compare_says_why_there_is_no_picture(visit, agent):
    reviewer = visit("<button onclick='menu.hidden = false'>Open</button><p id='menu' hidden>Menu</p>")
    reviewer.click("button")
    mark = reviewer.pin("#menu", across=0.02)
    visit("Elsewhere")
    said = agent.refused("annotate_screenshot", mark_id=mark["id"], view="compare")
    assert "its page is not open. After a fresh load its element is gone" in said


def test_a_resolved_mark_gets_its_after_picture_once_in_view(visit, agent):
    reviewer = visit(page_with("red"))
    mark = reviewer.pin("#buy")
    reviewer.put_down()
    reviewer.page.evaluate("scrollTo(0, 2000); buy.style.background = 'blue'")
    agent.call("annotate_resolve", ids=[mark["id"]], note="Blue now")
    assert agent.field("after") == [None]
    reviewer.page.evaluate("scrollTo(0, 0)")
    until(lambda: agent.field("after") == ["changed"])

    reviewer.open_thread(mark)
    slider = reviewer.panel.get_by_role("slider", name="Before and after")
    reviewer.until(lambda: reviewer.box(slider)[3] > 100)
    for across, colour, hidden in ((0.95, RED, BLUE), (0.05, BLUE, RED)):
        reviewer.press(slider, across=across)
        x, y, width, height = reviewer.box(slider)
        expect(slider).not_to_have_value("50")

        def shows(colour=colour, hidden=hidden, area=(x, y, x + width, y + height)):
            seen = reviewer.screen().crop(area)
            return extent(seen, colour) and not extent(seen, hidden)

        reviewer.until(shows)
    agent.call("annotate_clear")
    assert list(agent.folder.glob("shots/*")) == []


def test_an_after_picture_that_came_too_soon_is_taken_again_after_a_reload(visit, agent, site):
    reviewer = visit(site.page(page_with("red"), path="/static"))
    mark = reviewer.pin("#buy")
    site.page(page_with("blue"), path="/static")
    agent.call("annotate_resolve", ids=[mark["id"]])
    until(lambda: agent.field("after") == ["unchanged"])
    reviewer.page.reload()
    until(lambda: agent.field("after") == ["changed"])
