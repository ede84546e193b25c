"""Tries the server with the protocol's own tools, from npm."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import sync_playwright

from tests.harness.agent import server_environment
from tests.harness.display import private_display
from tests.harness.node import npm
from tests.harness.site import serving
from tests.harness.windows import reviewer_at
from tests.samples import BUTTONS

PACKAGES = ["@modelcontextprotocol/inspector@2.19.0", "@modelcontextprotocol/client@2.6.0"]
SERVER = shutil.which("annotate-mcp", path=Path(sys.executable).parent)


def inspect(folder):
    inspector = shutil.which("mcp-inspector", path=folder / "node_modules" / ".bin")
    for era in ("legacy", "modern"):
        command = [inspector, "--cli", SERVER, "--method", "tools/list", "--strict", "--protocol-era", era]
        listed = subprocess.check_output(command, cwd=folder, env=os.environ | {"HOME": str(folder)})
        print(f"The inspector accepts {len(json.loads(listed)['tools'])} tools in the {era} era.")


def complete_the_loop(folder):
    with private_display() as display, serving(folder) as site, sync_playwright() as playwright:
        script = shutil.copy(Path(__file__).with_name("loop.mjs"), folder)
        command = ["node", script, site.page(BUTTONS), SERVER, "--profile", "profile"]
        environment = server_environment(display, ["--remote-debugging-port=0"])
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as client:
            client.stdout.readline()
            with reviewer_at(playwright, SimpleNamespace(profile=folder / "profile")) as reviewer:
                reviewer.begin_pin("#save", "Bluer")
                reviewer.keyboard.press("Control+Enter")
                batch, view, resolved, _ = map(json.loads, client.stdout)
    assert "> Bluer" in batch[0], batch
    assert batch[1:] == view[1:] == ["image/png"]
    assert resolved[0].startswith("Resolved 1.")
    print("The TypeScript client completes the loop.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        npm("install", "--ignore-scripts", "--prefix", scratch, *PACKAGES, cwd=scratch)
        inspect(Path(scratch))
        complete_the_loop(Path(scratch))
