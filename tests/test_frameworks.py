"""Source lines and styles on a real Vite dev server, with React, Tailwind, Vue and Svelte."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.harness.dev_server import VITE, dev_server
from tests.harness.sources import line_of, place_of
from tests.harness.windows import review_window

APPS = Path(__file__).with_name("apps")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    assert (APPS / "node_modules/vite").exists(), "Run: npm --prefix tests/apps ci"
    folder = shutil.copytree(APPS / "vite", tmp_path_factory.mktemp("vite") / "shop")
    (folder / "node_modules").symlink_to(APPS / "node_modules", target_is_directory=True)
    (folder / "package.json").write_text('{"type": "module"}')
    return folder


@pytest.fixture(scope="module")
def open_app(project, display, playwright):
    with dev_server(VITE, project) as address, review_window(playwright, project, display) as reviewer:

        def open_page(name):
            reviewer.agent.call("annotate_clear", status="all")
            reviewer.agent.call("annotate_open", url=f"{address}/{name}.html")
            expect(reviewer.page.locator(".total")).to_be_visible(timeout=60_000)
            return reviewer

        yield open_page


def pinned(reviewer, target):
    reviewer.forget(mark := reviewer.pin(target))
    return mark["elements"][0]


def test_a_briefing_has_the_line_and_its_components(open_app, project):
    reviewer = open_app("react")
    reviewer.take("Comment")
    reviewer.mouse.move(*reviewer.point(".total"), steps=2)
    label = "function () { return this.querySelector('.label').dataset.tag }"
    reviewer.until(lambda: reviewer.on_page(label) == "Cart › span")

    line = line_of(project, "src/Cart.jsx", "Total 42")
    reviewer.begin_pin(".total", "Larger")
    expect(reviewer.panel.get_by_text(line, exact=True)).to_be_visible(timeout=20_000)
    reviewer.send()
    use = line_of(project, "src/Checkout.jsx", "<Cart")
    assert f" · `{line}` in `Cart < Checkout`, used at `{use}`\n" in reviewer.agent.call("annotate_wait").text


def test_a_librarys_element_has_the_line_that_uses_it(open_app, project):
    element = pinned(open_app("react"), ".MuiChip-label")
    assert place_of(element) == line_of(project, "src/Cart.jsx", "<Chip")
    assert element["source"]["components"] == ["Cart", "Checkout"]


@pytest.mark.parametrize(
    ("page", "file", "components"),
    [
        ("react", "src/Cart.jsx", ["Cart", "Checkout"]),
        ("vue", "src/Shop.vue", ["Shop"]),
        ("svelte", "src/Total.svelte", ["Total", "Shop"]),
    ],
)
def test_a_line_stays_right_through_hot_updates(open_app, project, resources, page, file, components):
    reviewer, path = open_app(page), project / file
    resources.callback(path.write_text, original := path.read_text())
    reviewer.page.evaluate("window.isSameLoad = true")
    element = pinned(reviewer, ".total")
    assert place_of(element) == line_of(project, file, "Total 42")
    assert element["source"]["components"] == components

    # The line itself changes too, so that no old version of the file can lead to it.
    for total in (43, 44):
        path.write_text("\n" * total + original.replace("Total 42", f"Total {total}"))
        expect(reviewer.page.locator(".total")).to_have_text(f"Total {total}", timeout=20_000)
        assert place_of(pinned(reviewer, ".total")) == line_of(project, file, f"Total {total}")
    assert reviewer.page.evaluate("window.isSameLoad")


def test_a_mark_in_full_has_its_styles_and_their_rules(open_app, project):
    reviewer = open_app("react")
    mark = reviewer.pin(".total")
    full = reviewer.agent.call("annotate_list", mark_id=mark["id"]).text
    assert f"- font-size `20px` by `.total` at `{line_of(project, 'src/shop.css', '.total')}`" in full
    assert f"- color `rgb(0, 0, 128)` by `.cart` at `{line_of(project, 'src/shop.css', '.cart')}`" in full
    assert "- padding `16px` by `.p-4`\n" in full


@pytest.mark.parametrize(("page", "file"), [("vue", "src/Shop.vue"), ("svelte", "src/Total.svelte")])
def test_a_scoped_rule_is_found_in_its_component(open_app, project, page, file):
    size = next(each for each in pinned(open_app(page), ".total")["styles"] if each["name"] == "font-size")
    assert (size["rule"], place_of(size).rstrip("?")) == (".total", line_of(project, file, ".total {"))


def test_saving_marks_does_not_reload_a_tailwind_page(open_app, project, resources):
    reviewer, styles = open_app("react"), project / "src/shop.css"
    resources.callback(styles.write_text, original := styles.read_text())

    def hot_update(size):
        """Vite takes changes in order, so once this shows it has dealt with those before."""
        styles.write_text(original.replace("20px", size))
        expect(reviewer.page.locator(".total")).to_have_css("font-size", size, timeout=20_000)

    # Tailwind watches the files that were there when it last scanned.
    reviewer.pin("h1", "Make it underline")
    reviewer.agent.call("annotate_list")
    hot_update("21px")
    reviewer.page.evaluate("window.isSameLoad = true")
    reviewer.pin(".total", "Make it uppercase")
    reviewer.send()
    reviewer.agent.call("annotate_wait")
    hot_update("22px")
    assert reviewer.page.evaluate("window.isSameLoad")
