"""Makes `.annotations.example` and the README's picture from the scripted demo."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EXAMPLE = ROOT / ".annotations.example"

with tempfile.TemporaryDirectory() as project:
    command = [sys.executable, "-m", "annotate_mcp", "--dir", ".annotations", "--headless"]
    subprocess.run(
        [*command, "demo", "--picture", ROOT / "docs" / "review.png"],
        env=os.environ | {"CLAUDE_PROJECT_DIR": project},
        check=True,
    )
    shutil.rmtree(EXAMPLE, ignore_errors=True)
    shutil.copytree(Path(project, ".annotations"), EXAMPLE, ignore=shutil.ignore_patterns(".*"))
