"""Each fault gets its cause and a next step, and the server stays up."""

import socket
import sys

import pytest
from playwright.sync_api import expect

from tests.samples import BUTTONS


def refusal(agent, **arguments):
    [line] = agent.refused("annotate_open", **arguments).splitlines()
    assert agent.tools()
    return line


@pytest.fixture
def silent_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def test_an_address_that_does_not_answer(agent, site, silent_port):
    assert refusal(agent, url=f"localhost:{silent_port}") == (
        f"http://localhost:{silent_port} did not open: nothing is listening there. Start the app, or check the port."
    )
    assert "https://example.invalid did not open: that host is unknown." in refusal(
        agent, url="example.invalid"
    )
    assert "HTTP 404" in agent.call("annotate_open", url=site.url("/missing")).text


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "file:///etc/hosts", "chrome://version", "my app", "http://", "a:99999"]
)
def test_what_is_not_a_web_address(agent, url):
    assert "is not a web address" in refusal(agent, url=url)


def test_a_browser_that_is_not_there(start_agent, tmp_path):
    agent = start_agent({"ANNOTATE_BROWSER": str(tmp_path / "chrome")})
    assert "Correct ANNOTATE_BROWSER" in refusal(agent)


def test_a_program_that_is_not_a_browser(start_agent):
    assert "The browser did not start" in refusal(start_agent({"ANNOTATE_BROWSER": sys.executable}))


def test_no_browser_and_no_download(start_agent, tmp_path, site):
    agent = start_agent(
        {
            "ANNOTATE_BROWSER": "",
            "ANNOTATE_CHANNEL": "",
            "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path / "browsers"),
            "PLAYWRIGHT_DOWNLOAD_HOST": site.url(""),
            "PLAYWRIGHT_CHROMIUM_DOWNLOAD_HOST": site.url(""),
            "NO_PROXY": "localhost",
        }
    )
    progress = []
    assert "Install Google Chrome, Chromium or Edge" in refusal(agent, on_progress=progress.append)
    assert any("Installing Playwright's Chromium" in line for line in progress)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("name", ["", ":4242"])
def test_no_display(start_agent, name):
    assert "There is no display" in refusal(start_agent({"DISPLAY": name}))


def test_an_unwritable_folder(start_agent, tmp_path):
    (tmp_path / "file").touch()
    line = refusal(start_agent({"ANNOTATE_DIR": str(tmp_path / "file" / "marks")}))
    assert line.startswith(f"Cannot write to {tmp_path / 'file' / 'marks'}")
    assert "ANNOTATE_DIR" in line


def test_a_folder_that_turns_unwritable_keeps_the_words_in_their_box(start_agent, join):
    agent = start_agent()
    reviewer = join(agent, BUTTONS)
    assert not agent.folder.exists()
    agent.folder.touch()
    reviewer.begin_pin("#save", "Precious")
    reviewer.keyboard.press("Control+Enter")
    expect(reviewer.alert("Not saved. Cannot write to")).to_be_visible()
    expect(reviewer.note).to_have_value("Precious")
    agent.folder.unlink()
    assert reviewer.save()["note"] == "Precious"
    assert (agent.folder / ".gitignore").read_text() == "*\n"


def test_a_drawing_past_the_limit_is_refused(visit, agent):
    reviewer = visit(
        """<script>let seed = 1; const noise = () => 300 + (seed = seed * 16807 % 2147483647) % 40;
        PointerEvent.prototype.getCoalescedEvents = () =>
            Array.from({ length: 21000 }, () => ({ x: noise(), y: noise() }))</script>"""
    )
    reviewer.take("Pencil")
    reviewer.stroke([(300, 200), (400, 300)])
    expect(reviewer.alert("at most 20,000 points")).to_be_visible(timeout=30_000)
    assert agent.marks == []
