"""Pages built from real libraries, which `tests/apps` pins."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.harness.node import node
from tests.harness.site import serving
from tests.samples import BUTTONS

APPS = Path(__file__).with_name("apps")


@pytest.fixture(scope="module")
def apps(tmp_path_factory):
    assert (APPS / "node_modules").exists(), "Run: npm --prefix tests/apps ci"
    folder = tmp_path_factory.mktemp("apps")
    node("build.mjs", folder, cwd=APPS)
    with serving(folder) as site:
        yield site


def settle(reviewer):
    reviewer.page.wait_for_function("""() => (function isStill(root) {
        const inner = [...root.querySelectorAll('*')].flatMap(({ shadowRoot }) => shadowRoot ?? []);
        const willEnd = ({ effect }) => effect.getComputedTiming().endTime < Infinity;
        return !root.getAnimations().some(willEnd) && inner.every(isStill);
    })(document)""")


@pytest.mark.parametrize("library", ["bootstrap", "mui", "radix", "shoelace"])
def test_menus_and_dialogs_stay_open_through_a_review(visit, apps, resources, library):
    reviewer = visit(apps.url(f"/{library}.html"))
    reviewer.page.emulate_media(reduced_motion="no-preference")
    resources.callback(reviewer.page.emulate_media, reduced_motion="null")

    def review(name):
        reviewer.click(reviewer.page.get_by_text(name, exact=True))
        target = reviewer.page.get_by_test_id(testid := f"in-{name.lower()}")
        expect(target).to_be_visible()
        settle(reviewer)
        reviewer.press("Comment")
        reviewer.until(lambda: reviewer.tool == "comment")
        reviewer.click(target, across=0.3)
        expect(reviewer.note).to_be_focused()
        reviewer.keyboard.type("copy large")
        pin = reviewer.save()
        x, y, width, height = reviewer.box(target)
        box = reviewer.draw([(x + width + 4, y + height + 4), (x - 4, y - 4)], "Around", tool="Box")
        reviewer.send()
        reviewer.put_down()
        settle(reviewer)
        expect(target).to_be_visible()
        assert (pin["note"], reviewer.agent.current(pin)["attached"]) == ("copy large", True)
        for mark in (pin, box):
            assert testid in [element.get("testid") for element in mark["elements"]]
            reviewer.forget(mark)
        return target

    def close(target):
        reviewer.keyboard.press("Escape")
        expect(target).to_be_hidden()
        settle(reviewer)

    close(review("Menu"))
    review("Dialog")
    close(review("Select"))


@pytest.mark.parametrize("react", [18, 19])
def test_hydration_meets_no_mismatch(visit, agent, apps, react):
    reviewer = visit(apps.url(f"/hydrating-{react}.html"))
    page = reviewer.page
    mark = reviewer.pin("button")
    page.evaluate("window.served = document.querySelector('button')")
    page.evaluate(f"import('/hydrating-{react}.js').then(() => {{}})")
    reviewer.until(lambda: page.evaluate("window.isHydrated"))
    assert page.evaluate("[mismatches, served.isConnected]") == [[], True]
    reviewer.sees_at(mark, reviewer.point("button"))


def test_the_overlay_passes_axe_in_each_state_light_and_dark(visit, agent, resources):
    reviewer = visit(BUTTONS)
    resources.callback(reviewer.page.emulate_media, color_scheme="null")
    for frame in (reviewer.page, reviewer.panel):
        frame.evaluate((APPS / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))

    def faults(frame=reviewer.panel):
        found = []
        for scheme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
            reviewer.page.emulate_media(color_scheme=scheme)
            found += frame.evaluate("(rules) => axe.run({ iframes: false, ...rules })", rules)["violations"]
        return [(rule["id"], node["html"][:120]) for rule in found for node in rule["nodes"]]

    assert not [fault for fault in faults(reviewer.page) if "popover" in fault[1]]
    assert not faults()
    reviewer.open_list()
    assert not faults()
    first = reviewer.pin("#save")
    reviewer.begin_pin("#cancel", "Words")
    assert not faults()
    reviewer.press("Link")
    assert not faults()
    reviewer.press("Done")
    reviewer.open_list()
    assert not faults()
    reviewer.send()
    reviewer.page.evaluate("save.textContent = 'Store'")
    agent.call("annotate_resolve", ids=[first["id"]], note="Done")
    expect(reviewer.open_list("Sent")).to_contain_text("Resolved")
    assert not faults()
    reviewer.open_thread(first)
    agent.call("annotate_reply", text="Working")
    expect(reviewer.panel.get_by_role("slider")).to_be_visible(timeout=15_000)
    assert not faults()
