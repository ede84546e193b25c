"""What the agent can do to a page in its own browser, and what it is told of it."""

import json
import socket
import ssl
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from tests.harness.waiting import until

LOG = "<p id=log></p><script>const say = (words) => log.append(words + ';')</script>"
VEIL = "<div id=veil style='position:fixed;inset:0;background:#0008'>Wait</div>"


def banner(*buttons):
    pressed = "".join(
        f"<button onclick='say(innerText);parentNode.remove()'>{each}</button>" for each in buttons
    )
    return f"{LOG}<div style='position:fixed;inset:auto 0 0'>We use cookies. {pressed}</div>"


def test_opening_gives_the_address_title_size_and_status(driver, site):
    url = site.page(
        "<title>Shop</title><p id=size></p><script>size.append([innerWidth, devicePixelRatio])</script>"
    )
    opened = driver.call("page_open", url=url, width=400, height=300, scale=2, wait_until="networkidle")
    assert opened.text == f'Opened {url} "Shop" at 400×300 @2x.'
    driver.check("text", value="400,2")
    assert "HTTP 404" in driver.call("page_open", url=site.url("/missing")).text


def test_a_page_that_does_not_load_is_explained_and_the_next_one_does(drive, driver):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        assert "nothing is listening there" in driver.refused("page_open", url=str(reserved.getsockname()[1]))
    assert "page_open" in driver.refused("page_inspect")
    drive("Back").check("text", value="Back")


def test_the_reviewer_is_not_asked_to_help_with_the_agents_browser(driver, site, tmp_path, resources):
    pem = tmp_path / "self-signed.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    subprocess.run([*request.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    server = resources.enter_context(HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler))
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    resources.callback(server.shutdown)
    for url, cause in {
        f"https://127.0.0.1:{server.server_port}": "certificate is not trusted",
        site.page("File", headers={"Content-Disposition": "attachment"}): "is a download",
    }.items():
        said = driver.refused("page_open", url=url)
        assert (cause in said, "reviewer" in said) == (True, False), said
    assert "download" not in driver.call("page_open", url=site.page("Next")).text


def test_each_kind_of_click_and_a_hover(drive):
    page = drive(f"""{LOG}<button hidden>Go</button><button>Go</button><button>Go</button><script>
        for (const type of ["mouseenter", "dblclick", "auxclick"])
            document.querySelectorAll("button")[1].addEventListener(type, (event) => say(type + event.button))</script>""")
    assert page.act("hover", "text=Go") == 'Hovering over `button` "Go", the first of 2 matches.'
    page.act("click", "button", button="right")
    page.act("click", "button", button="middle")
    page.act("click", "button", double=True)
    page.check("text", "#log", "mouseenter0;auxclick2;auxclick1;dblclick0;")


def test_an_action_waits_for_its_target_to_appear_and_be_enabled(drive):
    page = drive(f"""{LOG}<script>setTimeout(() => {{
        document.body.insertAdjacentHTML("beforeend", "<button id=late disabled onclick=say('hit')>Late</button>");
        setTimeout(() => late.disabled = false, 150) }}, 150)</script>""")
    page.act("click", "#late")
    page.check("text", "#log", "hit")


def test_filling_replaces_appends_and_clears_any_kind_of_field(drive):
    page = drive("""<input name=mail type=email value=old@x.co><textarea name=notes>one\ntwo</textarea>
        <input name=day type=date><input name=count type=number value=4><input name=empty maxlength=5><input name=gone value=x>
        <label>Data <input name=data></label><div contenteditable id=rich><b>Bold</b></div>""")
    page.act("fill", "[name=mail]", "new@x.co")
    page.act("fill", "[name=mail]", "m", append=True)
    page.act("fill", "textarea", " three 🎉", append=True)
    page.act("fill", "[name=day]", "2030-12-31")
    page.act("fill", "[name=count]", 2, append=True)
    page.act("fill", "[name=empty]", "first", append=True)
    page.act("fill", "[name=gone]", "")
    page.act("fill", "text=Data", '{"a": [1]}')
    page.act("fill", "#rich", " move", append=True)
    assert page.values() == {
        "mail": "new@x.com", "notes": "one\ntwo three 🎉", "day": "2030-12-31", "count": "42",
        "empty": "first", "gone": "", "data": '{"a": [1]}',
    }  # fmt: skip
    page.check("text", "#rich b", "Bold move")
    assert "is a date field" in page.cannot("fill", "[name=day]", "tomorrow")
    assert "takes 5 characters at most" in page.cannot("fill", "[name=empty]", "second")


def test_a_field_that_would_not_take_the_whole_text_is_left_as_it_was(drive):
    page = drive("""<input name=short maxlength=5 value=abcd><input name=day type=date value=2020-01-02>
        <input name=level type=range max=10 value=3><input name=count type=number value=4>
        <input name=tint type=color value=#112233><input name=line value=one><input name=when type=datetime-local>""")
    before = page.values()
    for name, text, append, said in [
        ("short", "xyz", True, "5 characters at most"),
        ("short", "🎉🎉🎉", False, "5 characters at most"),
        ("day", "31/12/2030", False, "is a date field"),
        ("day", "1", True, "is a date field"),
        ("level", "50", False, "from 0 to 10 in steps of 1"),
        ("level", "2.5", False, "from 0 to 10 in steps of 1"),
        ("count", "x", True, "is a number field"),
        ("tint", "nothing", False, "is a color field"),
        ("line", "two\nthree", False, "takes one line"),
    ]:
        assert said in page.cannot("fill", f"[name={name}]", text, append=append)
    assert page.values() == before
    for name, text in {"level": "7.0", "tint": "#FF8800", "when": "2030-12-31 18:30", "day": ""}.items():
        page.act("fill", f"[name={name}]", text)
    assert page.values() == before | {"level": "7", "tint": "#ff8800", "when": "2030-12-31T18:30", "day": ""}


def test_text_for_a_field_behind_a_modal_goes_nowhere_else(drive):
    page = drive(
        "<input name=back><dialog id=ask><input name=front></dialog><script>ask.showModal()</script>"
    )
    assert "is covered by `dialog#ask`" in page.cannot("fill", "[name=back]", "words")
    assert page.values() == {"back": "", "front": ""}


def test_selecting_by_value_label_and_index(drive):
    options = "<option value=s>Small<option value=1>Medium<option value=l>Large<option disabled>Huge"
    page = drive(f"<select name=one>{options}</select><select name=many multiple>{options}</select>")
    for value, by, chosen in [("l", None, "l"), ("Small", None, "s"), (1, "value", "1"), (2, "index", "l")]:
        page.act("select", "[name=one]", value, by=by)
        assert page.values()["one"] == chosen
    page.act("select", "[name=many]", values=["Small", "l"])
    assert page.values()["many"] == ["s", "l"]
    assert 'It has: 0 "Small" (value "s"), 1 "Medium"' in page.cannot("select", "[name=one]", "s", by="label")
    assert '"Huge" is disabled' in page.cannot("select", "[name=one]", "Huge")
    assert "takes one option" in page.cannot("select", "[name=one]", values=["s", "l"])


def test_checking_a_box_even_one_hidden_behind_its_label(drive):
    page = drive(
        "<input type=checkbox id=plain checked><label><input type=checkbox id=styled hidden>Agree</label>"
    )
    page.act("uncheck", "#plain")
    page.act("check", "#styled")
    page.act("check", page.id_of("#styled"))
    assert page.values() == {"plain": False, "styled": True}


def test_submitting_says_what_is_invalid_and_then_where_it_led(drive, site):
    thanks = site.page("Thanks")
    page = drive(
        f"<form action={thanks}><label>Town <input name=town required></label><button name=go>Send</button></form>"
    )
    assert 'The form was not sent. These fields are not valid: "Town"' in page.cannot("submit")
    assert 'not valid: "Town"' in page.act("click", "button")
    page.act("fill", "input", "Oslo")
    assert page.act("submit", "input").endswith(f"Now at {thanks}?town=Oslo&go=")


def test_uploading_to_a_hidden_field_and_through_a_button(drive):
    page = drive(
        "<input type=file id=files multiple hidden><button onclick=document.all.files.click()>Pick</button>"
    )
    for name in ("a.txt", "b.txt"):
        (page.project / name).write_text(name)
    page.act("upload", "#files", "a.txt")
    assert page.values() == {"files": ["a.txt"]}
    page.act("upload", "text=Pick", values=["b.txt", "a.txt"])
    assert page.values() == {"files": ["b.txt", "a.txt"]}


def test_keys_and_scrolling(drive):
    page = drive("""<input value=abc name=word><div id=pane style='height:100px;overflow:auto'><div style='height:600px'></div></div>
        <div style='height:3000px'></div><a href=#>End</a>""")
    assert "is not a key" in page.cannot("press", value="ControlOrMeta+Shift+Nothing")
    assert page.act("press", value="command+option+F2") == "Pressed Meta+Alt+F2."
    assert page.act("press", value="Ctrl+Shift+pagedown") == "Pressed Control+Shift+PageDown."
    for key in ("HOME", "arrowleft", "f2", "meta+end"):
        page.act("press", value=key)
    page.act("press", "input", "controlormeta+a")
    page.act("press", value="z")
    assert page.values() == {"word": "z"}
    assert page.act("scroll", "#pane", "bottom") == "Scrolled to 500 of 500 px."
    assert page.act("scroll", value=250).startswith("Scrolled to 250 of")
    page.act("scroll", "text=End")
    assert (
        0
        < json.loads(next(line for line in page.read("element", "a") if line.startswith("box"))[4:])["y"]
        < 700
    )


def test_dialogs_are_reported_and_a_question_is_declined_unless_confirmed(drive):
    page = drive(f"""{LOG}<button onclick="say(confirm('Delete all?'))">Delete</button><a onclick="alert('Saved')">Save</a>
        <i onclick=help.showModal()>Help</i><dialog id=help aria-label="Getting started">…</dialog><script>alert('Hi')</script>""")
    assert 'asked "Delete all?", and was cancelled' in page.act("click", "button")
    assert "was accepted" in page.act("click", "button", confirm=True)
    page.check("text", "#log", "false;true;")
    assert page.act("click", "a") == 'Clicked `a` "Save". An alert dialog said "Saved".'
    assert page.act("click", "i").endswith('A dialog opened: "Getting started".')


@pytest.mark.parametrize(("attributes", "button"), [("target=_blank rel=opener", "left"), ("", "middle")])
def test_a_new_tab_is_used_until_it_closes(drive, site, attributes, button):
    other = site.page("<button onclick=window.close()>Done</button>")
    page = drive(f"<a href={other} {attributes}>More</a>")
    assert page.act("click", "a", button=button).endswith(f"A new tab opened, and is now in use: {other}")
    assert "The tab closed. Back at" in page.act("click", "text=Done")
    page.check("visible", "text=More")


def test_a_download_is_reported(drive, site):
    file = site.respond(b"a,b", headers={"Content-Disposition": "attachment; filename=orders.csv"})
    page = drive(f"<a href={file}>Export</a>")
    assert 'A download of "orders.csv" began' in page.act("click", "a")


def test_a_miss_names_the_nearest_and_an_obstacle_is_named(drive):
    page = drive(f"<a href=#>Home</a><button>Save changes</button><input disabled><p hidden>Secret</p>{VEIL}")
    assert '"Save changes"' in page.cannot("click", "text=Safe changes").splitlines()[1]
    assert 'is covered by `div#veil` "Wait"' in page.cannot("click", "button")
    assert "is disabled" in page.cannot("fill", "input", "x")
    assert "which is hidden" in page.cannot("click", "p")
    assert "takes no text" in page.cannot("fill", "button", "x")
    assert "is not a selector" in page.cannot("click", "a[")
    assert page.cannot("fill", "input") == "fill needs a value. Give one."
    assert page.cannot("click") == "click needs a target. Give one."


@pytest.mark.parametrize(
    ("buttons", "pressed"),
    [
        (["Accept all", "Settings", "Reject all"], "Reject all"),
        (["Alle akzeptieren", "Nur notwendige"], "Nur notwendige"),
        (["Accept all", "Accept only essential cookies"], "Accept only essential cookies"),
        (["Learn more", "I agree"], "I agree"),
    ],
)
def test_cookies_are_refused_where_they_can_be(drive, buttons, pressed):
    page = drive(banner(*buttons))
    assert ("offers no refusal" in page.act("dismiss")) == (pressed == "I agree")
    page.check("text", "#log", f"{pressed};")
    assert page.act("dismiss") == "Nothing is in the way."


def test_a_dialog_is_dismissed_without_agreeing_to_it(drive):
    page = drive(f"""{LOG}<dialog id=ask><button onclick="say('ok')">OK</button>
        <button class=close-account onclick="say('closed')">Close account</button></dialog><script>ask.showModal()</script>""")
    assert page.act("dismiss").endswith("with Escape.")
    page.denies("text", "#log", ";")


def test_a_banner_in_a_frame_is_dismissed(drive, site):
    inner = site.page(
        "Cookies? <button>Accept</button><button onclick=frameElement.remove()>Decline</button>"
    )
    page = drive(
        f"<h1>News</h1><iframe src={inner} style='position:fixed;inset:0;width:100%;height:100%'></iframe>"
    )
    assert page.act("dismiss").endswith('with "Decline".')


def test_conditions_are_waited_for_or_say_what_is_there_instead(drive):
    page = drive("""<p id=spinner>Loading</p><p id=tip>Tip</p><p id=done hidden>All <b>done</b></p><button onclick="setTimeout(() => {
        spinner.remove(); tip.hidden = true; done.hidden = false; history.pushState(0, '', '/orders/42') }, 150)">Go</button>""")
    page.check("exists", "#done")
    assert "which is hidden" in page.denies("visible", "#done")
    assert "is still there" in page.denies("gone", "#done")
    assert "is still visible" in page.denies("hidden", "#tip")
    assert 'It shows "Loading Tip Go"' in page.denies("text", value="done")
    assert "It is http" in page.denies("url", value="/orders")
    page.act("click", "button")
    page.check("gone", "#spinner")
    page.check("hidden", "#tip")
    page.check("visible", "#done")
    page.check("text", "#done", "all  DONE")
    page.denies("text", "button", "done")
    page.check("url", value="localhost*/orders/")
    page.check("url", value=r"/\d+$", regex=True)
    for pattern in ("(", "a{99999999999999999999}", "(" * 2000 + ")" * 2000, "(?a)(?u)a"):
        assert "is not a regular expression" in page.denies("url", value=pattern, regex=True)


def test_no_pattern_for_an_address_hangs_the_server(drive, site):
    page = drive(site.page("") + "?ids[0]=" + "a" * 60)
    page.check("url", value="?ids[0]=a*a")
    assert "does not match" in page.denies("url", value="a*" * 30 + "!")
    assert "Simplify it" in page.denies("url", value="(a+)+!", regex=True)


def test_a_browser_that_has_died_is_started_again(start_agent, site):
    agent = start_agent()
    assert "Call page_open" in agent.refused("page_inspect")
    agent.call("page_open", url=site.page("First"))
    [browser] = agent.process().children()[0].children()
    browser.kill()
    until(lambda: "Call page_open" in agent.start("page_inspect").result(60).text)
    agent.call("page_open", url=site.page("Second"))
    metrics = json.loads(agent.call("server_metrics").text)
    assert (metrics["page_open"]["calls"], metrics["page_open"]["failures"]) == (2, 0)
    assert metrics["page_inspect"]["failures"] >= 2
    assert 0 < metrics["page_open"]["mean_ms"] <= metrics["page_open"]["longest_ms"]
