"""Edits real pages under marks, and counts where the marks end up.

It reports on the held-out sites. When changing the anchoring, look only at those of `--tuning`.
"""

import shutil
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from benchmarks.rig import heading, row, spread, unpacked
from tests.harness.agent import OFFLINE
from tests.harness.node import npm
from tests.harness.site import serving

OVERLAY = Path(__file__).parents[1] / "overlay"
TRIALS = Path(__file__).with_name("anchoring_page") / "trials.js"


class Site(NamedTuple):
    package: str
    root: str
    pages: str


TUNING = [
    Site(
        "gentelella@4.2.0",
        "dist",
        "production/index production/tables production/form production/inbox production/contacts "
        "production/pricing_tables production/kanban production/settings production/general_elements "
        "production/invoice",
    ),
    Site(
        "gentelella@1.4.0",
        ".",
        "production/index production/tables production/form production/projects production/profile "
        "production/form_buttons",
    ),
    Site(
        "admin-lte@3.2.0",
        ".",
        "index3 pages/widgets pages/tables/simple pages/forms/general pages/UI/timeline "
        "pages/mailbox/mailbox pages/examples/profile pages/examples/invoice",
    ),
    Site("startbootstrap-sb-admin-2@4.1.4", ".", "index tables cards buttons register charts"),
    Site(
        "stisla@2.3.0",
        ".",
        "components-table components-statistic components-user components-pricing features-posts "
        "features-profile features-activities bootstrap-form",
    ),
    Site("@digitallyhappy/backstrap@0.5.1", "dist", "index widgets base/tables base/forms base/cards"),
]
HELD_OUT = [
    Site("tabler-ui@0.0.32", "dist", "index cards form-elements profile invoice pricing-cards email blog"),
    Site(
        "sneat-bootstrap-html-admin-template-free@1.0.0",
        ".",
        "html/index html/tables-basic html/cards-basic html/form-layouts-vertical html/ui-list-groups "
        "html/pages-account-settings-account html/pages-account-settings-connections",
    ),
    Site(
        "material-dashboard@3.1.0",
        ".",
        "pages/dashboard pages/tables pages/billing pages/profile pages/sign-up",
    ),
]
ROUNDS = 5  # Of each kind of edit on each page.
OUTCOMES = ("right", "detached", "wrong")
MARKS = 40
ELEMENTS = 20_000


def trials_on(page, bundle, site):
    with unpacked(site.package) as folder, serving(folder / site.root) as served:
        for name in site.pages.split():
            page.goto(served.url(f"/{name}.html"), wait_until="networkidle")
            page.evaluate(bundle)
            options = {"seed": f"{site.package}/{name}", "rounds": ROUNDS}
            yield from page.evaluate("options => benchmark.trials(options)", options)


def tally(title, trials):
    counts = [Counter(trial[method] for trial in trials) for method in ("product", "selector")]
    row(title, len(trials), *(f"{count[each] / len(trials):.1%}" for count in counts for each in OUTCOMES))


def main():
    sites = TUNING if "--tuning" in sys.argv else HELD_OUT
    bundle = npm("exec", "--no", "--", "esbuild", str(TRIALS), "--bundle", "--minify", cwd=OVERLAY)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        by_site = {site.package: list(trials_on(page, bundle, site)) for site in sites}
        page.goto("about:blank")
        page.evaluate(bundle)
        options = {"marks": MARKS, "elements": ELEMENTS, "repeats": 7}
        times = page.evaluate("options => benchmark.timing(options)", options)

    trials = [trial for each in by_site.values() for trial in each]
    heading("Edit", "Trials", *map(str.title, OUTCOMES), *(f"Selector: {each}" for each in OUTCOMES))
    for kind in dict.fromkeys(trial["kind"] for trial in trials):
        tally(kind, [trial for trial in trials if trial["kind"] == kind])
    for package, each in by_site.items():
        tally(f"All on {package}", each)
    tally("All in rows that read exactly like another", [trial for trial in trials if trial["hasCopies"]])
    tally("All others", [trial for trial in trials if not trial["hasCopies"]])
    tally("All", trials)
    print()
    heading(f"Among {ELEMENTS:,} elements", "Median, ms", "Longest, ms")
    row(f"Re-anchor {MARKS} marks ({times['right']} right)", *spread(times["find"]))
    row(f"Check {MARKS} marks after a change elsewhere", *spread(times["notice"]))
    row("Anchor a new mark", *spread(times["anchor"]))


if __name__ == "__main__":
    main()
