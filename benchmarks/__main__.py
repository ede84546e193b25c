"""Runs the benchmarks that are named, or all that time something, and prints their tables as Markdown."""

import compileall
import os
import platform
import subprocess
import sys
from pathlib import Path

import psutil

from benchmarks.rig import browser_path

ROOT = Path(__file__).parents[1]
BESIDE_PEERS = ["starting", "handoff", "page_tools", "imaging"]
ALONE = ["loop", "gestures", "frames", "injection", "large_page", "scale", "soak", "figures", "other_tools"]
ACCURACY = ["anchoring", "sources"]


def main(names):
    # An installed package has its bytecode, and so do the peers.
    compileall.compile_dir(ROOT / "src", quiet=1)
    browser = subprocess.run([browser_path(), "--version"], capture_output=True, text=True).stdout.strip()
    memory = f"{psutil.virtual_memory().total / 2**30:.0f} GB"
    print(f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, {memory}; {browser}")
    failed = []
    for name in names or [*BESIDE_PEERS, *ALONE, *ACCURACY]:
        print(f"\n## {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=ROOT).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


main(sys.argv[1:])
