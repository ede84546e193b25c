import base64
import io
import json
import os
import shlex
import subprocess
import sys
import uuid
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import Implementation
from PIL import Image

from tests.harness.forks import can_fork, forked_command, forked_server
from tests.harness.waiting import until

# Loopback only. `*.test` stands for hosts on the internet.
OFFLINE = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]


@dataclass
class Answer:
    text: str
    images: list[bytes]
    is_error: bool

    @property
    def pictures(self):
        return [Image.open(io.BytesIO(data)).convert("RGB") for data in self.images]


class Agent:
    """An MCP client on the server's stdio."""

    def __init__(self, portal, client, project, process=None):
        self.portal, self.client, self.project, self.process = portal, client, project, process
        self.folder = project / ".annotations"
        self.profile = profile_of(project)
        self.has_asked_for_access = False

    def start(self, tool, on_progress=None, **arguments):
        """Begin a call, and return its future."""

        async def report(progress, total, message):
            on_progress(message)

        async def call():
            result = await self.client.call_tool(tool, arguments, progress_callback=on_progress and report)
            answer = Answer(
                "\n".join(part.text for part in result.content if part.type == "text"),
                [base64.b64decode(part.data) for part in result.content if part.type == "image"],
                result.is_error,
            )
            self.has_asked_for_access |= "can press Allow" in answer.text
            return answer

        return self.portal.start_task_soon(call)

    def park(self, **arguments):
        """Begin a wait, and return its future once the server has it."""
        pings = []
        waiting = self.start("annotate_wait", on_progress=pings.append, **arguments)
        until(lambda: pings or waiting.done())
        return waiting

    def call(self, tool, **arguments):
        answer = self.start(tool, **arguments).result(60)
        assert not answer.is_error, answer.text
        return answer

    def refused(self, tool, **arguments):
        answer = self.start(tool, **arguments).result(60)
        assert answer.is_error, answer.text
        return answer.text

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    @property
    def store(self):
        path = self.folder / "store.json"
        return json.loads(path.read_bytes()) if path.exists() else {"marks": [], "batches": []}

    @property
    def marks(self):
        return self.store["marks"]

    def field(self, name):
        return [mark.get(name) for mark in self.marks]

    def current(self, mark):
        """The mark with its position brought up to date, which any tool does."""
        self.call("annotate_list")
        return next(each for each in self.marks if each["id"] == mark["id"])

    def shell(self, *arguments, **environment):
        """Run a command in the same project."""
        return command_line(*arguments, cwd=self.project, **environment)

    def browser_processes(self):
        """Those of the review window, the main one first. They are found even when the server has gone."""
        flag = f"--user-data-dir={self.profile}"
        lines = {each: " ".join(each.info["cmdline"] or []) for each in psutil.process_iter(["cmdline"])}
        ours = [each for each, line in lines.items() if flag in line]
        return sorted(ours, key=lambda each: "--type=" in lines[each])


def profile_of(project):
    return project.with_name(f"{project.name}-profile")


def server_environment(environment, browser_args=()):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name in ("ANNOTATE_BROWSER", "ANNOTATE_CHANNEL") or not name.startswith(("ANNOTATE_", "CLAUDE_"))
    }
    own = shlex.split(os.environ.get("ANNOTATE_BROWSER_ARGS", ""))
    return inherited | {"ANNOTATE_BROWSER_ARGS": shlex.join([*own, *OFFLINE, *browser_args])} | environment


def command_line(*arguments, cwd, **environment):
    if can_fork(environment):
        return forked_command(arguments, cwd, server_environment(environment))
    return fresh_command_line(*arguments, cwd=cwd, **environment)


def fresh_command_line(*arguments, cwd, **environment):
    with running(*arguments, cwd=cwd, **environment) as process:
        output, errors = process.communicate(timeout=90)
    return subprocess.CompletedProcess(arguments, process.returncode, output, errors)


@contextmanager
def running(*arguments, cwd, browser_args=(), **environment):
    with subprocess.Popen(
        [sys.executable, "-m", "annotate_mcp", *map(str, arguments)],
        cwd=cwd,
        env=server_environment(environment, browser_args),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def fresh_server(arguments, cwd, environment):
    """Gives a way to find its process, and what a client needs to start it."""
    tag = f"agent-{uuid.uuid4()}"

    def find():
        descendants = (each for each in psutil.Process().children(recursive=True) if each.is_running())
        return next(each for each in descendants if tag in each.cmdline())

    command = ["-X", tag, "-m", "annotate_mcp", *arguments]
    yield find, StdioServerParameters(command=sys.executable, args=command, env=environment, cwd=cwd)


@contextmanager
def connected_agent(
    project, environment, browser_args=(), name="test-client", mode="auto", flags=(), may_fork=False
):
    project.mkdir(exist_ok=True)
    start = forked_server if may_fork and can_fork(environment) else fresh_server
    arguments = ["--profile", str(profile_of(project)), *flags]
    environment = server_environment(environment, ["--remote-debugging-port=0", *browser_args])
    with start(arguments, project, environment) as (process, server), start_blocking_portal() as portal:
        client = Client(server, client_info=Implementation(name=name, version="1"), mode=mode)
        try:
            with portal.wrap_async_context_manager(client) as connected:
                yield Agent(portal, connected, project, process)
        finally:
            portal.call(portal.stop, True)
