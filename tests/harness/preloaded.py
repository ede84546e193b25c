"""What the parent of all forks loads."""

import gc
import tempfile
from importlib import import_module
from pathlib import Path

from annotate_mcp import sdk
from tests.harness import stores

sdk.load_sparingly()
for _name in (
    "cli",
    "server",
    "browser.obtaining",
    "browser.running",
    "review.templating",
    "imaging.encoding",
):
    import_module(f"annotate_mcp.{_name}")
# Validators are built at first use.
with tempfile.TemporaryDirectory() as _folder:
    for _note in ("Makes a store", "Reads one"):
        stores.send(Path(_folder), _note)
gc.freeze()
