"""The review with no MCP client."""

import json
import subprocess
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.harness import stores
from tests.harness.agent import command_line, running
from tests.harness.waiting import until
from tests.harness.windows import reviewer_at
from tests.samples import BUTTONS


@pytest.fixture
def folder(tmp_path):
    return tmp_path / ".annotations"


@pytest.fixture
def shell(tmp_path):
    return lambda *arguments: command_line(*arguments, cwd=tmp_path)


def test_a_command_that_needs_no_window_loads_no_heavy_library(tmp_path):
    timed = command_line("list", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1").stderr
    loaded = {line.rpartition(" ")[2] for line in timed.splitlines()}
    assert loaded & {"pydantic", "playwright", "PIL", "mcp"} == {"pydantic"}


def test_open_prints_each_batch_and_leaves_it_for_a_wait(tmp_path, display, playwright, site, shell):
    options = {"cwd": tmp_path, "browser_args": ["--remote-debugging-port=0"], **display}
    with running("--profile", "profile", "open", site.page(BUTTONS), **options) as window:
        assert any("Alt+C" in line for line in window.stderr)
        with reviewer_at(playwright, SimpleNamespace(profile=tmp_path / "profile")) as reviewer:
            reviewer.begin_pin("#save", "Bluer")
            reviewer.keyboard.press("Control+Enter")
            assert any(line == "> Bluer\n" for line in window.stdout)
            [mark] = json.loads(shell("wait", "--json").stdout)["marks"]
            assert (mark["note"], mark["shot"]) == ("Bluer", str(tmp_path / ".annotations/shots/1.png"))
            status = reviewer.open_list().get_by_role("status")
            expect(status).to_contain_text("working")
            reviewer.open_list("Sent")
            shell("resolve", "1", "--note", "Done in blue")
            expect(reviewer.open_list()).to_contain_text("Resolved Done in blue")
            expect(status).to_have_count(0)
            reviewer.page.close()
        assert window.wait(20) == 0


def test_wait_list_and_resolve_do_the_hand_off(shell, folder):
    stores.send(folder, "One", "Two", "Three")
    briefing = shell("wait").stdout
    assert "When done: `annotate-mcp resolve 1 2 3`, then `annotate-mcp wait --ack 1`." in briefing
    assert json.loads(shell("wait", "--json").stdout)["repeat"]
    assert shell("resolve", "#1,2").stdout == "Resolved 1, 2. Still open: 3.\n"
    assert [
        mark["note"] for mark in json.loads(shell("list", "--json", "--status", "open").stdout)["marks"]
    ] == ["Three"]
    done = shell("resolve", "3", "--dismiss", "--json")
    assert json.loads(done.stdout) == {"status": "dismissed", "closed": [3], "revised": [], "open": []}


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["wait", "--timeout", "0.1"], 3, "Nothing new was sent"),
        (["wait", "--peek", "--timeout", "0"], 3, "Nothing new was sent"),
        (["resolve", "7"], 1, "No mark 7"),
        (["resolve", "all"], 2, "the marks' numbers"),
        (["list", "--status", "done"], 2, "'draft', 'sent'"),
        (["export"], 1, "no report was written"),
        (["init", "emacs"], 2, "claude-code, codex"),
        (["--dir", "~nobody9/x", "list"], 2, "a home folder that does not exist"),
        (["--cdp-url", "ws://[", "open"], 2, "debugging address"),
        (["--project", "nowhere", "list"], 2, "nowhere is not a folder"),
    ],
)
def test_the_exit_status_says_what_happened(shell, tmp_path, arguments, status, said):
    done = shell(*arguments)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (status, "", [])
    assert said in done.stderr


def test_peek_blocks_until_a_batch_is_queued_and_takes_nothing(tmp_path, folder, shell):
    with running("wait", "--peek", cwd=tmp_path) as peek:
        with pytest.raises(subprocess.TimeoutExpired):
            peek.wait(1)
        stores.send(folder, "Wake up")
        assert (peek.wait(20), "batch 1" in peek.stdout.read()) == (0, True)
    taken = json.loads(shell("wait", "--json").stdout)
    assert (taken["batch"], taken["repeat"]) == (1, False)
    assert shell("wait", "--peek", "--timeout", "0").returncode == 3


def test_peek_wakes_for_a_batch_whose_agent_has_gone(start_agent):
    agent = start_agent()
    stores.send(agent.folder, "Hello")
    agent.call("annotate_wait")
    assert agent.shell("wait", "--peek", "--timeout", "0").returncode == 3
    agent.process().kill()
    assert agent.shell("wait", "--peek", "--timeout", "20").returncode == 0


def test_each_batch_goes_to_one_of_two_shells(tmp_path, folder):
    folder.mkdir()
    with running("wait", "--json", cwd=tmp_path) as one, running("wait", "--json", cwd=tmp_path) as two:
        until(lambda: len(list(folder.glob(".agents/*.json"))) == 2)
        stores.send(folder, "First")
        until(lambda: 0 in (one.poll(), two.poll()))
        stores.send(folder, "Second")
        assert {json.loads(each.communicate(timeout=20)[0])["batch"] for each in (one, two)} == {1, 2}


def test_export_writes_one_file_that_needs_nothing_else(visit, agent, site, tmp_path):
    reviewer = visit(site.page(BUTTONS) + "?tab=2&access_token=hunter2")
    hostile = "<script>document.title = 'ran'</script> & **more**"
    mark = reviewer.pin("#save", hostile)
    reviewer.draw(reviewer.ring_around("#cancel"))
    agent.call("annotate_resolve", ids=[mark["id"]], note="Made it <blue>")
    agent.call("annotate_inbox")
    report = tmp_path / "report.html"
    assert agent.shell("export", "-o", report).stdout.strip() == str(report)
    assert "add --overwrite" in agent.shell("export", "-o", report).stderr

    page = visit(site.respond(report.read_bytes())).page
    for text in (hostile, "Resolved", "Made it <blue>", "Save changes", "tab=2", "2 notes on 1 page, 1 open"):
        expect(page.locator("body")).to_contain_text(text)
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True, True]
    assert page.evaluate("performance.getEntriesByType('resource').length + document.scripts.length") == 0
    assert b"hunter2" not in report.read_bytes()
