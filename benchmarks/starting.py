"""How soon the server, the shell commands and the window answer."""

import json
import subprocess
import sys
import time
from functools import partial

from playwright.sync_api import sync_playwright

from annotate_mcp.browser.switches import ALWAYS
from benchmarks import peers
from benchmarks.rig import browser_path, heading, row, scratch_folder, third_party_site, timed, turn_by_turn
from tests.harness import stores
from tests.harness.agent import OFFLINE, connected_agent, fresh_command_line, server_environment
from tests.harness.display import private_display

ROUNDS = 11
BARE_SERVER = "from mcp.server.mcpserver import MCPServer; MCPServer('bare').run()"
LIBRARIES = "from pydantic import BaseModel; import anyio, asyncio, filelock, jinja2, typer"
# The least that any overlay sealed from the page must do: start a sandboxed frame, which calls the server.
EMPTY_PANEL = """
if (window !== top) greet().then(() => parent.postMessage('', '*'));
else window.greeted = new Promise((resolve) => {
    addEventListener('message', () => resolve());
    addEventListener('DOMContentLoaded', () =>
        document.body.append(Object.assign(document.createElement('iframe'), { sandbox: 'allow-scripts' })));
});"""
GREETING = [
    {
        "id": 1,
        "method": "initialize",
        "params": {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "benchmark", "version": "1"},
        },
    },
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def until_listed(command, folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env=server_environment({}), **pipes) as server:
        for message in GREETING:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            if "id" in message:
                answer = next(line for line in server.stdout if line.startswith("{"))
        taken = (time.perf_counter() - started) * 1000
        server.kill()
    assert "tools" in json.loads(answer)["result"]
    return taken


def servers(folder):
    commands = {
        "A bare SDK server": [sys.executable, "-c", BARE_SERVER],
        "Annotate": [sys.executable, "-m", "annotate_mcp"],
        "Annotate, `--tools review`": [sys.executable, "-m", "annotate_mcp", "--tools", "review"],
        peers.VISUAL_ANNOTATION: peers.visual_annotation_command(),
        peers.ANNOTOOLS: peers.annotools_command(),
        peers.AGENTATION: peers.agentation_command()[0],
        peers.PLAYWRIGHT_MCP: peers.playwright_mcp_command(),
    }
    medians = turn_by_turn(ROUNDS, *(partial(until_listed, each, folder) for each in commands.values()))
    heading("Start to `tools/list`", "Median, ms", "Against the bare server")
    for name, median in zip(commands, medians, strict=True):
        row(name, f"{median:.0f}", f"{median / medians[0]:.2f}")


def shell_commands(folder):
    def run(count, *arguments):
        stores.fill(folder / ".annotations", count, status="sent")
        stores.send(folder / ".annotations", "Bluer")
        return timed(lambda: fresh_command_line(*arguments, cwd=folder).check_returncode())

    floor = partial(timed, partial(subprocess.run, [sys.executable, "-c", LIBRARIES], check=True))
    bare = partial(until_listed, [sys.executable, "-c", BARE_SERVER], folder)
    heading(
        "Command, median ms", "20 marks", "200 marks", "Python importing our libraries", "A bare SDK server"
    )
    for command in ("wait --peek", "wait", "list", "reply 1 Done", "resolve 1", "export", "init codex"):
        jobs = (partial(run, count, *command.split()) for count in (20, 200))
        row(f"`{command}`", *(f"{median:.0f}" for median in turn_by_turn(ROUNDS // 2, *jobs, floor, bare)))


def load(page, url):
    page.goto(url)


def load_with_empty_panel(page, url):
    page.context.expose_binding("greet", lambda _caller: None)
    page.context.add_init_script(EMPTY_PANEL)
    page.goto(url, wait_until="commit")
    page.evaluate("greeted")


def bare_launch(visit, switches, url, profile, display):
    started = time.perf_counter()
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=browser_path(),
            headless=False,
            no_viewport=True,
            args=[*switches, *OFFLINE],
            env=server_environment(display),
        )
        visit(context.pages[0], url)
        taken = (time.perf_counter() - started) * 1000
        context.close()
    return taken


def first_open(url, project, display):
    """The answer comes once the toolbar is there, and otherwise says that it is not."""
    with connected_agent(project, display) as agent:
        started = time.perf_counter()
        assert "toolbar" not in agent.call("annotate_open", url=url).text
        return (time.perf_counter() - started) * 1000


def windows(folder):
    heading(
        "To a usable page, median ms",
        "Playwright alone",
        "With our switches and an empty sealed frame",
        "`annotate_open`",
    )
    with third_party_site() as site, private_display() as display:
        for name in ("login", "index"):
            url = site.url(f"/production/{name}.html")
            bare, *others = turn_by_turn(
                ROUNDS,
                partial(bare_launch, load, [], url, folder / "bare", display),
                partial(bare_launch, load_with_empty_panel, ALWAYS, url, folder / "floor", display),
                partial(first_open, url, folder / "project", display),
            )
            row(f"{name}.html", f"{bare:.0f}", *(f"{each:.0f} ({each / bare:.2f})" for each in others))


def main():
    for table in (servers, shell_commands, windows):
        with scratch_folder() as folder:
            table(folder)


if __name__ == "__main__":
    main()
