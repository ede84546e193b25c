"""Other people's servers, installed from their registries into `.tools/peers`."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from benchmarks.rig import browser_path
from tests.harness.agent import OFFLINE, Agent
from tests.harness.node import npm

KEPT = Path(__file__).parents[1] / ".tools"

AGENTATION = "agentation-mcp@1.3.2"
ANNOT_ANNOTATOR = "@ingcreators/annot-annotator@0.7.0"
ANNOTOOLS = "annotools[media]==0.1.0"
PLAYWRIGHT_MCP = "@playwright/mcp@0.0.88"
VISUAL_ANNOTATION = "visual-annotation-mcp==0.1.0"

# That server has no option for the browser that it starts.
_WITH_BROWSER = """
import functools, json, sys
from playwright.async_api import BrowserType
from visual_annotation_mcp.server import main
BrowserType.launch = functools.partialmethod(BrowserType.launch, **json.loads(sys.argv[1]))
main()
"""


def python_peer(requirement, program):
    """The path of a program in the peer's own environment."""
    if not (path := _folder_of(requirement) / "bin" / program).exists():
        uv = ["uv", "--quiet", "--no-config"]
        folder = path.parents[1]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
        subprocess.run([*uv, "pip", "install", "--compile", "--python", folder, requirement], check=True)
    return path


def node_peer(package):
    """The folder that has it in `node_modules`."""
    if not ((folder := _folder_of(package)) / "package-lock.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        npm("install", "--silent", "--ignore-scripts", "--prefix", folder, package, cwd=folder)
    return folder


def agentation_command():
    """With the port that its toolbar posts to."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    program = node_peer(AGENTATION) / "node_modules/agentation-mcp/dist/cli.js"
    # Its store in memory is its fastest, and leaves the home folder alone.
    return ["env", "AGENTATION_STORE=memory", "node", program, "server", "--port", str(port)], port


def annotools_command():
    return ["env", "FASTMCP_CHECK_FOR_UPDATES=off", python_peer(ANNOTOOLS, "annotools")]


def visual_annotation_command():
    launch = {"executable_path": str(browser_path()), "args": OFFLINE}
    return [python_peer(VISUAL_ANNOTATION, "python"), "-c", _WITH_BROWSER, json.dumps(launch)]


def playwright_mcp_command():
    return ["node", node_peer(PLAYWRIGHT_MCP) / "node_modules/@playwright/mcp/cli.js"]


@contextmanager
def peer_server(command, folder):
    program, *arguments = map(str, command)
    server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ), cwd=folder)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(server, subprocess.DEVNULL))) as client,
    ):
        yield Agent(portal, client, folder)


def _folder_of(package):
    return KEPT / "peers" / "".join(each if each.isalnum() else "-" for each in package).strip("-")
