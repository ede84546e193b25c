"""Installs what a fresh machine lacks. It needs only Python, and says what it does."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".tools"

Results = dict[str, subprocess.CompletedProcess[bytes]]

_HAS_BROWSER = """
import sys
from playwright.sync_api import Error, sync_playwright
from annotate_mcp.browser.discovery import candidates
from annotate_mcp.settings import Settings

with sync_playwright() as playwright:
    for each in [*candidates(Settings()), "chromium"]:
        how = {"channel" if isinstance(each, str) else "executable_path": each}
        try:
            playwright.chromium.launch(**how, args=["--host-resolver-rules=MAP * ~NOTFOUND"]).close()
            sys.exit(0)
        except Error:
            pass
sys.exit(1)
"""


def say(message: str) -> None:
    print(f"==> {message}", file=sys.stderr, flush=True)


def succeeds(*command: str, quietly: bool = False) -> bool:
    return subprocess.run(command, cwd=ROOT, capture_output=quietly).returncode == 0


def run(*command: str) -> None:
    if code := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(code)


def side_by_side(commands: dict[str, tuple[str, ...]]) -> Results:
    """All are run, even if one fails."""
    with ThreadPoolExecutor(len(commands)) as pool:
        start = partial(subprocess.run, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return dict(zip(commands, pool.map(start, commands.values()), strict=True))


def report(results: Results) -> None:
    """Shows each one's output whole, under its title, and exits if any failed."""
    for title, done in results.items():
        say(title)
        sys.stderr.buffer.write(done.stdout)
    if failed := [title for title, done in results.items() if done.returncode]:
        sys.exit(f"Failed: {', '.join(failed)}")


def uv() -> str:
    """The path of uv."""
    private = TOOLS / ("Scripts" if os.name == "nt" else "bin")
    if found := shutil.which("uv") or shutil.which("uv", path=str(private)):
        return found
    say(f"Installing uv into {TOOLS}")
    if not succeeds(sys.executable, "-m", "venv", "--clear", str(TOOLS), quietly=True):
        system_packages("python3-venv")
        run(sys.executable, "-m", "venv", "--clear", str(TOOLS))
    run(str(private / "python"), "-m", "pip", "install", "--quiet", "uv")
    say(f"To run uv yourself, and for .mcp.json, add {private} to PATH")
    return uv()


def browser(*in_project: str) -> None:
    """`in_project` is the start of a command that runs in the project's environment."""
    if succeeds(*in_project, "python", "-c", _HAS_BROWSER, quietly=True):
        return
    say("No browser was found. Downloading Playwright's Chromium")
    libraries = ["--with-deps"] if _can_use_apt() else []
    if not succeeds(*in_project, "playwright", "install", "--no-shell", *libraries, "chromium"):
        say("The download failed")
        system_packages("chromium", "fonts-liberation")


def test_display() -> None:
    if sys.platform != "linux":
        return
    missing = [
        package
        for package, command in (("xvfb", "Xvfb"), ("xdotool", "xdotool"))
        if not shutil.which(command)
    ]
    if not any(Path("/usr/share/fonts").rglob("LiberationSans-Regular.ttf")):
        missing.append("fonts-liberation")
    if missing:
        system_packages(*missing)


def system_packages(*names: str) -> None:
    if not _can_use_apt():
        sys.exit(f"Install these with your system's package manager, then run this again: {' '.join(names)}")
    say(f"Installing with apt: {' '.join(names)}")
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    run("apt-get", "update", "-qq")
    run("apt-get", "install", "-qq", "--yes", "--no-install-recommends", *names)


def _can_use_apt() -> bool:
    return shutil.which("apt-get") is not None and os.geteuid() == 0
