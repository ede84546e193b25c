"""Bundles the overlay at build time. A wheel or an sdist carries the bundle, and needs no Node.js."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class OverlayBuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        overlay = Path(self.root, "overlay")
        if not overlay.is_dir():
            return
        if not (npm := shutil.which("npm")):
            raise SystemExit("Building Annotate from a clone needs Node.js 26. Install it, and try again.")
        wanted, installed = overlay / "package-lock.json", overlay / "node_modules" / ".package-lock.json"
        if not installed.exists() or installed.stat().st_mtime < wanted.stat().st_mtime:
            subprocess.run([npm, "ci", "--omit=dev"], cwd=overlay, check=True)
        subprocess.run([npm, "run", "build"], cwd=overlay, check=True)
