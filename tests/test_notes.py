"""What a note can hold, and the rows that show it."""

import base64
import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.harness.pixels import as_bytes, extent
from tests.harness.waiting import until
from tests.samples import BUTTONS

TEAL = (0, 128, 128)
ANY_TEXT = "👩‍👩‍👧 שלום **bold** `code`\n# Heading\n<img src=x onerror=alert(1)> {{ 1 + 1 }}"
# The picture comes ready made: a canvas encodes only in idle time, which a busy machine may not have for seconds.
COPY_A_PICTURE = """<button id="copy" style="float:right">Copy</button><script>copy.onclick = async () => {
  await navigator.clipboard.write([new ClipboardItem({ "image/png": (await fetch("/teal.png")).blob() })]);
  document.title = "copied";
}</script>"""
PIXELS = "(canvas) => canvas.toDataURL().split(',')[1]"


def drop(reviewer, *files):
    x, y = reviewer.point(reviewer.note)
    data = {"items": [], "files": [str(file) for file in files], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        reviewer.devtools.send("Input.dispatchDragEvent", {"type": step, "x": x, "y": y, "data": data})


def pasted(reviewer):
    reviewer.put_down()
    reviewer.click("textarea")
    reviewer.page.locator("textarea").clear()
    reviewer.keyboard.press("ControlOrMeta+v")
    return reviewer.until(lambda: reviewer.page.locator("textarea").input_value())


def test_any_text_stays_text_everywhere(visit, agent):
    reviewer = visit(BUTTONS)
    mark = reviewer.pin("#save", ANY_TEXT)
    assert mark["note"] == ANY_TEXT
    expect(reviewer.open_list()).to_contain_text(ANY_TEXT)
    reviewer.reopen(mark)
    expect(reviewer.note).to_have_value(ANY_TEXT)
    expect(reviewer.panel.locator("img")).to_have_count(0)
    reviewer.send()
    assert "".join(f"> {line}\n" for line in ANY_TEXT.splitlines()) in agent.call("annotate_wait").text


def test_a_row_shows_its_picture_and_page_and_jumps_to_its_mark(visit, site):
    far_down = '<p style="height:3000px"></p><p id="end" style="background:teal;height:80px">The end</p>'
    reviewer = visit(site.page(far_down, path="/long"))
    reviewer.page.locator("#end").scroll_into_view_if_needed()
    mark = reviewer.pin("#end", "Down here")
    visit(BUTTONS)
    for _ in ("from another page", "from its own"):
        row = reviewer.open_list().get_by_role("listitem")
        expect(row).to_contain_text("Down here /long")
        canvas = row.locator("canvas")
        expect(canvas).not_to_have_attribute("width", "1")
        assert extent(Image.open(io.BytesIO(base64.b64decode(canvas.evaluate(PIXELS)))).convert("RGB"), TEAL)
        reviewer.press("Go to mark")
        expect(reviewer.page.locator("#end")).to_be_in_viewport()
        reviewer.sees_at(mark, reviewer.point("#end"))
        reviewer.page.evaluate("scrollTo(0, 0)")


def test_a_note_about_the_whole_batch_goes_with_it_once(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.pin("#save")
    field = reviewer.open_list().get_by_role("textbox", name="About the whole batch")
    reviewer.press(field)
    reviewer.keyboard.type("Keep it calm")
    until(lambda: agent.store["batch_note"] == "Keep it calm")
    reviewer.page.reload()
    field = reviewer.open_list().get_by_role("textbox", name="About the whole batch")
    expect(field).to_have_value("Keep it calm")
    batch = reviewer.send()
    assert "About all of it:\n> Keep it calm" in agent.call("annotate_wait").text
    expect(field).to_have_value("")

    reviewer.press(field)
    reviewer.keyboard.type("That is all")
    reviewer.send()
    assert "> That is all" in agent.call("annotate_wait", ack=batch).text
    agent.call("annotate_wait", ack=batch + 1, timeout_seconds=0)


def test_a_mark_stays_held_back_through_a_reload(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.pin("#save")
    reviewer.pin("#cancel")
    reviewer.press(reviewer.open_list().get_by_role("checkbox").first)
    until(lambda: agent.store["held_back"])
    reviewer.page.reload()
    reviewer.open_list()
    reviewer.send()
    assert agent.field("status") == ["draft", "sent"]


@pytest.mark.parametrize(("button", "notes"), [("Copy mark", ["One"]), ("Copy the batch", ["One", "Two"])])
def test_copy_puts_a_briefing_on_the_clipboard(visit, agent, site, button, notes):
    policy = {"Permissions-Policy": "clipboard-write=()"}
    reviewer = visit(site.page(f"{BUTTONS}<textarea></textarea>", headers=policy))
    reviewer.pin("#save", "One")
    reviewer.pin("#cancel", "Two")
    reviewer.open_list()
    reviewer.press(reviewer.button(button).first)
    expect(reviewer.panel.locator(".copy.done")).to_be_visible()
    briefing = pasted(reviewer)
    assert [line[2:] for line in briefing.splitlines() if line.startswith("> ")] == notes
    assert '`button` "Save changes"' in briefing
    assert agent.field("status") == ["draft", "draft"]


def test_a_pasted_picture_reaches_the_agent_with_its_note(visit, agent, site):
    site.respond(
        as_bytes(Image.new("RGB", (300, 200), TEAL)), "/teal.png", headers={"Content-Type": "image/png"}
    )
    reviewer = visit(COPY_A_PICTURE + BUTTONS)
    reviewer.click("#copy")
    expect(reviewer.page).to_have_title("copied")
    reviewer.begin_pin("#save", "Like this")
    reviewer.keyboard.press("ControlOrMeta+v")
    expect(reviewer.button("Remove the picture")).to_be_visible()
    reviewer.send()
    answer = agent.call("annotate_wait")
    assert "the reviewer's reference picture `.annotations/shots/reference-" in answer.text
    assert (answer.pictures[0].size, answer.pictures[0].getpixel((5, 5))) == ((300, 200), TEAL)
    agent.call("annotate_clear", status="all")
    assert list((agent.folder / "shots").iterdir()) == []


def test_dropped_photos_arrive_upright_and_can_be_removed(visit, agent, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (300, 200), TEAL).save(tmp_path / "photo.jpg", exif=exif)
    Image.new("RGB", (50, 50), "red").save(tmp_path / "wrong.webp")
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save")
    drop(reviewer, tmp_path / "photo.jpg", tmp_path / "wrong.webp")
    expect(reviewer.button("Remove the picture")).to_have_count(2)
    reviewer.press(reviewer.button("Remove the picture").last)
    reviewer.send()
    reference, _crop = agent.call("annotate_wait").pictures
    assert reference.size == (200, 300)


def test_a_file_that_cannot_be_a_reference_is_refused_with_the_words_kept(visit, tmp_path):
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save", "Keep me")
    for content, said in [
        (b"%PDF-1.7", "It is not a picture"),
        (bytes(20_000_001), "20 MB at most"),
        (b"", "It is not a picture"),
    ]:
        (file := tmp_path / f"{len(content)}.png").write_bytes(content)
        drop(reviewer, file)
        expect(reviewer.alert(said)).to_be_visible()
    mark = reviewer.save()
    assert (mark["note"], mark["references"]) == ("Keep me", [])
