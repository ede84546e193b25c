"""A process that saves and sends until it is killed. Importing this readies the models, so a fork starts at once."""

import tempfile
from pathlib import Path

from tests.harness import stores

with tempfile.TemporaryDirectory() as _folder:
    for _note in ("Makes a store", "Reads one"):
        stores.send(Path(_folder), _note)


def write_until_killed(folder, confirmations):
    editor = stores.editor_of(folder)
    while True:
        mark_id = stores.pin(editor, "Kept")
        confirmations.send((mark_id, "draft"))
        editor.send([mark_id], "")
        confirmations.send((mark_id, "sent"))
