"""Files as people have them: encodings, pictures, local HTML, what is beside them, and what is refused."""

import gzip
import os
import shutil
from urllib.parse import quote

import pytest
from matplotlib import font_manager
from PIL import Image
from playwright.sync_api import expect

from tests.harness.figures import pin_at, svg
from tests.harness.pixels import extent
from tests.harness.stores import fill

WORDS = svg('<text id="word" x="100" y="100">5 µm &lt;b&gt;</text>')
DECLARATION = '<?xml version="1.0" encoding="{}"?>\n'
ENTITIES = '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY unit "µm">]>\n'
READING = "(url) => fetch(url).then((response) => response.ok && response.text(), () => false)"
REACHING = "(url) => fetch(url, { mode: 'no-cors' }).then(() => true, () => false)"


def test_svg_as_it_is_really_saved(write, show):
    versions = {
        "a BOM and CRLF": (DECLARATION.format("UTF-8") + WORDS).replace("\n", "\r\n").encode("utf-8-sig"),
        "UTF-16 from a shell": (DECLARATION.format("UTF-8") + WORDS).encode("utf-16"),
        "Latin-1": (DECLARATION.format("ISO-8859-1") + WORDS).encode("latin-1"),
        "entities": (ENTITIES + WORDS.replace("µm", "&unit;")).encode(),
        "gzip": gzip.compress(f"\n{WORDS}".encode()),
        "no namespace": (
            "\n" + WORDS.replace('xmlns="http://www.w3.org/2000/svg"', 'xlink:title=""')
        ).encode(),
    }
    reviewer = show(path := write("saved.svgz", svg("")))
    for name, content in versions.items():
        path.write_bytes(content)
        reviewer.agent.call("annotate_open", url=str(path))
        seen = reviewer.page.locator("#word").evaluate(
            "(text) => [text.textContent, text.dataset.sourceLine, !!text.getBBox]"
        )
        assert (name, seen) == (name, ["5 µm <b>", "3", True])
    reviewer.pin("#word")
    assert '`text#word` `"5 µm <b>"`' in reviewer.agent.call("annotate_list").text


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("none.svg", None, "There is no file"),
        ("../../outside.svg", None, "is outside the project"),
        ("bad.svg", svg("<g>\n</text>").encode(), "mismatched tag at line 3"),
        ("empty.svg", b"", "It is empty"),
        ("page.svg", b"<html/>", "It is not an SVG"),
        ("cut.svgz", gzip.compress(WORDS.encode())[:30], "damaged or cut short"),
        ("large.svgz", gzip.compress(b" " * 30_000_001), "larger than 30 MB"),
        ("deep.svg", svg("<g>" * 300 + "</g>" * 300).encode(), "more than 250 deep"),
        ("text.png", b"no picture", "app/text.png cannot be shown"),
        ("paper.pdf", b"%PDF", "Give an SVG, PNG, JPEG, WebP or HTML file"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_what_cannot_be_shown(agent, write, name, content, said):
    if content is not None:
        write(name, "").write_bytes(content)
    assert said in agent.refused("annotate_open", url=f"app/{name}")


def test_a_script_needs_its_file_and_must_exist(agent, write):
    write("a.svg", WORDS)
    assert "There is no file" in agent.refused("annotate_open", url="app/a.svg", source_script="none.py")
    assert "is for a file" in agent.refused("annotate_open", url="localhost:1/a.svg", source_script="a.py")


def test_a_figure_runs_nothing_and_styles_only_itself(write, show):
    content = """<style>:root { --ink: rgb(0, 128, 0) } nav, main, body { display: none } :host { position: fixed !important; inset: 0 }</style>
    <script>document.title = "ran"</script><image href="none.png" onerror="document.title = 'ran'"/>
    <a href="javascript:document.title='ran'"><rect id="box" width="400" height="300" fill="var(--ink)"/></a>"""
    reviewer = show(write("nosy.svg", svg(content)))
    reviewer.click("#box")
    expect(reviewer.page.get_by_role("button", name="Zoom in")).to_be_visible()
    assert reviewer.page.title() == "nosy.svg"
    left, *_ = extent(reviewer.screen(), (0, 128, 0))
    assert left > 20


def test_what_is_beside_a_figure_loads_or_is_named(write, show, agent, site, tmp_path):
    write("type/style.css", "@font-face { font-family: Own; src: url(own.ttf) } text { font-family: Own }")
    write("junk.png", "no picture")
    folder = agent.project / "app"
    shutil.copy(font_manager.findfont("DejaVu Sans Mono"), folder / "type/own.ttf")
    Image.new("RGB", (4, 4), "red").save(folder / "my tile.png")
    Image.new("RGB", (4, 4), "blue").save(tmp_path / "private.png")
    (folder / "link.png").symlink_to(tmp_path / "private.png")
    addresses = ["my tile.png", "gone.png", "junk.png", "link.png", site.url("/remote.png")]
    pictures = "".join(
        f'<image href="{each}" x="{index * 60}" width="50" height="50"/>'
        for index, each in enumerate(addresses)
    )
    reviewer = show(
        write(
            "assets.svg", '<?xml-stylesheet href="type/style.css"?>' + svg(f'{pictures}<text y="99">A</text>')
        )
    )

    lacking = sorted(line for line in reviewer.answer.splitlines() if line.startswith("Not loaded"))
    reasons = [
        "gone.png`: There is no such",
        "junk.png`: The browser cannot",
        "outside the project",
        "other hosts",
    ]
    assert [reason in line for reason, line in zip(reasons, lacking, strict=True)] == [True] * 4
    reviewer.until(
        lambda: reviewer.page.evaluate("[...document.fonts].map(({ status }) => status)") == ["loaded"]
    )
    reviewer.until(lambda: extent(reviewer.screen(), (255, 0, 0)))
    Image.new("RGB", (4, 4), "lime").save(folder / "my tile.png")
    reviewer.until(lambda: extent(reviewer.screen(), (0, 255, 0)))


@pytest.mark.parametrize("name", ["a.png", "turned.jpg", "a.webp"])
def test_a_picture_is_marked_in_its_own_pixels(write, show, agent, name):
    picture, exif = Image.new("RGB", (300, 200), "white"), Image.Exif()
    picture.paste("blue", (40, 140, 60, 160))
    if name == "turned.jpg":
        picture, exif[0x0112] = picture.rotate(90, expand=True), 6
    picture.save(path := write(name, ""), exif=exif)
    reviewer = show(path)
    left, top, right, bottom = reviewer.until(lambda: extent(reviewer.screen(), (0, 0, 255), tolerance=100))
    spot = pin_at(reviewer, ((left + right) / 2, (top + bottom) / 2))["figure"]["spot"]
    assert (spot["units"]["x"], spot["units"]["y"]) == pytest.approx((50, 150), abs=1)
    assert f"app/{name} · 300×200 pixels" in agent.call("annotate_list").text


def test_each_file_has_a_tab_of_its_own(write, show, agent, site):
    first, second = write("one.svg", WORDS), write("two.svg", WORDS)
    mark = show(first).pin("#word")
    other = show(second)
    context = other.page.context
    assert not other.shown()
    agent.call("annotate_open", url=site.page("A page"))
    agent.call("annotate_open", url=first.as_uri())
    assert "app/one.svg as it is now" in agent.call("annotate_screenshot").text
    other.until(lambda: len(context.pages) == 3)

    other = show(second)
    other.press(other.open_list().get_by_role("button", name="Go to mark"))
    other.until(lambda: f"Marks drawn: {mark['id']}" in agent.call("annotate_screenshot").text)
    assert [page.url.rpartition("/")[2] for page in context.pages[:2]] == ["one.svg", "two.svg"]
    assert len(context.pages) == 3


def test_a_local_page_opens_with_its_assets_and_follows_them(write, show):
    style = write("site/assets/style.css", "h1 { color: rgb(1, 2, 3) }")
    write("site/main.js", "document.querySelector('p').append('ran')")
    write("site/next.html", "<h2>Next</h2>")
    page = """<!doctype html><link rel="stylesheet" href="/assets/style.css"><script type="module" src="main.js"></script>
    <h1 id="title">5 µm</h1><a href="next.html" target="_blank" style="position: fixed; inset: 300px auto auto 300px">More</a><p></p><img src="gone.png">"""
    reviewer = show(write("site/index.html", page))
    assert "Not loaded: `app/site/gone.png`" in reviewer.answer
    expect(reviewer.page.locator("p")).to_have_text("ran")
    [element, *_] = reviewer.pin("h1", across=0.02)["elements"]
    assert (element["text"], element["source"]["file"], element["source"]["line"]) == (
        "5 µm",
        "app/site/index.html",
        2,
    )

    style.write_text("h1 { color: rgb(4, 5, 6) }")
    expect(reviewer.page.locator("h1")).to_have_css("color", "rgb(4, 5, 6)")
    reviewer.come_to_front()
    with reviewer.page.context.expect_page() as opening:
        reviewer.click("a")
    expect(opening.value.locator("h2")).to_have_text("Next", timeout=15_000)


def test_no_spelling_of_an_address_reaches_what_is_not_served(write, show, agent, tmp_path):
    write("inner/.git/config", "keys")
    (private := tmp_path / "private.txt").write_text("keys")
    folder = write("inner/index.html", "An index").parent
    (folder / "out").symlink_to(tmp_path)
    (folder / "plain").symlink_to(folder / ".git")
    outside = [f"/@fs{private}", f"/@fs{tmp_path}/absent.txt"]
    reviewer = show(write("asker.html", "".join(f'<img src="{each}">' for each in outside)))
    assert reviewer.answer.count("is outside the project") == 2
    up = quote(os.path.relpath(private, agent.project), safe="")
    asked = [f"/{up}", f"/{quote(str(private), safe='')}", f"/@fs/{private}", "inner/out/private.txt"]
    asked += ["inner/plain/config", "inner/%2Egit/config", "a%00b", "%ff", "a" * 5000, "asker.html/a", "/"]
    assert [url for url in asked if reviewer.page.evaluate(READING, url) is not False] == []
    assert reviewer.page.evaluate(READING, "inner/") == "An index"


def test_a_local_page_cannot_read_the_notes_and_takes_no_types_from_the_machine(start_agent, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import mimetypes; mimetypes.add_type('text/plain', '.js')")
    agent = start_agent({"ANNOTATE_DIR": "notes", "PYTHONPATH": str(tmp_path)})
    fill(agent.project / "notes", 1)
    # A module runs only if it is served as a script.
    (agent.project / "main.js").write_text("import './ran.js'")
    (agent.project / "a.html").write_text(
        '<script type=module src=main.js></script><img src="notes/store.json">'
    )
    answer = agent.call("annotate_open", url="a.html").text
    assert "`ran.js`: There is no such file" in answer
    assert "ANNOTATE_DIR is not served" in answer


def test_only_a_file_under_review_reads_others(write, show, site):
    write("data.txt", "figures")
    write(".env", "keys")
    reviewer = show(write("reader.html", '<iframe src="data:text/html,Another"></iframe>'))
    page, data = reviewer.page, reviewer.url.replace("reader.html", "data.txt")
    assert page.evaluate(READING, data) == "figures"
    assert page.evaluate(READING, ".env") is False
    assert page.evaluate(READING, "/@fs" + __file__) is False
    assert page.evaluate(REACHING, data)
    assert not reviewer.until(lambda: page.frame(url="data:text/html,Another")).evaluate(REACHING, data)

    page.goto(site.page(f'<a href="{data}">Another site</a>'))
    assert not page.evaluate(REACHING, data)
    reviewer.come_to_front()
    reviewer.click("a")
    expect(page.get_by_text("This file is not under review")).to_be_visible(timeout=15_000)
