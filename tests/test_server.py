"""The server as clients and the command line start it, and where it keeps things."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

from annotate_mcp.clients import park_seconds
from tests.harness import stores
from tests.harness.agent import command_line, server_environment
from tests.harness.waiting import until
from tests.harness.windows import reviewer_at

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_parked_wait_keeps_pinging_in_either_protocol_era(start_agent, mode):
    agent = start_agent(mode=mode)
    pings = []
    waiting = agent.start("annotate_wait", on_progress=pings.append)
    until(lambda: len(pings) >= (2 if mode == "auto" else 1), seconds=25)
    assert not waiting.done()
    assert not agent.folder.exists()


@pytest.mark.parametrize(
    ("client", "sends_progress", "seconds"),
    [
        ("claude-code", True, 3600),
        ("claude-code", False, 1790),
        ("opencode", False, 50),
        ("unheard-of", True, 50),
    ],
)
def test_a_park_is_an_hour_or_ends_before_the_client_gives_up(client, sends_progress, seconds):
    assert park_seconds(client, None, sends_progress=sends_progress) == seconds


def test_a_wait_ends_before_the_time_out_that_the_client_was_given(start_agent):
    answer = (
        start_agent({"ANNOTATE_CLIENT_TIMEOUT": "1"}, name="claude-code").start("annotate_wait").result(10)
    )
    assert "Nothing new was sent" in answer.text


def test_a_prompt_starts_the_loop(agent):
    [message] = agent.portal.call(agent.client.get_prompt, "review", {"url": "localhost:3000"}).messages
    assert "localhost:3000" in message.content.text
    assert "annotate_wait" in message.content.text


def test_a_flag_beats_the_environment_and_the_clients_project_beats_the_folder(start_agent, tmp_path):
    environment = {"CLAUDE_PROJECT_DIR": str(tmp_path), "ANNOTATE_DIR": "ignored"}
    agent = start_agent(environment, flags=["--dir", "notes"])
    stores.send(tmp_path / "notes", "Here")
    (tmp_path / "notes" / "shots").mkdir()
    Image.new("RGB", (10, 10)).save(tmp_path / "notes" / "shots" / "1.png")
    assert "shot `notes/shots/1.png`" in agent.call("annotate_wait").text
    assert "> Here" in (tmp_path / "notes" / "annotations.md").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="moves the state folder by XDG_STATE_HOME")
def test_started_in_the_home_folder_it_keeps_marks_out_of_it(start_agent, tmp_path):
    state = tmp_path / "state"
    agent = start_agent({"CLAUDE_PROJECT_DIR": str(Path.home()), "XDG_STATE_HOME": str(state)})
    agent.call("annotate_reply", text="Homeless")
    [store] = state.glob("annotate-mcp/*/annotations/store.json")
    assert b"Homeless" in store.read_bytes()


@pytest.mark.parametrize("arguments", [["demo", "--scripted"], ["--headless", "demo"]])
def test_the_demo_plays_the_reviewer_and_shows_the_briefing(tmp_path, display, arguments):
    done = command_line(*arguments, cwd=tmp_path, **display)
    assert done.returncode == 0, done.stderr
    assert re.findall("^## .*", done.stdout, re.MULTILINE) == ["## 1 · pin", "## 2 · stroke", "## 3 · pin"]
    assert re.findall(r'^- `tr` role row "(#\d+)', done.stdout, re.MULTILINE) == ["#1043", "#1042"]
    shots = [Path(shot) for shot in re.findall("shot `(.*)`", done.stdout)]
    assert [shot.is_file() for shot in shots] == [True] * 3
    assert list(tmp_path.iterdir()) == []
    shutil.rmtree(shots[0].parents[1])


def test_the_demo_prints_each_batch_until_the_window_is_closed(tmp_path, display, playwright):
    agent = SimpleNamespace(profile=tmp_path / "profile")
    with subprocess.Popen(
        [sys.executable, "-m", "annotate_mcp", "--dir", "marks", "--profile", "profile", "demo"],
        cwd=tmp_path,
        env=server_environment(display, ["--remote-debugging-port=0"]),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as demo:
        try:
            assert any("Alt+C" in line for line in demo.stdout)
            with reviewer_at(playwright, agent) as reviewer:
                for target, words in (("h1", "First"), ("nav", "Second")):
                    reviewer.begin_pin(target, words)
                    reviewer.keyboard.press("Control+Enter")
                    assert any(line == f"> {words}\n" for line in demo.stdout)
                reviewer.page.close()
            assert demo.wait(20) == 0
        finally:
            demo.kill()


@pytest.mark.parametrize(
    ("environment", "status", "said"),
    [
        ({"ANNOTATE_BROWSER": "no-such-browser"}, 1, "There is no browser at no-such-browser."),
        ({"ANNOTATE_HEADLESS": "perhaps"}, 2, "headless: Input should be a valid boolean"),
    ],
)
def test_the_command_line_fails_without_a_traceback(tmp_path, environment, status, said):
    done = command_line("demo", "--scripted", cwd=tmp_path, **environment)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert said in done.stderr


def test_the_server_starts_without_loading_a_browser_driver_or_picture_library(tmp_path):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "annotate_mcp"],
        cwd=tmp_path,
        env=server_environment({}),
        input="",
        capture_output=True,
        text=True,
    )
    loaded = set(re.findall(r"\| +(\w+)", done.stderr))
    assert loaded & {"mcp", "playwright", "PIL", "numpy"} == {"mcp"}
