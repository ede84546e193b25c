"""Marks for tests that need no browser, or more marks than a hand makes."""

import json
from pathlib import Path

from annotate_mcp.changes import Changes
from annotate_mcp.review import Editor, Store
from annotate_mcp.review.models import Edit, Placement, Words

FORMAT_1 = Path(__file__).parents[1] / "stores" / "format-1.json"
PIN = json.loads(FORMAT_1.read_bytes())["marks"][0]


def editor_of(folder):
    return Editor(Store(folder, Changes()))


def pin(editor, note):
    edit = Edit(marks=[], words=Words(note=note), was=Words())
    return editor.write(edit, [(Placement.model_validate(PIN), PIN["url"])])[0].id


def send(folder, *notes, about=""):
    """Do what a reviewer's window in another process does, and return the batch's number."""
    editor = editor_of(folder)
    return editor.send([pin(editor, note) for note in notes], about).id


def reword_and_send(folder, mark_id, was, now):
    editor = editor_of(folder)
    editor.write(Edit(marks=[mark_id], words=Words(note=now), was=Words(note=was)))
    editor.send([mark_id], "")


def write_until_killed(folder, confirmations):
    editor = editor_of(folder)
    while True:
        mark_id = pin(editor, "Kept")
        confirmations.send((mark_id, "draft"))
        editor.send([mark_id], "")
        confirmations.send((mark_id, "sent"))


def fill(folder, count, **fields):
    folder.mkdir(exist_ok=True)
    marks = [PIN | {"id": number, "note": f"Note {number}"} | fields for number in range(1, count + 1)]
    (folder / "store.json").write_text(json.dumps({"version": 1, "marks": marks, "batches": []}))
