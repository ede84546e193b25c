"""Keeping the overlay out of the way."""

import pytest
from playwright.sync_api import expect

from tests.samples import BUTTONS


def toolbar_box(reviewer):
    return reviewer.box(reviewer.panel.get_by_role("toolbar"))


def test_the_toolbar_moves_and_collapses_and_every_page_has_it_so(start_agent, join, site):
    reviewer = join(start_agent(), BUTTONS)
    x, y, _, _ = toolbar_box(reviewer)
    grip = reviewer.point(reviewer.button("Move"))
    reviewer.drag([grip, (grip[0] - 5, grip[1] - 5), (grip[0] - 300, grip[1] - 600)])
    reviewer.until(lambda: toolbar_box(reviewer)[:2] == pytest.approx((x - 300, y - 600), abs=1))
    _, top, _, height = reviewer.box(reviewer.open_list())
    assert y - 600 < top < top + height < 700

    reviewer.press("Collapse")
    expect(reviewer.panel.get_by_role("button")).to_have_count(1)
    dot = toolbar_box(reviewer)
    assert dot[2] == dot[3] < 40
    reviewer.agent.call("annotate_open", url=site.page(BUTTONS, host="127.0.0.1"))
    assert toolbar_box(reviewer) == dot
    reviewer.press("Expand")
    reviewer.until(lambda: toolbar_box(reviewer)[:2] == pytest.approx((x - 300, y - 600), abs=1))


def test_the_eye_takes_sent_marks_off_the_page(visit):
    reviewer = visit(BUTTONS)
    sent = reviewer.pin("#save")
    reviewer.send()
    unsent = reviewer.pin("#cancel")
    reviewer.open_list("Sent")
    for button, marks in (("Hide sent", [unsent]), ("Show sent", [sent, unsent])):
        reviewer.press(button)
        reviewer.until(lambda marks=marks: set(reviewer.shown()) == {str(mark["id"]) for mark in marks})


@pytest.mark.parametrize(("name", "width"), [("Phone", 390), ("Tablet", 820), ("Desktop", 1440)])
def test_a_width_is_one_click_away_and_so_is_the_one_before(visit, name, width):
    reviewer = visit(BUTTONS)
    for expected, pressed in ((width, "true"), (1000, "false")):
        reviewer.press(f"{name} width")
        reviewer.until(
            lambda size=[expected, 700]: reviewer.page.evaluate("[innerWidth, innerHeight]") == size
        )
        expect(reviewer.button(f"{name} width")).to_have_attribute("aria-pressed", pressed)
