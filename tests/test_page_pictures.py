"""Screenshots by the page tools, and what locators draw on them."""

from PIL import Image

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
