"""Screenshots by the page tools, and what locators draw on them."""

import pytest
from PIL import Image

from tests.harness.driver import Driver
from tests.harness.pixels import extent

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


def block(name, left, top, color, tag="div", position="absolute", width=100):
    style = f"position:{position};left:{left}px;top:{top}px;width:{width}px;height:40px;border:0;background:{color}"
    return f"<{tag} class={name} style='{style}'></{tag}>"


def test_the_viewport_the_whole_page_and_an_element(drive, site):
    url = site.page(block("near", 10, 20, "blue") + block("far", 50, 2000, "lime"))
    page = drive("", scale=2)
    viewport = page.picture(url=url)
    assert (viewport.size, extent(viewport, BLUE)) == ((2000, 1400), (20, 40, 220, 120))
    element = page.picture(target=".far", output="shots/far.png")
    assert (element.size, element.getcolors()) == ((200, 80), [(16_000, GREEN)])
    assert Image.open(page.project / "shots/far.png").size == (200, 80)
    assert "overwrite=true" in page.refused("page_screenshot", output="shots/far.png")
    assert extent(drive(url).picture(full_page=True), GREEN) == (50, 2000, 150, 2040)


def test_an_element_in_a_frame_far_down_is_brought_into_view(drive, site):
    inner = site.page(block("inner", 20, 900, "lime"))
    page = drive(f"<iframe src={inner} style='margin:2000px 0'></iframe>")
    assert page.picture(target=".inner").getcolors() == [(4000, GREEN)]


def test_a_tall_picture_is_shown_at_a_size_that_models_take(drive):
    page = drive("<div style='height:9000px'></div>", width=200)
    [picture] = page.flow({"action": "screenshot_viewport", "full_page": True}).pictures
    assert picture.height == 7800


def test_a_page_too_tall_for_one_picture_is_refused(drive):
    page = drive("<div style='height:20000px'></div>")
    assert "one picture holds 16,000 px" in page.refused("page_screenshot", full_page=True)


def test_annotations_follow_their_elements_at_any_scroll_and_scale(drive):
    page = drive(
        block("one", 100, 1500, "lime") + block("two", 600, 1500, "blue") + block("end", 0, 4000, "white"),
        scale=2,
    )
    boxed = page.picture(annotations=[{"type": "rect", "locator": ".one", "color": "red"}])
    assert all(
        2 < abs(line - side) < 16 for line, side in zip(extent(boxed, RED), extent(boxed, GREEN), strict=True)
    )
    arrow = {"type": "arrow", "atLocator": ".one", "targetLocator": ".two", "color": "red"}
    left, _, right, _ = extent(page.picture(annotations=[arrow]), RED)
    assert (round(left, -2), round(right, -2)) == (400, 1200)
    both = [{"type": "rect", "locator": ".one"}, {"type": "rect", "locator": ".end"}]
    assert "annotations.1 is outside the picture" in page.refused("page_screenshot", annotations=both)
    assert "has no place" in page.refused("page_screenshot", annotations=[{"type": "rect"}])


def test_an_annotated_target_comes_with_its_nearest_controls(drive):
    page = drive(
        block("target", 400, 300, "lime", "button") + block("near", 550, 300, "blue", "button")
        + block("wide", 0, 345, "gray", "button", width=900) + block("far", 20, 20, "black", "button")
    )  # fmt: skip
    ring = {"target": ".target", "annotations": {"type": "rect", "color": "red"}}
    alone, with_one, with_all = (page.picture(**ring, min_context=count) for count in (0, 1, 6))
    assert (bool(extent(alone, RED)), extent(alone, BLUE)) == (True, None)
    assert (with_one.width - extent(with_one, BLUE)[2], extent(with_one, BLACK)) == (16, None)
    assert extent(with_all, BLACK)[:2] == (16, 16)
    assert page.picture(**ring, min_context=0, padding=26).width == alone.width + 20


def test_a_redaction_covers_every_match_wherever_it_is(drive, site):
    inner = site.page(block("secret", 20, 20, "red"))
    page = drive(f"""{block("secret", 10, 10, "red", position="fixed")}{block("secret", 300, 1500, "red")}{block("kept", 500, 1500, "blue")}
        <div class=secret style='position:absolute;top:1400px;width:9px;height:9px;color:red;font:bold 60px serif'>Overflowing</div>
        <iframe src={inner} style='position:absolute;left:600px;top:1300px;scale:0.5'></iframe>""")
    page.act("scroll", value="bottom")
    for full_page in (False, True):
        assert extent(page.picture(full_page=full_page), RED)
        hidden = page.picture(full_page=full_page, redactions=[{"locator": ".secret"}])
        assert (extent(hidden, RED), bool(extent(hidden, BLUE))) == (None, True)


def test_a_redaction_that_matches_nothing_gives_no_picture(drive):
    page = drive("<p>Salary</p>")
    answer = page.agent.start(
        "page_screenshot", redactions=[{"locator": ".salary"}], output="no.png", timeout_ms=0
    ).result(60)
    assert (answer.is_error, answer.images, (page.project / "no.png").exists()) == (True, [], False)
    assert "Nothing matches '.salary'" in answer.text


SECRET = [{"locator": ".secret"}]
WRITTEN_BACKWARDS = [
    "html{direction:rtl}",
    "body{direction:rtl}",
    "html{writing-mode:vertical-rl}",
    "html{writing-mode:vertical-lr;direction:rtl}",
    "html{writing-mode:sideways-lr}",
    "body{direction:rtl;contain:style}",
    "body{direction:rtl;container-type:inline-size}",
]


def test_a_redaction_covers_the_frames_that_it_cannot_search(agent, visit, site):
    inner = block("secret", 20, 20, "red")
    reviewer = visit(f"""{block("secret", 10, 10, "red")}{block("kept", 500, 10, "blue")}
        <iframe src={site.page(inner, host="unsearched.test")}></iframe><p id=host></p>
        <script>host.attachShadow({{ mode: 'closed' }}).innerHTML = '<iframe src={site.page(inner)}></iframe>'</script>""")
    reviewer.page.wait_for_load_state()
    answer = agent.call("page_screenshot", window="review", redactions=SECRET)
    [picture] = answer.pictures
    assert (extent(picture, RED), bool(extent(picture, BLUE))) == (None, True)
    assert "covered whole: 2 frames" in answer.text
    assert extent(picture, BLACK)[2] < 500


def overflowing_page(style):
    return f"""<style>{style}</style><div class=secret style='width:100px;height:40px;margin:60px;background:red'></div>
        <div style='width:2500px;height:1500px'></div>"""


def assert_is_found_and_covered(page, **window):
    for full_page in (False, True):
        assert extent(page.picture(full_page=full_page, **window), RED)
        assert extent(page.picture(full_page=full_page, redactions=SECRET, **window), RED) is None
        alone = page.picture(target=".secret", full_page=full_page, **window)
        assert alone.getcolors() == [(4000, RED)]


@pytest.mark.parametrize("style", WRITTEN_BACKWARDS)
def test_places_are_right_on_a_page_that_starts_at_the_right_or_the_bottom(drive, style):
    assert_is_found_and_covered(drive(overflowing_page(style)))


@pytest.mark.parametrize("style", ["html{direction:rtl}", "html{writing-mode:vertical-rl}"])
def test_places_are_right_on_such_a_page_in_the_review_window(agent, visit, style):
    reviewer = visit(overflowing_page(style) + block("secret", 300, 300, "red", position="fixed"))
    reviewer.page.evaluate("scrollTo(-30, 20)")
    page = Driver(agent)
    # The first whole picture takes the scrollbars away, which moves what is fixed.
    assert extent(page.picture(window="review", full_page=True, redactions=SECRET), RED) is None
    assert_is_found_and_covered(page, window="review")


def shadowed(style, mode="open", tag="div"):
    return (
        f"<{tag} class=secret style='{style}'><template shadowrootmode={mode}>SECRET words</template></{tag}>"
    )


def framed(style):
    return f"""<div style='{style};width:400px'><iframe width=390 srcdoc="<b class=secret style='color:red;font-size:40px'>SECRET</b>"></iframe></div>"""


NARROW = "display:block;width:30px;white-space:nowrap"
STRAYS = {
    "boxless host": shadowed("display:contents"),
    "narrow host": shadowed(NARROW),
    "closed host": shadowed(NARROW, "closed", "x-card"),
    "fixed child": "<div class=secret style='overflow:hidden;height:9px'><b style='position:fixed;top:300px'>SECRET</b></div>",
    "absolute child": "<div class=secret style='overflow:hidden;height:9px'><b style='position:absolute;top:300px'>SECRET</b></div>",
    "inline match": "<span class=secret style='overflow:hidden'>a<b style='position:relative;top:200px'>SECRET</b></span>",
    "generated": f"<style>.secret::after{{content:'SECRET words'}}</style><div class=secret style='{NARROW}'></div>",
    "shadow": "<b class=secret style='text-shadow:0 60px red'>SECRET</b>",
    "turned frame": framed("transform:rotate(180deg)"),
    "rotated frame": framed("rotate:180deg"),
    "mirrored frame": framed("scale:-1 1"),
    "stretched frame": framed("transform-origin:0 0;transform:scaleY(3)"),
}


@pytest.mark.parametrize("stray", STRAYS)
def test_a_redaction_covers_what_is_painted_outside_the_match(drive, stray):
    page = drive(
        f"<div style='color:red;font:bold 40px serif'>{STRAYS[stray]}</div>{block('kept', 800, 600, 'blue')}"
    )
    assert extent(page.picture(), RED)
    hidden = page.picture(redactions=SECRET)
    assert (extent(hidden, RED), extent(hidden, BLUE)) == (None, (800, 600, 900, 640))


def test_a_redaction_leaves_alone_what_a_scrolling_match_does_not_reach(drive):
    page = drive(f"""<div class=secret style='height:99px;overflow:auto'><p style='height:900px;background:red'></div>
        {block("kept", 0, 300, "blue")}<p id=unseen hidden>Hidden</p>""")
    hidden = page.picture(redactions=SECRET)
    assert (extent(hidden, RED), extent(hidden, BLUE)) == (None, (0, 300, 100, 340))
    assert "is hidden" in page.refused("page_screenshot", redactions=[{"locator": "#unseen"}], timeout_ms=0)


def test_only_the_part_of_an_element_that_shows_is_pictured(drive, site):
    tall = "<div id={} style='width:100px;height:900px;background:lime'></div>"
    inner = site.page("<body style='margin:0'>" + tall.format("framed"))
    page = drive(f"""<div style='height:200px;overflow:auto;border:5px solid'>{tall.format("boxed")}{block("free", 300, 400, "lime")}</div>
        <iframe src={inner} height=200 style='border:0'></iframe>""")
    for target in ("#boxed", "#framed"):
        answer = page.call("page_screenshot", target=target)
        assert answer.pictures[0].getcolors() == [(20_000, GREEN)]
        assert "clipped: 100×200 of its 100×900" in answer.text
    assert "clipped" not in page.call("page_screenshot", target=".free").text
