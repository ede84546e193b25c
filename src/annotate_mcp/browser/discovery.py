"""Finds a browser to start, or installs Playwright's."""

import os
import shutil
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from subprocess import DEVNULL, STDOUT

import anyio
from anyio.streams.text import TextReceiveStream

from annotate_mcp.errors import AnnotateError
from annotate_mcp.programs import find_program
from annotate_mcp.settings import Settings

Progress = Callable[[str], Awaitable[None]]

_COMMANDS = ("chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "microsoft-edge")
_MAC_CHROMIUM = "/Applications/Chromium.app/Contents/MacOS/Chromium"


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def candidates(settings: Settings) -> list[Path | str]:
    """Executables and Playwright channels to try in turn, before Playwright's own Chromium."""
    if settings.browser:
        if not (chosen := shutil.which(settings.browser)):
            raise AnnotateError(
                f"There is no browser at {settings.browser}. Correct ANNOTATE_BROWSER, or unset it."
            )
        return [Path(chosen)]
    if not settings.channel:
        return []
    found = (find_program(command) for command in (*_COMMANDS, _MAC_CHROMIUM))
    return [settings.channel, *(Path(path) for path in found if path), "msedge"]


async def install_chromium(progress: Progress) -> None:
    await progress("No browser was found. Installing Playwright's Chromium.")
    command = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
    async with await anyio.open_process(command, stdin=DEVNULL, stderr=STDOUT) as installer:
        assert installer.stdout is not None
        async for output in TextReceiveStream(installer.stdout, errors="replace"):
            if lines := output.strip().splitlines():
                await progress(lines[-1])
    if installer.returncode:
        raise AnnotateError(
            "No browser was found, and Playwright's Chromium could not be downloaded. Install Google Chrome, "
            "Chromium or Edge, or set ANNOTATE_BROWSER to one."
        )
