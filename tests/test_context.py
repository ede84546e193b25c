"""What saves a round trip: styles with their rules, the page's errors, and the way to the editor."""

import json
import sys

import pytest
from playwright.sync_api import expect

from annotate_mcp.errors import AnnotateError
from annotate_mcp.source.editors import open_line
from tests.harness.sources import place_of
from tests.harness.waiting import until
from tests.samples import BUTTONS

SHEET = """main { color: rgb(0, 0, 1); font: 700 18px serif }
p { background: rgb(0, 0, 2) !important; color: inherit }
@layer low { #total { width: 10px } }
p { width: 200px; padding: 4px }
#total { background-color: red; padding-inline-start: var(--none, 9px) }
@media print { #total { width: 1px } }
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_style_has_the_rule_that_wins(visit, site, write, newline):
    write("shop.css", "").write_bytes(content := SHEET.replace("\n", newline).encode())
    sheet = site.respond(content, "/static/shop.css", headers={"Content-Type": "text/css"})
    reviewer = visit(f'<link rel="stylesheet" href="{sheet}"><main><p id="total" style="height:30px">42')
    styles = reviewer.pin("#total")["elements"][0]["styles"]
    said = {each["name"]: (each["value"], each.get("rule"), place_of(each)) for each in styles}
    assert said["color"] == ("rgb(0, 0, 1)", "main", "app/shop.css:1")
    assert said["font-size"] == ("18px", "main", "app/shop.css:1")
    assert said["background-color"] == ("rgb(0, 0, 2)", "p", "app/shop.css:2")
    assert said["width"] == ("200px", "p", "app/shop.css:4")
    assert said["padding-top"] == ("4px", "p", "app/shop.css:4")
    assert said["padding-left"] == ("9px", "#total", "app/shop.css:5")
    assert said["height"] == ("30px", "style attribute", None)
    assert said["margin"] == ("18px 0px", None, None)
    assert "gap" not in said


def test_a_rule_in_a_templates_style_element_is_a_guess(visit, write):
    write("base.html", "{% load static %}\n<style>\n  #save { color: {{ accent }} }\n</style>")
    styles = visit(f"<style>#save {{ color: red }}</style>{BUTTONS}").pin("#save")["elements"][0]["styles"]
    assert [place_of(each) for each in styles if each["name"] == "color"] == ["app/base.html:3?"]


def test_a_mark_in_full_is_withheld_like_any_other(visit, agent, site):
    mark = visit(site.page(BUTTONS, host="unsent.test")).pin("#save")
    full = agent.call("annotate_list", mark_id=mark["id"]).text
    assert "withheld" in full
    assert "font" not in full
    assert "No mark 99999" in agent.refused("annotate_list", mark_id=99999)


def test_a_batch_has_the_errors_of_the_load_that_it_is_sent_from(visit, agent):
    reviewer = visit(f"{BUTTONS}<script>console.error('On', performance.getEntries()[0].type)</script>")
    mark = reviewer.pin("#save")
    reviewer.page.reload()
    reviewer.look_of(mark)
    reviewer.send()
    briefing = agent.call("annotate_wait").text
    assert ("On reload" in briefing, "On navigate" in briefing) == (True, False)


def test_a_batch_has_the_pages_errors_once_without_queries_or_bodies(visit, agent, site):
    failing = site.respond(b"secret body", "/api/cart", status=500)
    reviewer = visit(f"""{BUTTONS}<script>
        console.log("chatter");
        for (const _ of [1, 2, 3]) console.error("No price for %s", "Mug", {{ token: "secret" }});
        console.error('Refused: {{"token": "secret"}}');
        window.fetched = fetch("{failing}?token=secret").then(() => true);
        null.total;
    </script>""")
    reviewer.page.evaluate("fetched")
    reviewer.pin("#save")
    reviewer.pin("#cancel")
    batch = reviewer.send()
    briefing = agent.call("annotate_wait").text
    for problem in (
        "No price for Mug Object (×3)",
        "request failed (500): /api/cart\n",
        "Uncaught TypeError",
        "Refused",
    ):
        assert briefing.count(problem) == 1
    assert "secret" not in briefing
    assert "chatter" not in briefing

    reviewer.page.evaluate("for (let n = 0; n < 8; n++) console.error(`Fault ${n}`, 'x'.repeat(5000))")
    reviewer.pin("#save", across=0.1)
    reviewer.send()
    briefing = agent.call("annotate_wait", ack=batch).text
    assert (briefing.count("Fault"), "and 3 more" in briefing, "No price" in briefing) == (5, True, False)
    assert len(briefing.encode()) < 1600


def test_the_editor_gets_the_line_as_an_argument(visit, write, editor, tmp_path, resources):
    told = tmp_path / "told.json"
    editor.symlink_to(sys.executable)
    resources.callback(editor.unlink)
    editor.with_suffix(".py").write_text(
        f"import json, sys; open({str(told)!r}, 'w').write(json.dumps(sys.argv[1:]))"
    )
    file = write("a $(b); c.html", '\n<p id="total">Total</p>')
    reviewer = visit('<p id="total">Total</p>')
    reviewer.reopen(reviewer.pin("#total"))
    reviewer.press("Open in your editor")
    assert json.loads(until(lambda: told.exists() and told.read_text())) == ["+2", str(file.resolve())]

    file.unlink()
    file.symlink_to(told)
    reviewer.press("Open in your editor")
    expect(reviewer.alert("not in the project")).to_be_visible()


def test_an_editor_that_is_missing_is_named(visit, write, editor):
    write("page.html", page := '<p id="total">Total</p>')
    reviewer = visit(page)
    reviewer.begin_pin("#total", "Larger")
    reviewer.press("Open in your editor")
    expect(reviewer.alert(f"{editor} was not found")).to_be_visible()
    expect(reviewer.note).to_have_value("Larger")


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in editor is a shell script.")
def test_with_no_setting_an_editor_with_a_window_is_looked_for(tmp_path, monkeypatch):
    for name, value in {"PATH": str(tmp_path), "VISUAL": "", "EDITOR": "vim"}.items():
        monkeypatch.setenv(name, value)

    def install(name):
        (tmp_path / name).write_text('#!/bin/sh\necho "$@" > "$0.told"')
        (tmp_path / name).chmod(0o755)

    install("vim")
    with pytest.raises(AnnotateError, match=r"No editor is known\. Set ANNOTATE_EDITOR"):
        open_line([], tmp_path / "a.js", 7)
    install("code")
    open_line([], tmp_path / "a.js", 7)
    told = tmp_path / "code.told"
    assert until(lambda: told.exists() and told.read_text()) == f"--goto {tmp_path}/a.js:7\n"
