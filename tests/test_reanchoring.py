"""A mark finds its element again after the page is edited, or says that it cannot."""

import json
import shutil
from itertools import cycle
from pathlib import Path

import pytest

from annotate_mcp import cli
from tests.harness import stores
from tests.harness.site import serving
from tests.samples import PRODUCTS, table

UPGRADE = '<button class="primary" data-it>Upgrade now</button>'
RENEWS = "<p>Renews in March</p>"
PLAN = f"""<h1>Account</h1><section><h2>Your plan</h2><p>Free for three seats</p>{UPGRADE}{RENEWS}</section>
<section><h2>Billing</h2><p>No card on file</p><button class="plain">Add a card</button></section>"""
EDITS = {
    "text": PLAN.replace("Upgrade now", "Get more seats"),
    "classes": PLAN.replace("primary", "rounded large"),
    "tag": PLAN.replace(UPGRADE, '<a class="primary" href="/plans" data-it>Upgrade now</a>'),
    "wrapper": PLAN.replace(UPGRADE, f'<div style="padding:30px">{UPGRADE}</div>'),
    "position": PLAN.replace(UPGRADE, "") + UPGRADE,
    "text and classes": PLAN.replace("Upgrade now", "Get more seats").replace("primary", "large"),
}
BANNER = '<p style="height:40px">We have new prices</p>'

VIRTUAL_LIST = """<h1>Inbox</h1><div id="pane" style="height:200px;overflow:auto;position:relative">
<ul id="list" style="overflow-anchor:none;height:4000px;margin:0;list-style:none"></ul></div>
<script>
  const label = %s;
  list.innerHTML = '<li style="position:absolute"><b></b> <button>Archive</button></li>'.repeat(6);
  (pane.onscroll = () => [...list.children].forEach((row, slot) => {
    const number = Math.floor(pane.scrollTop / 40) + slot;
    row.style.top = `${number * 40}px`;
    row.dataset.number = number;
    row.firstChild.textContent = label(number);
  }))();
</script>"""
NUMBERED = "(number) => `Message ${number}`"
NAMED = "(number) => `From ${'BDFGHKLMNP'[number % 10]}${'aeiou'[Math.floor(number / 10)]}ra`"


def listing(rows, it):
    """`IT` in a row stands for the element that is marked in the row `it`."""
    items = "".join(row.replace("IT", "data-it" if row == it else "") for row in rows)
    return f"<h1>Team</h1><div>{items}</div><p>Ask us for more seats</p>"


def rearranged(before, after, it):
    return listing(before, it), listing(after, it)


RED, GREEN, BLUE = (
    f'<div class="card {colour}"><h2>Chat</h2><p><button IT>Send</button></div>'
    for colour in ("red", "green", "blue")
)
CAT, DOG, FOX = (
    f'<p><i class="icon-{animal}"></i><b>Guest</b> <button IT>Invite</button>'
    for animal in ("cat", "dog", "fox")
)
TYPO, LOGIN, CHARTS, SEARCH = [
    f"<p><b IT>{task}</b> <button>Edit</button> <button>Close</button> <i>{day}</i>"
    for task, day in map(str.split, ("Typo Mon", "Login Tue", "Charts Wed", "Search Thu"))
]
ICONS = '<h1>Mail</h1><p>{}<a class="{}" style="padding:9px"></a><p>Drafts'
FOLD = '<a class="fold" style="padding:9px" data-it></a>'
LOOKALIKES = {
    "cards of other colours, sorted": rearranged([RED, GREEN, BLUE], [GREEN, RED, BLUE], RED),
    "rows with other icons, sorted": rearranged([CAT, DOG, FOX], [CAT, FOX, DOG], DOG),
    "a row with another icon in its place": rearranged([CAT, DOG, FOX], [CAT, FOX], DOG),
    "another row in its place": rearranged([TYPO, LOGIN, CHARTS], [TYPO, SEARCH, CHARTS], LOGIN),
    "a restyled icon in its place": (ICONS.format(FOLD, "shut"), ICONS.format("", "close")),
}


def sees_on(reviewer, mark, target):
    """Unlike asking the agent, looking starts no search."""
    reviewer.until(lambda: reviewer.look_of(mark)["border"] == "none")
    reviewer.sees_at(mark, reviewer.point(target))


def sees_detached(reviewer, mark):
    reviewer.until(lambda: reviewer.look_of(mark)["border"] == "dashed")


def render(reviewer, body):
    reviewer.page.evaluate("(body) => { document.body.innerHTML = body }", body)


@pytest.mark.parametrize("edit", EDITS)
def test_a_mark_follows_an_edit_through_a_hot_update_and_a_reload(visit, site, edit):
    reviewer = visit(site.page(PLAN, path="/plan"))
    pin = reviewer.pin("[data-it]")
    render(reviewer, BANNER + EDITS[edit])
    sees_on(reviewer, pin, "[data-it]")
    site.page(EDITS[edit], path="/plan")
    reviewer.page.reload()
    sees_on(reviewer, pin, "[data-it]")


def test_a_mark_stays_on_a_node_that_is_edited_in_place(visit):
    reviewer = visit(PLAN)
    pin = reviewer.pin("[data-it]")
    reviewer.page.locator("[data-it]").evaluate(
        "(it) => Object.assign(it, { textContent: 'See what more you could get', className: 'large' })"
    )
    sees_on(reviewer, pin, "[data-it]")


def test_a_mark_stays_on_a_number_that_ticks(visit, agent):
    reviewer = visit("<h1>Cart</h1><p><span>42</span></p><button>Pay</button>")
    pin = reviewer.pin("span")
    reviewer.page.locator("span").evaluate("(it) => { it.textContent = 57 }")
    assert agent.current(pin)["attached"] is True


@pytest.mark.parametrize("instead", ["", "<p class='notice'>Ask your administrator</p>"])
def test_the_briefing_says_that_an_element_is_gone_and_its_mark_returns_with_it(visit, agent, instead):
    reviewer = visit(PLAN)
    pin = reviewer.pin("[data-it]")
    render(reviewer, PLAN.replace(UPGRADE, instead))
    sees_detached(reviewer, pin)
    reviewer.send()
    briefing = agent.call("annotate_wait").text
    assert "detached" in briefing
    assert '"Upgrade now"' in briefing

    render(reviewer, BANNER + PLAN)
    sees_on(reviewer, pin, "[data-it]")
    assert "detached" not in agent.call("annotate_list").text


def test_a_mark_is_detached_while_two_elements_tie(visit, agent):
    card = f"<article><h2>Your plan</h2>{UPGRADE}{RENEWS}</article>"
    reviewer = visit(card)
    pin = reviewer.pin("[data-it]")
    render(reviewer, card * 2)
    sees_detached(reviewer, pin)
    assert "detached" in agent.call("annotate_list").text
    reviewer.page.evaluate("document.querySelector('article').remove()")
    sees_on(reviewer, pin, "[data-it]")


@pytest.mark.parametrize("case", LOOKALIKES)
def test_a_mark_among_lookalikes_is_on_its_own_element_or_on_none(visit, agent, case):
    before, after = LOOKALIKES[case]
    reviewer = visit(before)
    pin = reviewer.pin("[data-it]")
    render(reviewer, after)
    assert agent.current(pin)["attached"] is ("data-it" in after)
    if "data-it" in after:
        sees_on(reviewer, pin, "[data-it]")


def test_a_mark_stays_on_a_row_that_takes_the_stripe_of_another(visit):
    def striped(*names):
        rows = zip(names, cycle(("odd", "even")))
        return "".join(f"<p class='{stripe}'>{name} <button>Delete</button>" for name, stripe in rows)

    reviewer = visit(striped(*PRODUCTS))
    pin = reviewer.pin("p:has-text('Mug') button")
    render(reviewer, striped("New", *PRODUCTS))
    sees_on(reviewer, pin, "p:has-text('Mug') button")


def test_a_mark_keeps_its_place_among_identical_siblings(visit, site):
    stars = "<h1>Rate us</h1><p>" + "<button>Star</button>" * 5 + "</p>"
    reviewer = visit(site.page(stars, path="/stars"))
    pin = reviewer.pin("button >> nth=3")
    reviewer.page.evaluate("document.querySelector('button').remove()")
    sees_on(reviewer, pin, "button >> nth=2")
    site.page(BANNER + stars, path="/stars")
    reviewer.page.reload()
    sees_on(reviewer, pin, "button >> nth=3")


@pytest.mark.parametrize("label", [NUMBERED, NAMED], ids=["numbered", "named"])
@pytest.mark.parametrize("part", ["b", "button"])
def test_a_mark_in_a_virtual_list_stays_with_its_row_and_not_its_node(visit, label, part):
    reviewer = visit(VIRTUAL_LIST % label)
    marked = f"[data-number='3'] {part}"
    pin = reviewer.pin(marked)

    def scroll_to(top):
        reviewer.page.evaluate(f"pane.scrollTop = {top}")
        reviewer.page.wait_for_selector(f"li:first-child[data-number='{top // 40}']")

    scroll_to(80)
    sees_on(reviewer, pin, marked)
    scroll_to(800)
    sees_detached(reviewer, pin)
    scroll_to(40)
    sees_on(reviewer, pin, marked)


@pytest.mark.parametrize("root", ["app", "app.attachShadow({ mode: 'open' })"], ids=["light", "shadow"])
def test_a_mark_waits_for_an_element_that_renders_late(visit, root):
    reviewer = visit(f"<div id='app'></div><script>const root = {root}</script>")
    arrive = "(body) => { root.innerHTML = body }"
    reviewer.page.evaluate(arrive, table(*PRODUCTS))
    pin = reviewer.pin("tr:has-text('Mug') button")
    reviewer.page.reload()
    sees_detached(reviewer, pin)
    reviewer.page.evaluate(arrive, table("Kettle", "Grinder"))
    assert reviewer.agent.current(pin)["attached"] is False
    reviewer.page.evaluate(arrive, table("New", *PRODUCTS))
    sees_on(reviewer, pin, "tr:has-text('Mug') button")


def test_a_page_that_changes_every_frame_is_not_searched_every_frame(visit):
    reviewer = visit(f"<p id='clock'>0</p>{PLAN}<hr id='probe'>")
    kept, lost = reviewer.pin("text=Add a card"), reviewer.pin("[data-it]")
    searches_in_120_frames = """async () => {
        let reads = 0;
        // A search reads every element's first child.
        Object.defineProperty(probe, 'firstChild', { get: () => void reads++, configurable: true });
        for (let frame = 0; frame < 120; frame++) clock.textContent = await new Promise(requestAnimationFrame);
        return reads;
    }"""
    assert reviewer.page.evaluate(searches_in_120_frames) == 0
    reviewer.page.locator("[data-it]").evaluate("(it) => it.remove()")
    assert 1 <= reviewer.page.evaluate(searches_in_120_frames) <= 8
    sees_detached(reviewer, lost)
    sees_on(reviewer, kept, "text=Add a card")


def test_an_anchor_holds_nothing_that_was_typed(visit, agent):
    reviewer = visit("""<form><label>Password <input type="password" value="hunter2"></label>
        <textarea>Dear diary</textarea><select><option>Overdrawn</select><button type="button">Go</button></form>""")
    for target in ("input", "textarea", "button"):
        reviewer.pin(target)
    anchors = json.dumps([mark["anchor"] for mark in agent.marks])
    assert not any(secret in anchors for secret in ("hunter2", "Dear diary", "Overdrawn"))


def test_the_marks_of_a_format_1_store_anchor(start_agent, join, tmp_path, resources):
    app = shutil.copytree(Path(cli.__file__).with_name("sample_app"), tmp_path / "app")
    page = app / "index.html"
    page.write_text(page.read_text("utf-8").replace("<main>", f"<main>{BANNER}"), "utf-8")
    url = resources.enter_context(serving(app)).url()
    folder = tmp_path / "project" / ".annotations"
    folder.mkdir(parents=True)
    (folder / "store.json").write_bytes(
        stores.FORMAT_1.read_bytes().replace(stores.PIN["url"].encode(), url.encode())
    )
    reviewer = join(start_agent(), url)
    change, row, refund = reviewer.agent.marks
    for pin, target in ((change, "text=+8.2%"), (refund, "tr:has-text('#1045') button")):
        share = pin["anchor"]["share"]
        reviewer.sees_at(pin, reviewer.point(target, across=share["x"], down=share["y"]))
    reviewer.sees_at(row, reviewer.point("tr:has-text('#1043')", across=row["anchor"]["share"]["x"], down=1))
