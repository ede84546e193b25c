"""The access rule, as it binds the page tools: in the agent's browser, and in the review window."""

import pytest

from tests.harness.driver import Driver
from tests.harness.pixels import ACCENT, extent
from tests.harness.waiting import until

SECRET = "<title>Classified</title><body style='background:red'><button>Classified</button>"
RED = (255, 0, 0)


def all_that_is_shown(page, **window):
    assert extent(page.picture(**window), RED) is None
    return "\n".join(line for kind in ("elements", "aria", "outline") for line in page.read(kind, **window))


@pytest.fixture
def outside(site):
    return site.page(SECRET, host="outside.test")


def test_a_host_that_is_not_allowed_is_not_opened_even_by_a_redirect(drive, site, outside):
    page = drive("<h1>Home</h1>")
    for url in (outside, site.respond(status=302, headers={"Location": outside})):
        assert "outside.test:" in (refusal := page.refused("page_open", url=url))
        assert "ANNOTATE_ALLOWED_HOSTS" in refusal
    assert "Classified" not in all_that_is_shown(page)


@pytest.mark.parametrize(
    "way",
    [
        "<a id=go href={0}>Go</a>",
        "<a id=go href={0} target=_blank>Go</a>",
        "<button id=go onclick=\"window.open('{0}')\">Go</button>",
        "<form method=post action={0}><button id=go>Go</button></form>",
    ],
)
def test_a_click_does_not_lead_there(drive, outside, way):
    page = drive(way.format(outside))
    assert "is not allowed" in page.cannot("click", "#go", timeout_ms=30_000)
    page.check("visible", "#go")
    assert "Classified" not in all_that_is_shown(page)


def test_a_later_redirect_by_script_is_what_a_failed_check_reports(drive, outside):
    page = drive(f"<a onclick=\"setTimeout(() => location = '{outside}', 500)\">Go</a>")
    clicked = page.agent.start("page_act", action="click", target="a").result(60).text
    until(lambda: "is not allowed" in clicked + page.denies("url", value="outside"))


def test_a_frame_from_there_stays_empty(driver, site, outside):
    opened = driver.call("page_open", url=site.page(f"<h1>Home</h1><iframe src={outside}></iframe>"))
    assert "outside.test" in opened.text
    assert "Classified" not in all_that_is_shown(driver)
    driver.denies("text", value="Classified")


def test_only_an_allowed_folder_is_uploaded_to_another_host(drive, driver, site, tmp_path):
    (driver.project / "outbox").mkdir(exist_ok=True)
    for path in (driver.project / "own.txt", driver.project / "outbox/sent.txt", tmp_path / "foreign.txt"):
        path.write_text("words")
    elsewhere = site.page("<input type=file name=file>", host="allowed.test")
    assert "is outside the project" in drive("<input type=file>").cannot(
        "upload", "input", str(tmp_path / "foreign.txt")
    )
    for page in (
        f"<iframe src={elsewhere}></iframe>",
        f"<form action={elsewhere}><input type=file></form>",
        elsewhere,
    ):
        assert "may not leave this machine" in drive(page).cannot("upload", "input", "own.txt")
    driver.act("upload", "input", "outbox/sent.txt")
    assert driver.values() == {"file": ["sent.txt"]}


def test_the_review_window_is_read_without_its_overlay_and_is_not_moved(agent, visit, outside):
    reviewer = visit(f"""<button id=save>Save</button><iframe style='opacity:0' src={outside}></iframe>
        <p style='margin-top:3000px' id=far>Far</p>""")
    reviewer.pin("#save")
    page = Driver(agent)
    shown = all_that_is_shown(page, window="review")
    assert "Save" in shown
    assert not any(word in shown for word in ("Classified", "Pencil", "covered"))
    assert extent(page.picture(window="review"), ACCENT) is None
    assert page.picture(window="review", target=page.id_of("Save", window="review")).width < 100
    assert "never scrolled" in agent.refused("page_screenshot", window="review", target="#far")
    assert reviewer.page.evaluate("scrollY") == 0
    visit(outside)
    for tool in ("page_inspect", "page_screenshot"):
        assert "is not allowed" in agent.refused(tool, window="review")


def test_logins_are_lent_and_a_reviewed_site_is_read_but_not_driven(start_agent, join, site):
    shows = "<button>Buy</button><p id=who></p><script>who.append(`cookie:${document.cookie} token:${localStorage.token}`)</script>"
    own, reviewed = site.page(shows), site.page(shows, host="shop.test")
    first = start_agent()
    reviewer = join(first, reviewed)
    reviewer.page.evaluate("document.cookie = 'user=ann'")
    reviewer.pin("button")
    reviewer.keyboard.press("Control+Enter")
    first.call("annotate_wait")
    first.call("annotate_open", url=own)
    reviewer.page.evaluate("document.cookie = 'user=bob'; localStorage.token = 'abc'")

    page = Driver(first)
    first.call("page_open", url=own)
    page.check("text", value="cookie:user=bob token:abc")
    first.call("page_open", url=reviewed)
    page.check("text", value="cookie: token:undefined")
    assert "is not allowed" in page.cannot("click", "button")

    first.call("annotate_close")
    later = Driver(start_agent())
    later.call("page_open", url=own)
    later.check("text", value="cookie:user=bob")
