"""Other people's servers, installed from their registries."""

import os
import subprocess
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.harness.agent import Agent


def python_peer(requirement, program, folder):
    """The path of its program, in an environment of its own."""
    if not folder.exists():
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
        subprocess.run(
            ["uv", "pip", "install", "--quiet", "--no-config", "--python", folder, requirement], check=True
        )
    return folder / "bin" / program


@contextmanager
def peer_server(command, folder):
    program, *arguments = map(str, command)
    server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ), cwd=folder)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(server, subprocess.DEVNULL))) as client,
    ):
        yield Agent(portal, client, folder)
