"""The review loop on figures: picking, what the agent gets, and following the file."""

import math
import re

import pytest
from PIL import ImageChops
from playwright.sync_api import expect

from tests.harness.figures import hover_label, pin_at, run, svg, zoom_in
from tests.harness.waiting import until
from tests.test_briefing import section_of

PLOT = """\
import numpy as np
from matplotlib.figure import Figure

x = np.linspace(0, 10, 200)
axes = Figure(figsize=(6, 4), layout="constrained").add_subplot(xlim=(0, 8), ylim=(-2, 2))
# more
axes.plot(x, np.sin(x), label="control")
axes.plot(x, x * 0 + 1.5, lw=0.2, label="a <5 & --b")
axes.set_xlabel("Time (s)")
axes.set_ylabel("$\\\\mu$ dose")
axes.legend(loc="lower right")
axes.figure.savefig("figure.svg")
"""


@pytest.fixture
def plot(write, show):
    """The reviewer at a figure of matplotlib's, with `edit` to change its script and run that again."""
    run(script := write("plot.py", PLOT))
    reviewer = show(script.with_name("figure.svg"), source_script="app/plot.py")

    def edit(old, new):
        script.write_text(script.read_text().replace(old, new))
        run(script)

    reviewer.edit = edit
    return reviewer


def data_point(reviewer, x, y):
    return reviewer.point("#patch_2", across=x / 8, down=(2 - y) / 4)


def test_the_whole_loop(plot, agent):
    mark = plot.pin("#legend_1", "move it up", across=0.02)
    plot.send()
    answer = agent.call("annotate_wait")
    assert "app/figure.svg · viewBox 0 0 432 288 · made by `app/plot.py`" in answer.text
    assert "Edit `app/plot.py` and rerun it. Do not edit what it makes" in answer.text
    assert '- `g#legend_1` "control", `"a <5 & --b"` · `app/plot.py:7`, `app/plot.py:8`' in answer.text
    assert "inside `axes_1 < figure_1`" in answer.text
    assert len(answer.pictures) == 1
    assert plot.until(lambda: plot.look_of(mark)["opacity"] < 1)

    agent.call("annotate_reply", text="Moving the legend")
    expect(plot.panel.get_by_text("Moving the legend")).to_be_visible()
    was = plot.box("#legend_1")
    plot.edit("lower right", "upper right")
    plot.until(lambda: not plot.shown())
    assert plot.box("#legend_1")[1] < was[1] - 200
    assert "has changed" in agent.call("annotate_screenshot", mark_id=mark["id"], view="compare").text

    agent.call("annotate_resolve", ids=[mark["id"]], note="It is at the top")
    until(lambda: agent.field("after") == ["changed"], 20)
    assert not plot.shown()
    plot.press(plot.open_list("Sent").get_by_role("button", name="Go to mark"))
    expect(plot.panel.get_by_role("slider", name="Before and after")).to_be_visible()


def test_what_the_pointer_means(plot):
    plot.take("Comment")
    x, y = data_point(plot, 2, 1.5)
    [line, label] = hover_label(plot, (x, y + 4))
    assert (line.startswith("line2d_"), label) == (True, "a <5 & --b")
    assert hover_label(plot, (x, y - 20)) is None
    assert hover_label(plot, plot.point("#text_10")) == ["text_10", "Time (s)"]
    # The line goes on beyond the axes, clipped.
    assert hover_label(plot, data_point(plot, 8.2, math.sin(8.2))) is None


def test_the_breadcrumb_chooses_an_ancestor(plot):
    plot.begin_pin("#text_2", "fewer ticks")
    crumbs = plot.panel.get_by_role("navigation").get_by_role("button")
    expect(crumbs).to_have_text(["text_2", "xtick_2", "matplotlib.axis_1", "axes_1", "figure_1"])
    for level in (3, 2):
        plot.press(crumbs.nth(level))
        expect(crumbs.nth(level)).to_have_attribute("aria-pressed", "true")
        # The box has found its place once it has its line.
        expect(plot.panel.get_by_text("app/plot.py:")).to_be_visible()
    expect(plot.note).to_be_focused()
    mark = plot.save()
    [element] = mark["elements"]
    assert (mark["note"], element["id"], element["source"]["line"]) == ("fewer ticks", "matplotlib.axis_1", 9)


def test_a_pin_on_empty_space_is_a_free_note(plot, agent):
    pin_at(plot, data_point(plot, 1, -1.5))
    listing = agent.call("annotate_list", path="app/figure.svg").text
    assert "- a free note at " in listing
    assert "- empty space inside `axes_1 < figure_1`" in listing


def test_a_mark_stays_within_its_budget_whatever_the_figure_holds(write, show, agent):
    labels = "".join(
        f'<text id="label-{row}" x="40" y="{40 + 5 * row}" font-size="3">{row} {"wörter " * 30}</text>'
        for row in range(40)
    )
    groups = "".join(f'<g id="{"group-" * 12}{level}">' for level in range(7))
    reviewer = show(write("wordy.svg", svg(groups + labels + "</g>" * 7)))
    pin = reviewer.pin("#label-20", "x", across=0.3)
    corners = [
        reviewer.point("#label-0", across=-0.03, down=-2),
        reviewer.point("#label-39", across=1.03, down=3),
    ]
    region = reviewer.draw(corners, tool="Box")
    assert len(region["figure"]["texts"]) == 40
    reviewer.send()
    briefing = agent.call("annotate_wait").text
    assert len(section_of(briefing, pin).encode()) <= 600
    assert len(section_of(briefing, region).encode()) <= 1500
    assert "more in store.json" in section_of(briefing, region)


def test_a_region_names_whole_groups_and_no_background(plot):
    left, bottom = plot.point("#text_10", across=-0.05, down=1.2)
    right, top = plot.point("#legend_1", across=1.01, down=-0.1)
    mark = plot.draw([(left, top), (right, bottom)], tool="Box")
    named = {element["id"]: element["part"]["coverage"] for element in mark["elements"]}
    assert named["legend_1"] == named["text_10"] == 1
    assert len(named) <= 10
    ancestors = {each for element in mark["elements"] for each in element["part"]["ancestors"]}
    assert not {"patch_1", "patch_2", *ancestors} & named.keys()
    assert mark["figure"]["texts"] == ["control", "a <5 & --b", "4", "5", "6", "7", "Time (s)"]


def test_drafts_follow_their_parts_through_new_numbers_and_colours(plot, agent):
    curve = pin_at(plot, data_point(plot, math.pi / 2, 1))
    label = plot.pin("#text_10")
    tick = plot.pin("#text_2")
    plot.begin_pin("#text_20", "half writ")
    plot.edit(
        "# more", 'axes.plot(x, -x / 5, label="ramp")\naxes.set_xticks([0, 4, 8])\naxes.set_title("New")'
    )
    expect(plot.page.locator("#xtick_4")).to_have_count(0)

    plot.sees_at(curve, data_point(plot, math.pi / 2, 1))
    plot.sees_at(label, plot.point("#text_4"))
    plot.write("ten")
    dose = plot.save()
    assert (dose["note"], dose["elements"][0]["text"]) == ("half written", r"$\mu$ dose")
    assert agent.current(dose)["elements"][0]["source"]["line"] == 12
    assert r'`"$\mu$ dose"`' in agent.call("annotate_list").text
    assert agent.current(label)["renamed"] == "text_4"
    assert "the first of these is now `text_4`" in agent.call("annotate_list").text
    # Another tick now has its id.
    assert not agent.current(tick)["attached"]


def test_a_series_is_known_by_its_legend_entry_and_not_by_its_turn(write, show, agent):
    def drawn(*lines):
        start = "import numpy as np\nfrom matplotlib.figure import Figure\nx = np.linspace(0, 10, 200)\naxes = Figure().add_subplot(xlim=(0, 10), ylim=(-2, 2))"
        run(
            script := write(
                "series.py",
                "\n".join(
                    [start, *lines, "axes.legend(loc='upper right')\naxes.figure.savefig('series.svg')"]
                ),
            )
        )
        return script.with_suffix(".svg")

    def pinned(x, y):
        return pin_at(reviewer, reviewer.point("#patch_2", across=x / 10, down=(2 - y) / 4))

    kept = [
        "axes.plot(x, x / 5 - 1.9, label='treated')",
        "axes.plot(x, np.cos(x) / 9 + 1.3, 'k', label='model')",
        "axes.axhline(1.6, color='k')",
    ]
    reviewer = show(
        drawn(
            "axes.plot(x, np.sin(x), label='control')",
            *kept,
            "axes.plot(x, x * 0 - 1.7, label='base')",
            "axes.set_title('Two\\nlines', gid='title')",
        )
    )
    control, treated, base, zero = pinned(1.57, 1), pinned(4, -1.1), pinned(8, -1.7), pinned(2, 1.6)
    assert reviewer.pin("#title")["elements"][0]["id"] == "title"
    assert "model" not in agent.call("annotate_list", mark_id=zero["id"]).text
    drawn(
        *kept, "axes.plot(x, 1 - x**2 / 60, label='placebo')", "axes.axhline(-1.3, color='r', label='limit')"
    )
    expect(reviewer.page.locator("#title")).to_have_count(0)
    reviewer.until(
        lambda: (
            [agent.current(each)["attached"] for each in (control, treated, base, zero)]
            == [False, True, False, True]
        )
    )


def test_marks_and_view_outlast_zoom_and_refresh(write, show):
    shapes = '<rect id="bar" x="190" y="140" width="20" height="20"/>'
    reviewer = show(path := write("zoom.svg", svg(shapes)))
    ring = reviewer.draw(reviewer.ring_around("#bar", slack=2))
    size = reviewer.look_of(ring)["size"]
    zoom_in(reviewer, 4)
    expect(reviewer.page.get_by_text("400%")).to_be_visible()
    reviewer.put_down()
    before = reviewer.point("#bar")
    reviewer.drag([(100, 100), (130, 110), (160, 140)])
    place = reviewer.point("#bar")
    assert place == pytest.approx((before[0] + 60, before[1] + 40), abs=1)
    reviewer.sees_at(ring, place)
    assert reviewer.look_of(ring)["size"] == pytest.approx([4 * side for side in size], abs=2)

    path.write_text(svg(shapes + '<circle id="new" r="5"/>'))
    expect(reviewer.page.locator(".shown #new")).to_have_count(1)
    assert reviewer.point("#bar") == place
    pin = reviewer.pin("#bar", across=0.25, down=0.75)
    assert pin["figure"]["spot"]["units"] == pytest.approx(
        {"x": 195, "y": 155, "width": 0, "height": 0}, abs=0.1
    )

    reviewer.send()
    path.write_text(svg(shapes.replace("<rect", '<rect fill="red"')))
    reviewer.click(reviewer.page.get_by_role("button", name="Fit"))
    compared = reviewer.agent.call("annotate_screenshot", mark_id=pin["id"], view="compare")
    assert re.search("has changed.* background tab", compared.text)


def test_a_broken_file_leaves_the_last_good_figure(write, show):
    reviewer = show(path := write("broken.svg", svg('<text id="word" y="50">first</text>')))
    notice = reviewer.alert("cannot be shown")
    path.write_text(svg("<g>")[:-9])
    expect(notice).to_contain_text("line 2", timeout=15_000)
    path.unlink()
    expect(notice).to_contain_text("There is no file", timeout=15_000)
    expect(reviewer.page.locator("#word")).to_have_text("first")
    write("next.tmp", svg('<text id="word" y="50">second</text>')).replace(path)
    expect(reviewer.page.locator(".shown #word")).to_have_text("second")
    expect(notice).to_have_count(0)


@pytest.mark.parametrize(
    ("root", "view_box"),
    [
        ('viewBox="-50 100 200 100" width="80mm" height="80mm"', [-50, 100, 200, 100]),
        (
            'viewBox="-50,100,200,100" width="1in" height="2in" preserveAspectRatio="none"',
            [-50, 100, 200, 100],
        ),
        ('width="150pt" height="150pt"', [0, 0, 200, 200]),
        ('width="100%"', [0, 120, 100, 60]),
    ],
)
def test_geometry_is_in_the_figures_own_units(write, show, agent, root, view_box):
    shapes = '<path id="wedge" d="M 0.000 120.000 L 40.000 120.000 L 40.000 160.000 L 0 160"/>\n<rect x="90" y="170" width="10" height="10"/>'
    reviewer = show(write("units.svg", svg(shapes, root)))
    mark = reviewer.pin("#wedge", across=0.25)
    figure, [element] = mark["figure"], mark["elements"]
    left, top, width, height = view_box
    assert list(figure["view_box"].values()) == pytest.approx(view_box)
    assert list(figure["spot"]["units"].values()) == pytest.approx([10, 140, 0, 0], abs=0.5)
    shares = [(10 - left) / width, (140 - top) / height, 0, 0]
    assert list(figure["spot"]["share"].values()) == pytest.approx(shares, abs=0.003)
    assert list(element["part"]["box"].values()) == pytest.approx([0, 120, 40, 40], abs=0.01)
    listing = agent.call("annotate_list").text
    assert "`path#wedge` · #000000 · `app/units.svg:2`" in listing
    assert "path `M 0.000 120.000 L 40.000 120.0`" in listing


def test_the_groups_of_diagram_tools_and_editors(write, show):
    content = """
    <g id="graph0" class="graph"><polygon fill="white" points="0,0 400,0 400,300 0,300"/>
      <!-- a --><g id="node1" class="node"><title>a</title><g id="a_node1"><a href="/x"><ellipse fill="none" stroke="black" cx="60" cy="40" rx="50" ry="25"/><text x="50" y="45">Start</text></a></g></g>
      <g id="edge1" class="edge"><title>a&#45;&gt;b</title><path fill="none" stroke="black" d="M110,40L300,40"/></g></g>
    <g class="node" id="flowchart-B-1"><rect x="10" y="100" width="100" height="50" fill="#eef"/><g class="label"><foreignObject x="30" y="105" width="300" height="150"><div xmlns="http://www.w3.org/1999/xhtml">Two<br/>lines</div></foreignObject></g></g>
    <g class="mark-rect role-mark"><path aria-label="a: 1" d="M150,100h20v50h-20Z"/><path aria-label="a: 2" d="M180,100h20v50h-20Z"/></g>
    <g id="layer1" inkscape:groupmode="layer"><g id="g12" inkscape:label="Scale bar"><rect id="rect7" x="20" y="220" width="80" height="20"/></g></g>"""
    reviewer = show(
        write(
            "tools.svg",
            svg(
                content, 'viewBox="0 0 400 300" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
            ),
        )
    )
    reviewer.take("Comment")
    x, y, width, _ = reviewer.box("#graph0 > polygon")
    meant = {
        (25, 40): ["node1", "Start"],
        (200, 42): ["edge1", "a->b"],
        (100, 140): ["flowchart-B-1", "Two lines"],
        (190, 120): ["path", "a: 2"],
        (50, 230): ["Scale bar", "Scale bar"],
        (300, 200): None,
    }
    scale = width / 400
    assert {at: hover_label(reviewer, (x + at[0] * scale, y + at[1] * scale)) for at in meant} == meant


def test_the_agent_leaves_a_pin_on_a_part(plot, agent):
    assert '"Time (s)"' in agent.call("annotate_reply", text="In seconds?", target="#text_10").text
    plot.sees_at(agent.marks[0], plot.point("#text_10"))


def test_a_crowd_of_points_looks_as_it_was_drawn(write, show):
    script = """
import numpy as np
from matplotlib.figure import Figure
x, y, colour = np.random.default_rng(1).random((3, 600))
axes = Figure().add_subplot(xlim=(0.1, 0.9))
axes.scatter(x, y, c=colour, alpha=0.5, marker="^")
axes.plot(y, x, "o", ms=3, alpha=0.5, mec="k")
axes.figure.savefig("crowd.svg")"""
    run(path := write("crowd.py", script))
    reviewer = show(path := path.with_name("crowd.svg"))
    markers = reviewer.page.locator(".shown [clip-path] use")
    expect(markers).to_have_count(0)
    [rewritten] = reviewer.agent.call("annotate_screenshot").pictures
    # Only what is in matplotlib's axes is rewritten.
    path.write_text(path.read_text().replace('"axes_1"', '"panel"'))
    [original] = reviewer.agent.call("annotate_screenshot").pictures
    assert markers.count() >= 600
    differences = ImageChops.difference(rewritten, original).convert("L").histogram()
    assert sum(differences[32:]) < 100
