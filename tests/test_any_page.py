"""Things that vanish, move or refuse the pointer, odd geometry, and other ways in than a mouse."""

import pytest
from playwright.sync_api import expect

from tests.harness.pixels import ACCENT, extent, is_near
from tests.samples import BUTTONS

BLUE = (0, 0, 255)
TILE = '<div id="tile" style="margin:120px;width:90px;height:50px;background:blue"></div>'


def first_id(mark):
    return mark["elements"][0].get("id")


def test_a_scripts_hover_card_is_held_until_the_tool_is_down(visit):
    reviewer = visit("""<p id="name" onmouseenter="card.hidden = false" onmouseleave="card.hidden = true">Ada</p>
        <p id="card" hidden style="margin-top:100px">A card</p>""")
    reviewer.mouse.move(*reviewer.point("#name"))
    assert first_id(reviewer.pin("#card")) == "card"
    reviewer.keyboard.press("Escape")
    expect(reviewer.page.locator("#card")).to_be_hidden()


def test_a_menu_that_opens_on_hover_with_the_tool_in_hand_is_kept_and_pictured(visit, agent):
    reviewer = visit("""<style>nav:not(:hover) #item { display:none }</style>
        <nav style="width:200px"><p id="products">Products</p><p id="item" style="background:blue">Kettles</p></nav>""")
    reviewer.mouse.move(700, 500)
    reviewer.take("Comment")
    reviewer.mouse.move(*reviewer.point("#products"), steps=2)
    with reviewer.panel.page.expect_console_message(lambda message: message.text == "back"):
        reviewer.page.evaluate("""() => { let sizes = 0;
            new ResizeObserver(() => ++sizes == 3 && setTimeout(console.log, 0, 'back')).observe(item) }""")
        reviewer.begin_pin(reviewer.page.locator("#item"), "This")
    mark = reviewer.save()
    [crop] = agent.call("annotate_screenshot", mark_id=mark["id"], view="marked").pictures
    assert (first_id(mark), bool(extent(crop, BLUE)), agent.current(mark)["attached"]) == ("item", True, True)


def test_what_shows_only_on_focus_is_held(visit):
    reviewer = visit("<style>input:not(:focus) + p { display:none }</style><input><p id='hint'>A hint</p>")
    reviewer.click("input")
    reviewer.take("Comment")
    expect(reviewer.page.locator("#hint")).to_be_visible()
    assert first_id(reviewer.pin("#hint")) == "hint"


@pytest.mark.parametrize("name", ["click-outside-menu", "popover"])
def test_a_menu_outlives_the_toolbar_and_a_ring_that_starts_outside_it(visit, site, name):
    reviewer = visit(site.url(f"/{name}.html"))
    reviewer.click("[data-click-first]")
    reviewer.press("Pencil")
    mark = reviewer.draw(reviewer.ring_around("#menu, #tip", slack=1.3))
    assert "Save changes" in mark["elements"][0]["text"]
    assert reviewer.page.evaluate("intact()")


def test_the_overlay_is_on_the_topmost_of_stacked_modals(visit):
    reviewer = visit("""<dialog id="upper"><button id="sure">Sure</button></dialog>
        <dialog id="lower" style="padding:90px"><button id="ask" onclick="upper.showModal()">Ask</button></dialog>
        <script>lower.showModal()</script>""")
    reviewer.click("#ask")
    assert first_id(reviewer.pin("#sure", across=0.9)) == "sure"
    reviewer.page.evaluate("upper.close()")
    assert first_id(reviewer.pin("#ask", across=0.1, down=0.9)) == "ask"


def test_a_modal_in_a_shadow_root_can_be_marked(visit):
    reviewer = visit("""<div id="widget"><template shadowrootmode="open"><dialog><slot></slot></dialog></template>
        <button id="inner">Inner</button></div>
        <button id="open" onclick="widget.shadowRoot.firstChild.showModal()">Open</button>""")
    reviewer.click("#open")
    assert first_id(reviewer.pin("#inner")) == "inner"
    reviewer.page.evaluate("widget.shadowRoot.firstChild.close()")
    reviewer.put_down()
    assert first_id(reviewer.pin("#open")) == "open"


def test_an_element_in_fullscreen_can_be_marked(visit):
    reviewer = visit(f"<main style='background:white' onclick='this.requestFullscreen()'>{BUTTONS}</main>")
    reviewer.click("h1")
    reviewer.until(
        lambda: reviewer.page.evaluate("document.querySelector(':fullscreen > [popover]') !== null")
    )
    assert first_id(reviewer.pin("#save")) == "save"
    assert reviewer.page.evaluate("document.fullscreenElement !== null")
    reviewer.page.evaluate("document.exitFullscreen()")


def test_pause_holds_animations_scripts_and_video(visit):
    reviewer = visit("""<p id="slide">Slide</p><canvas id="film"></canvas><video id="player" muted autoplay></video><script>
        const sliding = slide.animate({ translate: '400px' }, { duration: 9000, iterations: 99 });
        let drawn = 0;
        (function draw() { film.getContext('2d').fillRect(drawn++ % 99, 0, 1, 1); requestAnimationFrame(draw) })();
        player.srcObject = film.captureStream();
        const ticks = requestAnimationFrame.bind(window), tick = () => new Promise((done) => ticks(() => ticks(done)));
        window.moving = async () => {
            await tick();
            const [time, frames] = [sliding.currentTime, drawn];
            await tick();
            return [sliding.currentTime != time, drawn != frames, !player.paused];
        }</script>""")
    reviewer.until(lambda: reviewer.page.evaluate("moving()") == [True] * 3)
    for is_moving in (False, True):
        reviewer.press("Pause")
        reviewer.until(lambda expected=[is_moving] * 3: reviewer.page.evaluate("moving()") == expected)


@pytest.mark.parametrize(
    "body",
    [
        "<p>Beneath it</p><span id='it' style='position:absolute;top:60px;pointer-events:none'>A tooltip</span>",
        "<svg width='300' height='200'><rect width='300' height='200' fill='#eee'/><circle id='it' cx='90' cy='90' r='20'/></svg>",
        "<svg width='300' height='200'><rect width='300' height='200' fill='#eee'/><text id='it' x='9' y='90' pointer-events='none'>Q3</text></svg>",
    ],
    ids=["no pointer events", "a part of an SVG", "a chart's label"],
)
def test_what_a_person_sees_is_what_they_pick(visit, body):
    assert first_id(visit(body).pin("#it")) == "it"


def test_a_pin_on_a_canvas_says_where_in_it(visit, agent):
    reviewer = visit("<canvas width='400' height='200'></canvas>")
    reviewer.pin("canvas", across=0.25, down=0.75)
    assert "- at 100,150 of the canvas" in agent.call("annotate_list").text


@pytest.mark.parametrize(
    "style",
    [
        "html { direction: rtl }",
        "html { zoom: 1.5 }",
        "body { zoom: 0.8 }",
        "html { transform: scale(0.9) translate(30px) }",
    ],
)
def test_screen_and_crop_line_up_on_a_page_of_odd_geometry(visit, agent, style):
    reviewer = visit(f"<style>{style}</style>{TILE}")
    point = reviewer.point("#tile")
    mark = reviewer.pin("#tile")
    reviewer.until(lambda: is_near(reviewer.screen(), point, ACCENT))
    [crop] = agent.call("annotate_screenshot", mark_id=mark["id"], view="marked").pictures
    left, top, right, bottom = extent(crop, BLUE)
    assert is_near(crop, ((left + right) / 2, (top + bottom) / 2), ACCENT)


def test_built_ins_that_old_libraries_patch_break_nothing(visit):
    reviewer = visit(f"""{BUTTONS}<script>
        Array.from = (list) => Array.prototype.slice.call(list);
        Array.prototype.toJSON = Object.prototype.extend = function () {{ return 'patched' }};
        window.setTimeout = window.requestAnimationFrame = window.MutationObserver = window.Promise = () => {{}};
        EventTarget.prototype.addEventListener = Node.prototype.appendChild = Element.prototype.attachShadow = null;
    </script>""")
    reviewer.keyboard.press("Alt+C")
    expect(reviewer.button("Comment")).to_have_attribute("aria-pressed", "true")
    reviewer.click("#save")
    reviewer.write("Still works")
    assert first_id(reviewer.save()) == "save"


def test_the_overlay_comes_back_when_a_framework_removes_it(visit):
    reviewer = visit(BUTTONS)
    before = reviewer.panel
    reviewer.page.evaluate("document.documentElement.replaceChildren(document.head, document.body)")
    reviewer.until(before.is_detached)
    expect(reviewer.button("Comment")).to_be_visible()
    assert first_id(reviewer.pin("#save")) == "save"


def test_enter_that_confirms_an_ime_candidate_saves_nothing(visit):
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save")
    reviewer.devtools.send(
        "Input.imeSetComposition", {"text": "あお", "selectionStart": 2, "selectionEnd": 2}
    )
    expect(reviewer.note).to_have_value("あお")
    reviewer.devtools.send(
        "Input.dispatchKeyEvent",
        {"type": "rawKeyDown", "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229},
    )
    reviewer.write("青")
    assert reviewer.save()["note"] == "青"


def test_a_finger_and_a_pen_draw_without_scrolling(visit):
    reviewer = visit(f"{BUTTONS}<p style='height:3000px'>")
    points = [{"x": 400 + step * 10, "y": 400 - step * 20} for step in range(8)]
    reviewer.take("Pencil")
    for index, point in enumerate(points):
        reviewer.devtools.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if index else "touchStart", "touchPoints": [point]},
        )
    reviewer.devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    reviewer.write("Finger")
    assert reviewer.save()["box"] == {"x": 400, "y": 260, "width": 70, "height": 140}
    reviewer.until(lambda: "+" not in reviewer.shown())
    pen = {"pointerType": "pen", "button": "left", "buttons": 1, "clickCount": 1}
    for kind, x in (("mousePressed", 600), ("mouseMoved", 650), ("mouseReleased", 650)):
        reviewer.devtools.send("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": 200, **pen})
    reviewer.write("Pen")
    assert reviewer.save()["box"]["width"] == 50
    assert reviewer.page.evaluate("scrollY") == 0


@pytest.mark.parametrize(
    ("keys", "picked"),
    [
        (["ArrowUp"], "card"),
        (["ArrowUp", "ArrowDown"], "title"),
        (["ArrowRight"], "price"),
        (["Shift+ArrowDown"], "under"),
    ],
)
def test_keys_move_the_pick(visit, keys, picked):
    reviewer = visit("""<p id="under" style="position:absolute;margin:0;height:200px;width:500px">Beneath</p>
        <div id="card" style="position:relative;width:400px"><h2 id="title">Kettle</h2><p id="price">$10</p></div>""")
    reviewer.take("Comment")
    reviewer.mouse.move(*reviewer.point("#title"), steps=2)
    for key in keys:
        reviewer.keyboard.press(key)
    reviewer.keyboard.press("Enter")
    reviewer.write("This")
    assert first_id(reviewer.save()) == picked


def test_a_review_by_keyboard_alone(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.page.locator("#save").focus()
    reviewer.keyboard.press("Tab")
    reviewer.take("Comment")
    reviewer.keyboard.press("Enter")
    reviewer.write("No mouse")
    reviewer.send()
    assert '> No mouse\n\n- `button` "Cancel"' in agent.call("annotate_wait").text
