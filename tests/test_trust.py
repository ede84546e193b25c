"""The page cannot speak for the reviewer, and the agent sees only what it may."""

from playwright.sync_api import expect

from tests.samples import BUTTONS

SECRET = "swordfish"


def test_a_nosy_page_learns_writes_sends_and_deletes_nothing(visit, agent, site):
    reviewer = visit(site.url("/nosy-page.html"))

    def type_a_note(target):
        reviewer.begin_pin(target)
        reviewer.keyboard.type(SECRET)

    type_a_note("[data-testid=target]")
    assert not reviewer.page.evaluate("(words) => knows(words)", SECRET)
    reviewer.save()
    reviewer.send()
    answer = agent.call("annotate_wait")
    assert SECRET in answer.text
    agent.call("annotate_resolve", ids=[agent.marks[0]["id"]], note=SECRET)
    type_a_note("#other")
    reviewer.save()
    expect(reviewer.open_list()).to_contain_text(SECRET)
    reviewer.until(lambda: agent.marks[0].get("after"))
    before = agent.store

    for tool in ("Erase", "Comment"):
        reviewer.take(tool)
        assert not reviewer.page.evaluate("(words) => knows(words)", SECRET)
        reviewer.page.evaluate("([words, instead]) => playBack(words, instead)", [SECRET, "forged"])
    assert "Nothing new was sent" in agent.call("annotate_wait", timeout_seconds=0.5).text
    assert agent.store == before
    # The page does learn what is typed into the page itself, so it could have failed this test.
    reviewer.take("Erase")
    for _ in range(2):
        reviewer.keyboard.press("Escape")
    reviewer.until(lambda: reviewer.page.evaluate("document.activeElement === document.body"))
    reviewer.keyboard.type(SECRET)
    assert reviewer.page.evaluate("(words) => knows(words)", SECRET)


def test_no_frame_of_the_page_has_a_way_to_the_server(visit, site):
    reviewer = visit(f"""{BUTTONS}<iframe></iframe><iframe srcdoc="x" sandbox="allow-scripts"></iframe>
        <iframe src="{site.page("x", host="other.test")}"></iframe>""")
    reviewer.until(lambda: len(reviewer.page.frames) == 5)
    frames = [frame for frame in reviewer.page.frames if frame is not reviewer.panel]
    # The raw binding's name is private to Playwright. The panel's frame shows that it still has that name.
    raw_binding = "String(window.__playwright__binding__).includes('native code')"
    assert reviewer.panel.evaluate(raw_binding)
    for frame in frames:
        assert not frame.evaluate(f"{raw_binding} || '__annotate__' in window")
        frame.evaluate("__playwright__binding__('not json')")
    reviewer.pin("#save")


def test_a_pages_own_sandboxed_frame_gets_no_panel(visit):
    reviewer = visit(f"""{BUTTONS}<iframe id="lure" sandbox="allow-scripts"></iframe><script>
        const channel = new MessageChannel();
        channel.port1.onmessage = () => document.title = 'heard';
        lure.contentWindow.postMessage('', '*', [channel.port2])</script>""")
    reviewer.pin("#save")
    assert reviewer.page.title() == ""
    assert reviewer.page.frame_locator("#lure").locator("body").inner_html() == ""


def test_a_refused_host_is_offered_to_the_reviewer(visit, agent, site):
    reviewer = visit(site.page(BUTTONS, host="staging.test"))
    draft = reviewer.pin("#save")
    expect(reviewer.button("Allow")).to_have_count(0)
    assert "Save changes" not in agent.call("annotate_list").text
    for arguments in ({}, {"mark_id": draft["id"], "view": "marked"}):
        assert agent.refused("annotate_screenshot", **arguments) == (
            f"staging.test:{site.port} is not allowed. "
            "The reviewer can press Allow in the review window, or add it to ANNOTATE_ALLOWED_HOSTS."
        )
    reviewer.press("Refuse")
    expect(reviewer.button("Allow")).to_have_count(0)
    agent.refused("annotate_screenshot")
    reviewer.press("Allow")
    expect(reviewer.button("Allow")).to_have_count(0)
    assert agent.call("annotate_screenshot").images


def test_sending_a_mark_lets_the_agent_see_that_origin_and_no_other(visit, agent, site):
    reviewer = visit(site.page(BUTTONS, host="shop.test"))
    reviewer.pin("#save")
    reviewer.send()
    assert agent.call("annotate_screenshot").images

    private = site.page(BUTTONS, host="bank.test")
    redirect = site.respond(status=302, headers={"Location": f"{private}?token=abc"})
    assert "token" not in agent.call("annotate_open", url=redirect).text
    assert "bank.test" in agent.refused("annotate_screenshot")
    reviewer.press("Refuse")
    expect(reviewer.button("Refuse")).to_have_count(0)


def test_allowed_hosts_are_taken_as_people_write_them(agent, site):
    """As `shared_window` has them."""

    def is_allowed(host):
        agent.call("annotate_open", url=site.page(BUTTONS, host=host))
        return not agent.start("annotate_screenshot").result(20).is_error

    assert all(map(is_allowed, ["one.test", "two.test", "a.many.test"]))
    assert not any(
        map(is_allowed, ["sub.one.test", "secure.test", "tomany.test", "port.test", "localhost.test"])
    )


def test_a_password_in_an_address_is_not_recorded(visit, agent, site):
    visit(site.page(BUTTONS, host="me:hunter2@localhost")).pin("#save")
    assert "hunter2" not in str(agent.store) + agent.call("annotate_screenshot").text


def test_a_frame_that_takes_the_focus_does_not_get_the_rest_of_a_note(visit):
    reviewer = visit(f"{BUTTONS}<iframe id='lure' srcdoc='<input>'></iframe>")
    reviewer.begin_pin("#save", "first ")
    reviewer.page.evaluate("lure.contentDocument.querySelector('input').focus()")
    reviewer.until(lambda: not reviewer.page.evaluate("lure.contentDocument.hasFocus()"))
    expect(reviewer.note).to_be_focused()
    reviewer.keyboard.type(SECRET)
    assert reviewer.save()["note"] == f"first {SECRET}"


def test_a_page_that_patches_arrays_gets_no_port(visit):
    reviewer = visit(f"""{BUTTONS}<script>const iterate = Array.prototype[Symbol.iterator];
        Array.prototype[Symbol.iterator] = function () {{
            if (this[0] instanceof MessagePort) document.title = 'heard';
            return iterate.call(this);
        }}</script>""")
    reviewer.pin("#save")
    assert reviewer.page.title() == ""


def test_a_panel_that_the_page_strips_of_its_sandbox_is_told_nothing(agent, site, shared_window):
    url = site.page("""<script>Object.defineProperty(ShadowRoot.prototype, 'adoptedStyleSheets', { set() {
        const frame = this.querySelector('iframe');
        frame.removeAttribute('sandbox');
        queueMicrotask(() => { document.title = 'listening'; frame.contentWindow.onmessage = () => document.title = 'heard' });
    } })</script>""")
    assert "no toolbar" in agent.call("annotate_open", url=url).text
    assert shared_window.page.title() == "listening"
