"""Marks stay with their elements, or say that they have lost them."""

import pytest

from tests.harness.pixels import ACCENT, extent, is_near
from tests.samples import BUTTONS, PRODUCTS, table

BLUE = (0, 0, 255)
FLUID = """<div style="height:300px"></div>
<div id="bar" style="margin-left:20%;width:40%;height:40px;background:blue"></div><div style="height:2000px"></div>"""


def delete_button(name):
    return f"tr:has-text('{name}') button"


def test_marks_follow_a_scroll_and_a_reload(visit, agent):
    reviewer = visit(FLUID)
    pin = reviewer.pin("#bar", across=0.25)
    reviewer.mouse.wheel(0, 200)
    reviewer.until(lambda: reviewer.page.evaluate("scrollY") == 200)
    reviewer.sees_at(pin, reviewer.point("#bar", across=0.25))
    assert agent.current(pin)["box"] == pin["box"]
    reviewer.page.reload()
    reviewer.sees_at(pin, reviewer.point("#bar", across=0.25))


def test_a_mark_made_while_scrolled_is_in_document_coordinates(visit):
    reviewer = visit(FLUID)
    reviewer.page.evaluate("scrollTo(0, 250)")
    pin = reviewer.pin("#bar")
    assert (pin["box"]["y"], pin["elements"][0]["box"]["y"]) == (380, 360)


def test_on_resize_a_pin_keeps_its_share_and_a_drawing_its_size(visit, agent):
    reviewer = visit(FLUID)
    pin = reviewer.pin("#bar", across=0.75)
    drawing = reviewer.draw(reviewer.ring_around("#bar"))
    size = reviewer.look_of(drawing)["size"]
    agent.call("annotate_open", width=700)

    x, y = reviewer.point("#bar", across=0.75)
    reviewer.sees_at(pin, (x, y))
    reviewer.sees_at(drawing, reviewer.point("#bar"))
    assert reviewer.look_of(drawing)["size"] == pytest.approx(size, abs=0.1)
    assert agent.current(pin)["box"] == pytest.approx({"x": x, "y": y, "width": 0, "height": 0}, abs=1)
    assert agent.current(drawing)["box"]["width"] == drawing["box"]["width"]

    # The briefing keeps what the reviewer saw, and the crop shows what they see now.
    assert agent.current(pin)["elements"] == pin["elements"]
    assert "now at {x:.0f},{y:.0f}".format(**agent.current(pin)["box"]) in agent.call("annotate_list").text
    [crop] = agent.call("annotate_screenshot", mark_id=pin["id"]).pictures
    left, top, right, bottom = extent(crop, BLUE)
    assert is_near(crop, (left + (right - left) * 0.75, (top + bottom) / 2), ACCENT)


def test_marks_follow_inner_scrollers_and_fixed_elements(visit):
    reviewer = visit("""<div id="pane" style="height:200px;overflow:auto"><p id="inner" style="margin:100px 0 900px">Inner</div>
        <p id="fixed" style="position:fixed;top:400px">Fixed</p><div style="height:2000px"></div>""")
    inner, fixed = reviewer.pin("#inner"), reviewer.pin("#fixed")
    reviewer.page.evaluate("pane.scrollTop = 40; scrollTo(0, 30)")
    reviewer.sees_at(inner, reviewer.point("#inner"))
    reviewer.sees_at(fixed, reviewer.point("#fixed"))
    reviewer.page.evaluate("pane.scrollTop = 140")
    reviewer.until(lambda: str(inner["id"]) not in reviewer.shown())


def test_a_mark_at_the_edge_does_not_make_the_page_scroll(visit):
    reviewer = visit("""<p id="edge" style="position:absolute;right:0;top:200px">Edge</p>""")
    reviewer.look_of(reviewer.pin("#edge", across=0.97))
    reviewer.page.evaluate("edge.remove()")
    reviewer.agent.call("annotate_open", width=700)
    assert reviewer.page.evaluate("document.documentElement.scrollWidth") == 700


@pytest.mark.parametrize("hide", ["hidden = true", "style.visibility = 'hidden'"])
def test_a_mark_whose_element_is_not_rendered_stays_put_hollow_and_dashed(visit, agent, hide):
    reviewer = visit(BUTTONS)
    point = reviewer.point("#save")
    pin = reviewer.pin("#save")
    reviewer.page.evaluate(f"save.{hide}")
    reviewer.until(lambda: reviewer.look_of(pin)["border"] == "dashed")
    assert reviewer.look_of(pin)["fill"] == "rgb(255, 255, 255)"
    reviewer.sees_at(pin, point)
    assert agent.current(pin)["attached"] is False
    assert "detached" in agent.call("annotate_list").text

    reviewer.page.evaluate("save.hidden = false; save.style.visibility = ''")
    reviewer.until(lambda: reviewer.look_of(pin)["border"] == "none")
    assert agent.current(pin)["attached"] is True


@pytest.mark.parametrize(
    ("names", "marked", "follows"),
    [
        (("New", *PRODUCTS), delete_button("Mug"), True),
        (PRODUCTS[::-1], delete_button("Grinder"), True),
        (("Kettle", "Grinder", "Filter", "Scale"), delete_button("Mug"), False),
        (("Kettle", "Grinder", "Filter", "Scale"), "td:text('Mug')", False),
        (("Kettle",), delete_button("Mug"), False),
    ],
)
def test_a_mark_among_twins_is_on_its_own_row_or_on_none(visit, agent, site, names, marked, follows):
    url = site.page(table(*PRODUCTS), path="/products")
    reviewer = visit(url)
    pin = reviewer.pin(marked)
    site.page(table(*names), path="/products")
    visit(url)
    assert agent.current(pin)["attached"] is follows
    if follows:
        reviewer.sees_at(pin, reviewer.point(marked))


def test_a_reused_node_does_not_keep_its_mark(visit):
    reviewer = visit(table(*PRODUCTS))
    pin = reviewer.pin(delete_button("Mug"))
    reviewer.page.evaluate("""() => {
        const [mug, scale] = [2, 4].map((row) => document.querySelectorAll('tr')[row].cells[0].firstChild);
        [mug.data, scale.data] = [scale.data, mug.data];
    }""")
    reviewer.sees_at(pin, reviewer.point(delete_button("Mug")))


def test_a_mark_survives_the_fix_that_it_asked_for(visit, site):
    body = "<h1>Shop</h1><p>Intro</p><p class='{}'>{}</p><p>Outro</p>"
    url = site.page(body.format("small", "Teh price"), path="/typo")
    reviewer = visit(url)
    pin = reviewer.pin("text=Teh price")
    site.page("<p>Banner</p>" + body.format("large", "The price"), path="/typo")
    visit(url)
    reviewer.sees_at(pin, reviewer.point("text=The price"))


@pytest.mark.parametrize(
    ("rows", "follows"),
    [
        ([("Paid", "Ann"), ("Paid", "Bob"), ("Late", "Cyd")], True),
        ([("Paid", "Ann"), ("Late", "Cyd")], False),
    ],
)
def test_a_row_is_not_known_by_one_cell_that_another_row_comes_to_have(visit, agent, site, rows, follows):
    def page(cells):
        body = "".join(f"<tr><td>{status}<td>{name}<td><button>Delete</button>" for status, name in cells)
        return site.page(f"<table cellpadding=20>{body}</table>", path="/invoices")

    reviewer = visit(page([("Paid", "Ann"), ("Late", "Bob"), ("Paid", "Cyd")]))
    pin = reviewer.pin(delete_button("Bob"))
    visit(page(rows))
    assert (agent.current(pin)["attached"], agent.current(pin)["box"]) == (follows, pin["box"])


def test_one_word_in_other_surroundings_is_another_element(visit, agent):
    reviewer = visit("<main id='view'><p>Your photo</p><button>Delete</button><p>Shown to others</p></main>")
    pin = reviewer.pin("button")
    reviewer.page.evaluate("view.innerHTML = '<b>Whole account</b> <button>Delete</button> <i>For ever</i>'")
    assert agent.current(pin)["attached"] is False


def test_a_drawing_stays_on_its_words_in_a_block_that_narrows(visit, agent):
    reviewer = visit("<h1>Settings</h1>")
    x, y, _, height = reviewer.box("h1")
    mark = reviewer.draw([(x + 60, y), (x + 130, y + height)], tool="Box")
    agent.call("annotate_open", width=500)
    assert agent.current(mark)["box"] == mark["box"]


def test_a_card_is_not_named_by_words_that_are_no_heading_of_it(visit):
    reviewer = visit("<article><h2>Average order</h2><p>$39.49</p></article>")
    assert "within" not in reviewer.pin("h2")["elements"][0]
    assert reviewer.pin("p", across=0.9)["elements"][0]["within"] == {"kind": "card", "name": "Average order"}


def test_a_mark_on_a_sticky_element_scrolls_and_then_sticks(visit):
    reviewer = visit("""<div style="height:200px"></div><h2 id="title" style="position:sticky;top:20px">Orders</h2>
        <div style="height:3000px"></div>""")
    pin = reviewer.pin("#title")
    for top in (100, 900, 0):
        reviewer.mouse.wheel(0, top - reviewer.page.evaluate("scrollY"))
        reviewer.page.wait_for_function(f"scrollY === {top}")
        reviewer.sees_at(pin, reviewer.point("#title"))


@pytest.mark.parametrize("content", ["<slot></slot>", "${host.innerHTML}"], ids=["slotted", "its own"])
def test_a_mark_is_clipped_by_a_scroller_in_a_shadow_root(visit, content):
    reviewer = visit(f"""<div id="host"><p style="margin:100px 0 900px">Inner</p></div><script>
        host.attachShadow({{ mode: 'open' }}).innerHTML = `<div style="height:200px;overflow:auto">{content}</div>`
        </script>""")
    pin = reviewer.pin("p:visible")
    reviewer.mouse.move(*reviewer.point("#host", across=0.9))
    reviewer.mouse.wheel(0, 160)
    reviewer.until(lambda: reviewer.shown() == {})
    reviewer.mouse.wheel(0, -120)
    reviewer.page.wait_for_function("host.shadowRoot.firstChild.scrollTop === 40")
    reviewer.sees_at(pin, reviewer.point("p:visible"))


def test_a_mark_is_not_clipped_by_a_scroller_that_its_element_escapes(visit):
    reviewer = visit("""<div style="height:100px;overflow:auto"><p style="height:900px">Long</p>
        <button style="position:absolute;top:400px">Menu</button></div>""")
    reviewer.sees_at(reviewer.pin("button"), reviewer.point("button"))


@pytest.mark.parametrize(
    "go",
    ["history.pushState(null, '', '/%s')", "history.pushState(null, '', '?tab=%s')", "location.hash = '/%s'"],
)
def test_each_route_shows_its_own_marks(visit, go):
    reviewer = visit(BUTTONS)

    def sees_only(*marks):
        reviewer.until(lambda: list(reviewer.shown()) == [str(mark["id"]) for mark in marks])

    reviewer.page.evaluate(go % "cart")
    in_cart = reviewer.pin("#save")
    reviewer.page.evaluate(go % "checkout")
    sees_only()
    in_checkout = reviewer.pin("#cancel")
    reviewer.page.go_back()
    sees_only(in_cart)
    reviewer.page.go_forward()
    sees_only(in_checkout)


@pytest.mark.parametrize("suffix", ["#billing", "?utm_source=mail&gclid=1"])
def test_a_section_link_or_tracking_hides_no_mark(visit, suffix):
    reviewer = visit(BUTTONS)
    before = reviewer.pin("#save")
    reviewer.page.evaluate("(suffix) => history.pushState(null, '', suffix)", suffix)
    after = reviewer.pin("#cancel")
    reviewer.until(lambda: set(reviewer.shown()) == {str(before["id"]), str(after["id"])})
