"""Keeping the overlay out of the way."""

from playwright.sync_api import expect

from tests.samples import BUTTONS


def test_the_eye_takes_sent_marks_off_the_page(visit):
    reviewer = visit(BUTTONS)
    sent = reviewer.pin("#save")
    reviewer.send()
    unsent = reviewer.pin("#cancel")
    reviewer.open_list("Sent")
    for button, marks in (("Hide sent", [unsent]), ("Show sent", [sent, unsent])):
        reviewer.press(button)
        reviewer.until(lambda marks=marks: set(reviewer.shown()) == {str(mark["id"]) for mark in marks})


def test_a_width_is_one_click_away_and_so_is_the_one_before(visit):
    reviewer = visit(BUTTONS)
    for name, width in (("Phone", 390), ("Tablet", 820), ("Desktop", 1440)):
        for expected, pressed in ((width, "true"), (1000, "false")):
            reviewer.press(f"{name} width")
            reviewer.until(
                lambda size=[expected, 700]: reviewer.page.evaluate("[innerWidth, innerHeight]") == size
            )
            expect(reviewer.button(f"{name} width")).to_have_attribute("aria-pressed", pressed)
