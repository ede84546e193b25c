"""Wait, list, inbox, screenshot, resolve and clear."""

import json

import pytest

from tests.harness.pixels import ACCENT, extent, is_near
from tests.samples import BUTTONS

BLUE, GREEN = (0, 0, 255), (0, 128, 0)
TILE = """<div id="tile" style="width:120px;height:60px;background:blue"></div><div style="height:2000px"></div>"""


def ids_in(answer):
    return [int(line.split()[1]) for line in answer.text.splitlines() if line.startswith("## ")]


def test_a_parked_wait_gets_the_batch_with_a_crop_for_each_mark(visit, agent):
    reviewer = visit(BUTTONS)
    waiting = agent.park()
    marks = [reviewer.pin("#save"), reviewer.draw(reviewer.ring_around("#cancel"))]
    assert not waiting.done()
    reviewer.send()
    answer = waiting.result(10)
    assert ids_in(answer) == [mark["id"] for mark in marks]
    assert answer.images == [(agent.folder / "shots" / f"{mark['id']}.png").read_bytes() for mark in marks]


def test_batches_sent_to_no_one_come_at_once_and_in_order(visit, agent):
    reviewer = visit(BUTTONS)
    first = reviewer.pin("#save")
    batch = reviewer.send()
    second = reviewer.pin("#cancel")
    reviewer.send()
    answer = agent.call("annotate_wait", ack=batch + 1)
    assert ids_in(answer) == [first["id"]]
    assert "1 more batch is waiting" in answer.text
    answer = agent.call("annotate_wait", ack=batch)
    assert ids_in(answer) == [second["id"]]
    assert f"Still open from earlier batches: {first['id']}." in answer.text


def test_an_unacknowledged_batch_is_repeated_once(visit, agent):
    reviewer = visit(BUTTONS)
    mark = reviewer.pin("#save")
    reviewer.send()
    assert "repeat" not in agent.call("annotate_wait").text
    assert "repeat" in agent.call("annotate_wait").text
    last = agent.call("annotate_wait", timeout_seconds=0).text
    assert "call annotate_wait again" in last
    assert f"Still open: {mark['id']}." in last


def test_naming_a_mark_acknowledges_its_batch(visit, agent):
    reviewer = visit(BUTTONS)
    first, _ = reviewer.pin("#save"), reviewer.pin("#cancel")
    reviewer.send()
    agent.call("annotate_wait")
    agent.call("annotate_resolve", ids=[first["id"]])
    assert ids_in(agent.call("annotate_wait", timeout_seconds=0.1)) == []


def test_the_newest_wait_wins_and_a_cancelled_one_takes_nothing(visit, agent):
    reviewer = visit(BUTTONS)
    older, newer = agent.park(), agent.park()
    assert "newer annotate_wait" in older.result(10).text
    newer.cancel()
    mark = reviewer.pin("#save")
    reviewer.send()
    answer = agent.call("annotate_wait")
    assert ids_in(answer) == [mark["id"]]
    assert "repeat" not in answer.text


def test_crops_past_the_sixth_go_by_path_and_photos_fit_the_budget(visit, agent):
    reviewer = visit("""<canvas id="noise" width="800" height="480"></canvas><script>
        const image = new ImageData(800, 480); let seed = 1;
        image.data.forEach((_, index) => image.data[index] = (seed = seed * 48271 % 2147483647) % 256);
        noise.getContext('2d').putImageData(image, 0, 0)</script>""")
    marks = [reviewer.pin("#noise", across=place / 8, down=place / 8) for place in range(1, 8)]
    reviewer.send()
    answer = agent.call("annotate_wait")
    assert len(answer.images) == 6
    assert sum(map(len, answer.images)) * 4 / 3 < 900_000
    assert f"shots/{marks[-1]['id']}.png" in answer.text


def test_list_filters_by_status_and_path(visit, agent, site):
    reviewer = visit(site.page(BUTTONS, path="/cart"))
    resolved, sent = reviewer.pin("#save")["id"], reviewer.pin("#cancel")["id"]
    reviewer.send()
    agent.call("annotate_resolve", ids=[resolved], note="Done")
    draft = visit(site.page(BUTTONS, path="/cart-old") + "?tab=2").pin("#save")["id"]

    def listed(**filters):
        return ids_in(agent.call("annotate_list", **filters))

    assert listed() == [resolved, sent, draft]
    assert [listed(status=status) for status in ("draft", "sent", "resolved")] == [
        [draft],
        [sent],
        [resolved],
    ]
    assert (listed(status="open"), listed(status="dismissed")) == ([sent, draft], [])
    for path in ("/cart", "cart/", site.url("/cart"), f"localhost:{site.port}/cart"):
        assert listed(path=path) == [resolved, sent]
    assert (listed(path="/cart-old"), listed(path="/"), listed(path="/cart", status="open")) == (
        [draft],
        [],
        [sent],
    )


def test_inbox_repeats_the_last_batch(visit, agent):
    reviewer = visit(BUTTONS)
    assert "empty" in agent.call("annotate_inbox").text
    for target in ("#save", "#cancel"):
        reviewer.pin(target)
        batch = reviewer.send()
        received = agent.call("annotate_wait", ack=batch - 1)
    agent.call("annotate_wait", ack=batch, timeout_seconds=0)
    inbox = agent.call("annotate_inbox")
    assert (ids_in(inbox), inbox.images) == (ids_in(received), received.images)
    assert (agent.folder / "inbox.md").read_text(encoding="utf-8").strip() == inbox.text


def test_screenshot_shows_the_page_with_ink_and_no_toolbar(visit, agent):
    reviewer = visit(TILE)
    mark = reviewer.pin("#tile")
    reviewer.open_list()
    answer = agent.call("annotate_screenshot")
    [picture] = answer.pictures
    assert picture.size == (1000, 700)
    assert f"Marks drawn: {mark['id']}." in answer.text
    assert is_near(picture, reviewer.point("#tile"), ACCENT)
    assert len(picture.crop((300, 200, 980, 700)).getcolors()) == 1
    reviewer.until(lambda: extent(reviewer.screen().crop((300, 200, 980, 700)), ACCENT))


def test_a_full_page_screenshot_has_marks_that_are_out_of_view(visit, agent):
    reviewer = visit(TILE)
    point = reviewer.point("#tile")
    mark = reviewer.pin("#tile")
    reviewer.page.evaluate("scrollTo(0, 900)")
    assert f"Out of view: {mark['id']}." in agent.call("annotate_screenshot").text
    [picture] = agent.call("annotate_screenshot", full_page=True).pictures
    assert picture.height == 2180
    assert extent(picture, BLUE) == (60, 60, 180, 120)
    assert is_near(picture, point, ACCENT)
    assert reviewer.page.evaluate("scrollY") == 900


@pytest.mark.parametrize("page", ["", "<html dir=rtl><div style='width: 1500px; height: 9px'></div>"])
def test_ink_lines_up_in_a_whole_page_that_has_a_scrollbar(visit, agent, page):
    reviewer = visit(f"{page}{TILE}<style>#tile {{ margin-left: auto }}</style>")
    width = reviewer.page.evaluate("document.documentElement.clientWidth")
    reviewer.pin("#tile")
    [picture] = agent.call("annotate_screenshot", full_page=True).pictures
    tile, ink = extent(picture, BLUE), extent(picture, ACCENT)
    assert abs((tile[0] + tile[2]) - (ink[0] + ink[2])) <= 2
    reviewer.until(lambda: reviewer.page.evaluate("document.documentElement.clientWidth") == width)


def test_a_pin_on_the_empty_part_of_a_bar_is_pictured_with_all_of_it(visit, agent):
    mark = visit("<p style='margin: 0 -50px; padding: 9px'>Free delivery</p>").pin("p")
    [picture] = agent.call("annotate_screenshot", mark_id=mark["id"], view="marked").pictures
    assert picture.width >= mark["elements"][0]["box"]["width"] > 900


def test_a_marks_crop_is_as_it_is_now_when_in_view_and_else_as_marked(visit, agent):
    reviewer = visit(TILE)
    mark = reviewer.pin("#tile")["id"]

    def crop(**options):
        answer = agent.call("annotate_screenshot", **{"markId": mark} | options)
        return answer.text, next(color for color in (BLUE, GREEN) if extent(answer.pictures[0], color))

    assert crop(view="marked") == (f"Mark {mark} as it was marked.", BLUE)
    reviewer.page.evaluate("tile.style.background = 'green'")
    assert crop() == (f"Mark {mark} as it is now.", GREEN)
    reviewer.page.evaluate("scrollTo(0, 900)")
    assert crop() == (f"Mark {mark} as it was marked, because it is scrolled out of view.", BLUE)
    reviewer.page.evaluate("tile.remove()")
    assert crop() == (f"Mark {mark} as it was marked, because its element is gone or hidden.", BLUE)
    visit(BUTTONS)
    assert crop() == (f"Mark {mark} as it was marked, because its page is not open.", BLUE)


def test_resolve_closes_all_the_marks_or_none(visit, agent):
    reviewer = visit(BUTTONS)
    first, second = reviewer.pin("#save")["id"], reviewer.pin("#cancel")["id"]
    reviewer.send()
    agent.call("annotate_wait")
    assert (
        agent.refused("annotate_resolve", ids=[first, 9999])
        == f"No mark 9999. Open marks: {first}, {second}."
    )
    assert (
        agent.call("annotate_resolve", ids=[first], note="Fixed").text
        == f"Resolved {first}. Still open: {second}."
    )
    assert [(mark["status"], mark["replies"]) for mark in agent.marks] == [
        ("resolved", [{"author": "agent", "text": "Fixed"}]),
        ("sent", []),
    ]
    assert f"## {first} · pin · resolved" in (agent.folder / "annotations.md").read_text(encoding="utf-8")


def test_clear_deletes_what_it_is_told_and_told_nothing_only_closed_marks(visit, agent):
    reviewer = visit(BUTTONS)
    resolved, dismissed, sent = (reviewer.pin("h1", across=place)["id"] for place in (0.2, 0.4, 0.6))
    reviewer.send()
    draft = reviewer.pin("#save")["id"]
    agent.call("annotate_resolve", ids=[resolved])
    agent.call("annotate_resolve", ids=dismissed, dismiss=True)

    def left_after(**told):
        agent.call("annotate_clear", **told)
        return [mark["id"] for mark in agent.marks]

    assert left_after(ids=[]) == [resolved, dismissed, sent, draft]
    assert left_after() == [sent, draft]
    assert left_after(ids=[draft], status="sent") == [sent, draft]
    assert left_after(ids=[sent]) == [draft]
    assert left_after(status="draft") == []
    assert list((agent.folder / "shots").iterdir()) == []
    reviewer.until(lambda: reviewer.shown() == {})


def test_a_screenshot_is_the_last_picture_for_the_image_tools(agent, visit):
    visit(BUTTONS)
    [shot] = agent.call("annotate_screenshot").pictures
    assert agent.call("image_annotate", image="last").pictures[0].tobytes() == shot.tobytes()


def test_definitions_are_small_and_plain(agent):
    tools = [each.model_dump(by_alias=True, exclude_none=True) for each in agent.tools()]
    definitions = json.dumps(tools, separators=",:")
    assert len(json.dumps([each for each in tools if each["name"].startswith("annotate_")])) < 6000
    assert len(definitions) < 21_000
    assert not any(word in definitions for word in ("anyOf", "$ref", "outputSchema", "null"))
    assert "annotate_wait" in agent.client.instructions


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        (
            "annotate_open",
            {"address": "x"},
            "no parameter address. It takes: url, source_script, width, height.",
        ),
        ("annotate_open", {"width": 5}, "width: Input should be greater than or equal to 100"),
        ("annotate_wait", {"timeout_seconds": 30_000}, "less than or equal to 28800"),
        ("annotate_wait", {"ack": 9999}, "No batch 9999"),
        ("annotate_list", {"status": "done"}, "'draft', 'sent', 'resolved'"),
        ("annotate_screenshot", {"mark_id": 9999}, "No mark 9999. There are no open marks."),
        ("annotate_screenshot", {"view": "marked"}, "Give its mark_id."),
        ("annotate_resolve", {}, "ids: Field required"),
        ("annotate_clear", {"ids": [9999]}, "No mark 9999."),
    ],
)
def test_a_wrong_call_gets_one_clear_line(agent, tool, arguments, said):
    [line] = agent.refused(tool, **arguments).splitlines()
    assert said in line
