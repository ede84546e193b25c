"""Pages of the kinds that break overlays. Each says in its first comment how."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    "name",
    [
        "click-outside-menu",
        "disabled-button",
        "document-replaced",
        "focus-trap",
        "hostile-css",
        "hover-menu",
        "inner-scroller",
        "moving-target",
        "native-modal",
        "popover",
        "shadow-root",
        "shortcuts",
        "strict-csp",
    ],
)
def test_a_hard_page_can_be_marked_and_stays_as_it_was(visit, site, name):
    reviewer = visit(site.url(f"/{name}.html"))
    expect(reviewer.button("Comment")).to_be_visible()
    if reviewer.page.locator("[data-click-first]").count():
        reviewer.click("[data-click-first]")
    if reviewer.page.locator("[data-hover-first]").count():
        reviewer.mouse.move(*reviewer.point("[data-hover-first]"))
    if name == "moving-target":
        reviewer.press("Pause")
    reviewer.take("Comment")
    reviewer.mouse.move(700, 500)
    target = reviewer.page.get_by_test_id("target")
    reviewer.begin_pin(target)
    reviewer.keyboard.type("typed")
    mark = reviewer.save()
    assert (mark["note"], mark["elements"][0]["testid"]) == ("typed", "target")
    reviewer.sees_at(mark, reviewer.point(target))
    assert reviewer.page.evaluate("window.intact?.() ?? true")


def test_the_overlay_outlives_the_page_moving_its_open_dialog(visit):
    reviewer = visit("<dialog id='d'><button>Apples</button></dialog><script>d.showModal()</script>")
    before = reviewer.panel
    reviewer.page.evaluate("d.close(); document.body.append(d); d.showModal()")
    reviewer.until(before.is_detached)
    expect(reviewer.button("Comment")).to_be_visible()
    reviewer.pin("button")
