"""From a marked element to its line, on pages that no framework made."""

import json
import textwrap
import threading

import pytest
from playwright.sync_api import expect

from tests.harness.agent import command_line
from tests.harness.sources import place_of
from tests.harness.waiting import until

SCRIPT = {"Content-Type": "text/javascript"}
BUTTON = """// Makes the button.
const button = document.createElement("button");
button.append("B" + "uy");
document.body.append(button);
"""
TEMPLATE = """{% extends "base.html" %}
{% block content %}
<h1 class="title">{{ title }}</h1>
<a class="action" href="{% url "edit" item.id %}">{% translate "Edit" %}</a>
<a class="action"
   href="{% url "drop" item.id %}">{% translate "Remove" %}</a>
{% endblock %}
"""
RENDERED = '<h1 class="title">Mug</h1><a class="action" href="/1/edit">Edit</a> <a class="action" href="/1/drop">Remove</a>'


def found(reviewer, target):
    return place_of(reviewer.pin(target)["elements"][0])


def map_of(source, text=BUTTON, at_line=0):
    """An index map for BUTTON, as built to start at that line of a bundle."""
    section = {"version": 3, "sources": [source], "sourcesContent": [text], "mappings": "AAAA;AACA;AACA;AACA"}
    sections = [{"offset": {"line": at_line, "column": 0}, "map": section}]
    return json.dumps({"version": 3, "sections": sections}).encode()


def bundle(site, map_url, at_line=0, path=None):
    code = "\n" * at_line + f"{BUTTON}//# sourceMappingURL={map_url}"
    return site.respond(code.encode(), path, headers=SCRIPT)


def loading(script):
    return f'<script src="{script}"></script>'


def test_a_templates_line_is_labelled_a_guess(visit, agent, write):
    write("item.html", TEMPLATE)
    reviewer = visit(RENDERED)
    assert [found(reviewer, each) for each in ("h1", "text=Edit")] == ["app/item.html:3?", "app/item.html:4?"]
    reviewer.begin_pin("text=Remove", "Red")
    expect(reviewer.panel.get_by_text("app/item.html:5 (a guess)")).to_be_visible()
    reviewer.send()
    assert "· `app/item.html:5` (a guess)\n" in agent.call("annotate_wait").text


@pytest.mark.parametrize(
    ("edited", "place"),
    [
        ("// One.\n// Two.\n" + BUTTON, "`app/buy.js:4`\n"),
        ("{\n" + textwrap.indent(BUTTON, "  ") + "}", "`app/buy.js:3`\n"),
        ("// One.\n" + BUTTON.replace('"button"', '"a"'), "`app/buy.js:3` (a guess)\n"),
        ("alert('All new');", None),
    ],
    ids=["moved", "indented", "rewritten", "gone"],
)
def test_a_marks_line_follows_an_edit_made_before_it_is_sent(visit, agent, site, write, edited, place):
    write("buy.js", BUTTON)
    reviewer = visit(loading(bundle(site, site.respond(map_of("app/buy.js")))))
    assert found(reviewer, "button") == "app/buy.js:2"
    write("buy.js", edited)
    reviewer.send()
    briefing = agent.call("annotate_wait").text
    assert place in briefing if place else "buy.js" not in briefing


def test_a_line_does_not_pass_to_a_twin_that_is_put_in_above_it(visit, agent, site, write):
    write("buy.js", code := "// A shop.\n" * 9 + BUTTON)
    sections = json.loads(map_of("app/buy.js", code))
    sections["sections"][0]["map"]["mappings"] = "AASA;AACA;AACA;AACA"
    reviewer = visit(loading(bundle(site, site.respond(json.dumps(sections).encode()))))
    assert found(reviewer, "button") == "app/buy.js:11"
    lines = code.splitlines(keepends=True)
    write("buy.js", "".join([*lines[:11], "button.append('Cancel');\n", *lines[10:]]))
    listing = agent.call("annotate_list").text
    assert "`app/buy.js:11`\n" not in listing
    assert "app/buy.js" in listing


def test_a_resolved_marks_line_follows_edits_too(visit, agent, site, write):
    write("buy.js", BUTTON)
    reviewer = visit(loading(bundle(site, site.respond(map_of("app/buy.js")))))
    agent.call("annotate_resolve", ids=[reviewer.pin("button")["id"]])
    write("buy.js", "// One.\n" + BUTTON)
    assert "`app/buy.js:3`" in agent.call("annotate_list").text


def test_the_agents_own_pin_has_its_line(visit, agent, write):
    write("item.html", TEMPLATE)
    visit(RENDERED)
    agent.call("annotate_reply", target="h1", text="Larger?")
    until(lambda: place_of(agent.marks[0]["elements"][0]) == "app/item.html:3?")


@pytest.mark.parametrize(("root", "place"), [(None, "app/Buy.vue:2"), ("/elsewhere", "app/Buy.vue:2?")])
def test_a_namesake_outside_the_project_gives_a_guess(visit, agent, write, root, place):
    write("Buy.vue", "<template>\n<button>Buy</button>\n</template>")
    file = json.dumps(f"{root or agent.project.as_posix()}/app/Buy.vue")
    reviewer = visit(f"""<button id="buy">Buy</button><script>
        const instance = {{ type: {{ __file: {file} }}, vnode: {{ props: null, ctx: null }} }};
        Object.assign(buy, {{ __vnode: {{ props: null, ctx: instance }}, __vueParentComponent: instance }});
    </script>""")
    assert found(reviewer, "button") == place


def test_a_line_whose_file_changed_unseen_is_a_guess(visit, agent, site, write):
    write("buy.js", BUTTON)
    assert found(visit(loading(bundle(site, site.respond(map_of("app/buy.js"))))), "button") == "app/buy.js:2"
    assert "`app/buy.js:2`\n" in command_line("list", cwd=agent.project).stdout
    write("buy.js", "// One.\n" + BUTTON)
    assert "`app/buy.js:2` (a guess)\n" in command_line("list", cwd=agent.project).stdout
    # The window's process knows the file as it was.
    assert "`app/buy.js:3`" in agent.call("annotate_list").text


def test_ties_are_listed_until_there_are_too_many_to_help(visit, agent, write):
    for name in "ab":
        write(f"{name}.html", TEMPLATE)
    reviewer = visit(RENDERED)
    reviewer.pin("h1")
    assert "`app/a.html:3` (a guess; or `app/b.html:3`)" in agent.call("annotate_list").text
    for name in "cde":
        write(f"{name}.html", TEMPLATE)
    assert found(reviewer, "text=Edit") is None


def test_a_tag_that_says_something_else_is_no_answer(visit, write):
    write("item.html", '<h1 class="title">Kettle</h1>')
    assert found(visit(RENDERED), "h1") is None


def test_only_the_projects_own_files_are_searched(visit, write, tmp_path):
    write(".gitignore", "/built/\n*.html\n!kept.html")
    for name in ("built/kept.html", "ignored.html", "node_modules/x/kept.html", ".cache/kept.html"):
        folder = write(name, TEMPLATE).parent
    (tmp_path / "kept.html").write_text(TEMPLATE)
    (folder.parent / "linked").symlink_to(tmp_path, target_is_directory=True)
    (folder.parent / "kept.html").symlink_to(tmp_path / "kept.html")
    reviewer = visit(RENDERED)
    assert found(reviewer, "h1") is None
    write("pages/kept.html", TEMPLATE)
    assert found(reviewer, "text=Edit") == "app/pages/kept.html:4?"


def test_a_script_has_the_line_that_names_the_tag(visit, site, write):
    code = 'const make = (tag) => document.createElement(tag);\n\ndocument.body.append(make("button"));\n'
    write("static/shop.js", code)
    page = loading(site.respond(code.encode(), "/assets/shop.js", headers=SCRIPT))
    assert found(visit(page), "button") == "app/static/shop.js:3"


def test_a_script_in_a_template_has_the_templates_line(visit, write):
    write("page.html", f"{{% block a %}}\n\n<script>{BUTTON}</script>")
    assert found(visit(f"\n<script>{BUTTON}</script>"), "button") == "app/page.html:4"


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_a_line_is_found_in_a_shadow_root_in_a_frame(visit, site, write, host):
    code = BUTTON.replace("body.append", 'querySelector("p").attachShadow({ mode: "open" }).append')
    write("part.js", code)
    script = site.respond(code.encode(), "/part.js", host=host, headers=SCRIPT)
    reviewer = visit(f'<iframe src="{site.page(f"<p></p>{loading(script)}", host=host)}"></iframe>')
    frame = reviewer.page.frame_locator("iframe[src]")
    reviewer.take("Comment")
    expect(frame.locator("p")).to_have_css("cursor", "crosshair")
    assert found(reviewer, frame.locator("button")) == "app/part.js:2"


def test_a_line_follows_edits_and_builds_made_since_the_page_loaded(visit, site, write):
    write("button.js", BUTTON)
    site.respond(map_of("../app/button.js", at_line=2), "/bundle.js.map")
    reviewer = visit(loading(bundle(site, "bundle.js.map", 2, "/bundle.js")))
    site.respond(map_of("../app/button.js", at_line=9), "/bundle.js.map")
    bundle(site, "bundle.js.map", 9, "/bundle.js")
    write("button.js", "\n" * 20 + BUTTON)
    assert found(reviewer, "button") == "app/button.js:22"


@pytest.mark.parametrize("claim", ["{outside}", "file://{outside}", "../../{outside}", "{link}", "app/.env"])
def test_a_map_cannot_name_a_file_outside_the_project(visit, site, write, tmp_path, claim):
    (outside := tmp_path / "button.js").write_text(BUTTON)
    (link := write(".env", BUTTON).with_name("button.js")).symlink_to(outside)
    source_map = site.respond(map_of(claim.format(outside=outside, link=link)))
    assert found(visit(loading(bundle(site, source_map))), "button") is None


@pytest.mark.parametrize(
    ("way", "line"),
    [("own", "app/button.js:2"), ("other origin", None), ("redirect", None), ("damaged", None)],
)
def test_a_map_is_taken_only_from_the_pages_own_origin(visit, site, write, way, line):
    write("button.js", BUTTON)
    elsewhere = site.respond(source_map := map_of("app/button.js"), host="127.0.0.1")
    url = {
        "own": site.respond(source_map),
        "other origin": elsewhere,
        "redirect": site.respond(status=302, headers={"Location": elsewhere}),
        "damaged": site.respond(source_map.replace(b"AACA", b"A!")),
    }[way]
    assert found(visit(loading(bundle(site, url))), "button") == line


def test_another_site_gets_no_hooks_and_its_claims_count_for_nothing(visit, site, write):
    write("Shop.svelte", "\n<p>{name}</p>")
    page = """<p>Mug</p><script>
        document.querySelector("p").__svelte_meta = { loc: { file: "app/Shop.svelte", line: 2, column: 0 } };
    </script>"""
    is_hooked = "'__REACT_DEVTOOLS_GLOBAL_HOOK__' in window"
    reviewer = visit(page)
    assert (reviewer.page.evaluate(is_hooked), found(reviewer, "p")) == (True, "app/Shop.svelte:2")
    visit(site.page(page, host="localhost.other.test"))
    assert (reviewer.page.evaluate(is_hooked), found(reviewer, "p")) == (False, None)


def test_an_allowed_host_is_traced_like_loopback(visit, write, site):
    write("page.html", page := f"<script>{BUTTON}</script>")
    assert found(visit(site.page(page, host="dev.many.test")), "button") == "app/page.html:2"


def test_a_page_cannot_supply_a_source_or_styles(visit):
    forged = {
        "source": {"file": "a.js", "line": 1},
        "styles": [{"name": "a", "value": "b"}],
        "name": "forged",
    }
    reviewer = visit(f"""<div><p>Mug</p></div><script>
        const map = Array.prototype.map;
        Array.prototype.map = function (change) {{
            return map.call(map.call(this, change), (each) => each?.selector ? {{ ...each, ...{json.dumps(forged)} }} : each);
        }};
    </script>""")
    inner, outer = reviewer.pin("p")["elements"]
    assert outer["name"] == "forged"
    assert not {"source", "styles"} & outer.keys()
    assert "source" not in inner


def test_a_dragged_mark_has_its_new_elements_line_until_that_is_undone(visit, agent, write):
    write("page.html", page := '<p id="one">One</p>\n<p id="two" style="margin-top:200px">Two</p>')
    reviewer = visit(page)
    assert found(reviewer, "#one") == "app/page.html:1?"
    reviewer.drag([reviewer.point("#one"), (300, 200), reviewer.point("#two")])
    until(lambda: place_of(agent.marks[0]["elements"][0]) == "app/page.html:2?")
    expect(reviewer.panel.get_by_role("status")).to_contain_text("Moved mark")
    reviewer.keyboard.press("Control+z")
    until(lambda: place_of(agent.marks[0]["elements"][0]) == "app/page.html:1?")


def test_a_drawing_has_a_line_for_each_element(visit, write):
    write("page.html", page := '<button id="one">One</button>\n<button id="two">Two</button>')
    reviewer = visit(page)
    mark = reviewer.draw(reviewer.ring_around("#one", "#two", slack=1.5))
    assert sorted(map(place_of, mark["elements"])) == ["app/page.html:1?", "app/page.html:2?"]


def test_send_does_not_wait_for_a_look_up_and_the_agents_wait_does(visit, agent, site, write, resources):
    write("button.js", BUTTON)
    resources.callback((gate := threading.Event()).set)
    site.responses["/slow.map"] = (part for part in (200, {}, map_of("app/button.js")) if gate.wait())
    reviewer = visit(loading(bundle(site, "/slow.map")))
    waiting = agent.park()
    reviewer.begin_pin("button", "Larger")
    reviewer.send()
    assert "source" not in agent.marks[0]["elements"][0]
    gate.set()
    assert "`app/button.js:2`" in waiting.result(10).text


def test_a_wait_in_another_process_gets_every_line_of_a_drawing(visit, agent, site, write, resources):
    asked, gate = threading.Event(), threading.Event()
    resources.callback(gate.set)

    def slow_map():
        asked.set()
        gate.wait()
        yield from (200, {}, map_of("app/button.js"))

    write("button.js", BUTTON)
    write("page.html", page := "<!-- Shop -->\n<button id='first'>A longer label</button>\n")
    site.responses["/second.map"] = slow_map()
    reviewer = visit(page + loading(bundle(site, "/second.map")))
    reviewer.take("Pencil")
    reviewer.stroke(reviewer.ring_around("#first", "text=Buy", slack=1.5))
    until(asked.is_set)
    reviewer.send()
    first, _ = agent.marks[0]["elements"]
    # By these, the other process would take the look-up for ended.
    assert (first["selector"], "styles" in first) == ("#first", False)
    write("page.html", f"\n{page}")
    assert place_of(agent.current(agent.marks[0])["elements"][0]) == "app/page.html:3?"
    gate.set()
    [mark] = json.loads(agent.shell("wait", "--json").stdout)["marks"]
    assert [place_of(each) for each in mark["elements"]] == ["app/page.html:3?", "app/button.js:2"]


def test_long_paths_and_ties_keep_a_pin_within_its_bytes(visit, agent, write):
    for name in "abcd":
        write(f"{'long/' * 20}{name}.html", TEMPLATE)
    visit(RENDERED).pin("h1", "x")
    listing = agent.call("annotate_list").text
    assert "a.html:3` (a guess, one of 4)" in listing
    assert len(listing[listing.index("## ") :].encode()) <= 600
