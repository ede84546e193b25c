"""Marks in frames of any origin, with one toolbar."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.harness.pixels import ACCENT, extent, is_near
from tests.harness.waiting import until
from tests.samples import BUTTONS

BLUE = (0, 0, 255)
TILE = '<div style="height:200px"></div><div id="tile" style="width:80px;height:40px;background:blue"></div><p style="height:900px">'


def framed(url, attributes=""):
    return f'<iframe id="pane" src="{url}" width="600" height="420" {attributes}></iframe>'


def inside(reviewer, selector, depth=1):
    scope = reviewer.page
    for _ in range(depth):
        scope = scope.frame_locator("#pane")
    expect(scope.locator(selector)).to_be_visible()
    return scope.locator(selector)


def take(reviewer, tool, element):
    reviewer.take(tool)
    expect(element).to_have_css("cursor", "crosshair")


def tile_on_screen(reviewer):
    left, top, right, bottom = reviewer.until(lambda: extent(reviewer.screen(), BLUE))
    return left, top, right, bottom, ((left + right) // 2, (top + bottom) // 2)


@pytest.mark.parametrize("name", ["frame-same-origin", "frame-cross-origin"])
def test_the_agent_gets_the_element_and_its_frame(visit, agent, site, name):
    reviewer = visit(site.url(f"/{name}.html"))
    target = reviewer.page.frame_locator("iframe[width]").get_by_test_id("target")
    take(reviewer, "Comment", target)
    reviewer.click(target)
    reviewer.keyboard.type("typed at once")
    mark = reviewer.save()
    assert (mark["note"], mark["elements"][0]["testid"]) == ("typed at once", "target")
    assert (mark["box"]["x"], mark["box"]["y"]) == pytest.approx(reviewer.point(target), abs=1)
    assert sum(frame.get_by_role("toolbar").count() for frame in reviewer.page.frames) == 1
    reviewer.send()
    assert "- in frame `" in agent.call("annotate_wait").text


def test_crops_line_up_in_a_nested_scrolled_and_scaled_frame(visit, agent, site):
    middle = site.page(
        framed(site.page(TILE, host="127.0.0.1"), 'style="border:7px solid;padding:5px"'), host="other.test"
    )
    reviewer = visit(framed(middle, 'style="scale:0.75"'))
    tile = inside(reviewer, "#tile", depth=2)
    tile.evaluate("() => scrollTo(0, 100)")
    take(reviewer, "Comment", tile)
    reviewer.until(lambda: tile_on_screen(reviewer)[1] < 320)
    left, top, right, bottom, centre = tile_on_screen(reviewer)
    reviewer.mouse.click(*centre)
    reviewer.write("Here")
    mark = reviewer.save()
    expected = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    assert mark["elements"][0]["box"] == pytest.approx(expected, abs=1.5)
    assert [step["selector"] for step in mark["frame"]["path"]] == ["#pane", "#pane"]

    reviewer.page.reload()
    inside(reviewer, "#tile", depth=2).evaluate("() => scrollTo(0, 40)")
    until(lambda: agent.current(mark)["box"]["y"] == pytest.approx(centre[1] + 45, abs=2))
    assert agent.current(mark)["attached"]
    reviewer.until(lambda: is_near(reviewer.screen(), (centre[0], centre[1] + 45), ACCENT))
    for view in ("marked", "now"):
        [crop] = agent.call("annotate_screenshot", mark_id=mark["id"], view=view).pictures
        left, top, right, bottom = extent(crop, BLUE)
        assert is_near(crop, ((left + right) / 2, (top + bottom) / 2), ACCENT)


def test_a_frames_ink_is_in_no_picture(visit, agent, site):
    reviewer = visit(framed(site.page(BUTTONS, host="127.0.0.1")) + "<p id='outside'>Outside</p>")
    take(reviewer, "Box", inside(reviewer, "#save"))
    x, y, width, height = reviewer.box(inside(reviewer, "#cancel"))
    drawing = reviewer.draw([(x - 8, y - 8), (x + width + 8, y + height + 80)], "Boxed", tool="Box")
    assert drawing["elements"][0]["id"] == "cancel"
    marks = [drawing, reviewer.pin("#outside", across=0.1), reviewer.pin(inside(reviewer, "#save"))]
    for mark in marks:
        with Image.open(agent.folder / "shots" / f"{mark['id']}.clean.png") as clean:
            assert extent(clean, ACCENT) is None


def test_a_mark_is_detached_while_its_frame_is_gone(visit, agent, site):
    reviewer = visit(f"<main>{framed(site.page(BUTTONS, host='127.0.0.1'))}</main>")
    take(reviewer, "Comment", inside(reviewer, "#save"))
    mark = reviewer.pin(inside(reviewer, "#save"))
    reviewer.page.evaluate("window.kept = pane; pane.remove()")
    assert reviewer.look_of(mark)["border"] == "dashed"
    assert agent.current(mark)["attached"] is False
    reviewer.page.evaluate("document.querySelector('main').append(kept)")
    until(lambda: agent.current(mark)["attached"])


def test_the_key_works_with_the_focus_in_a_frame_and_its_page_hears_no_note(visit, site):
    content = "<input id='field'><script>onkeydown = ({ key }) => document.title += key.length == 1 ? key : ''</script>"
    reviewer = visit(framed(site.page(content + BUTTONS, host="127.0.0.1")))
    reviewer.click(inside(reviewer, "#field"))
    reviewer.until(
        lambda: (
            reviewer.keyboard.press("Alt+C")
            or reviewer.button("Comment").get_attribute("aria-pressed") == "true"
        )
    )
    reviewer.click(inside(reviewer, "#save"))
    expect(reviewer.note).to_be_focused()
    reviewer.keyboard.type("xyz")
    assert reviewer.save()["note"] == "xyz"
    assert "x" not in inside(reviewer, "#field").evaluate("(field) => document.title + field.value")


@pytest.mark.parametrize("host", ["localhost", "other.test"])
def test_a_hover_menu_in_a_frame_is_held_until_the_tool_is_down(visit, site, host):
    menu = """<style>nav:not(:hover) #item { display:none }</style>
        <nav style="width:200px"><p id="products">Products</p><p id="item">Kettles</p></nav>"""
    reviewer = visit(framed(site.page(menu, host=host)))
    reviewer.mouse.move(*reviewer.point(inside(reviewer, "#products")), steps=2)
    item = inside(reviewer, "#item")
    take(reviewer, "Comment", item)
    reviewer.mouse.move(500, 400, steps=2)
    assert reviewer.pin(item, across=0.1)["elements"][0]["id"] == "item"
    reviewer.mouse.move(500, 400, steps=2)
    expect(item).to_be_visible()
    reviewer.keyboard.press("Escape")
    expect(item).to_be_hidden()


def test_a_frame_that_runs_no_scripts_is_marked_as_a_whole(visit, site):
    reviewer = visit(framed(site.page(BUTTONS), "sandbox"))
    assert reviewer.pin("#pane")["elements"][0]["tag"] == "iframe"


def test_the_page_cannot_pose_as_the_panel_to_a_frame(visit, site):
    reviewer = visit(framed(site.page(BUTTONS, host="other.test")))
    take(reviewer, "Comment", inside(reviewer, "#save"))
    reviewer.page.evaluate("""() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => document.title = 'heard';
        pane.contentWindow.postMessage('annotate-mcp: invitation', '*', [port2]);
        for (const message of ['a guess', { type: 'ping' }]) port1.postMessage(message);
    }""")
    reviewer.pin(inside(reviewer, "#save"))
    assert reviewer.page.title() == ""
