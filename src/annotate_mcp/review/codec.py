"""Between `store.json`'s bytes and the state. A mark is one line, so only what has changed costs time."""

import json

from pydantic import ValidationError
from pydantic_core import from_json

from annotate_mcp import heap
from annotate_mcp.errors import first_problem
from annotate_mcp.review.models import FORMAT, Batch, Mark, State


class DamagedError(Exception):
    """It was ours, or cannot be anyone's."""


class ForeignError(Exception):
    """It is whole, and not for this release to change."""


class Codec:
    def __init__(self) -> None:
        self._lines: dict[int, tuple[Mark, bytes]] = {}

    def encode(self, state: State) -> bytes:
        self._remember(state.marks)
        rest = state.model_dump_json(exclude={"marks", "batches"}, exclude_none=True).removesuffix("}")
        marks = b",\n".join([line for _, line in self._lines.values()])
        batches = b",\n".join(map(_line, state.batches))
        return b'%b,\n"marks":[\n%b\n],\n"batches":[\n%b\n]}\n' % (rest.encode(), marks, batches)

    @heap.not_collecting()
    def decode(self, content: bytes) -> State:
        """A mark whose line is as it was comes back as the same object."""
        stand_ins = {line: b'"\\u0000%d"' % mark_id for mark_id, (_, line) in self._lines.items()}
        try:
            lines = content.decode(json.detect_encoding(content)).encode().split(b"\n")
            data = from_json(b"\n".join(_abridged(line, stand_ins) for line in lines))
        except ValueError as error:
            raise DamagedError(
                f"it is not valid JSON: {error}" if content.strip() else "it is empty"
            ) from error
        match data:
            case {"version": int(version), "marks": _} if version > FORMAT:
                raise ForeignError(f"it is in format {version}, of a newer release. Upgrade annotate-mcp")
            case {"version": 1, "marks": list(marks), "batches": list()}:
                known = {f"\0{mark_id}": mark for mark_id, (mark, _) in self._lines.items()}
                data["marks"] = [known.get(mark, mark) if isinstance(mark, str) else mark for mark in marks]
            case {"version": 1, "last_mark_id": _}:
                pass  # Ours, with a part missing.
            case _:
                raise ForeignError("it is another program's, or a newer release's. Move it away")
        try:
            state = State.model_validate(data)
        except ValidationError as error:
            raise DamagedError(first_problem(error)) from error
        self._remember(state.marks)
        return state

    def _remember(self, marks: list[Mark]) -> None:
        self._lines = {
            mark.id: known
            if (known := self._lines.get(mark.id)) and known[0] is mark
            else (mark, _line(mark))
            for mark in marks
        }


def _line(record: Mark | Batch) -> bytes:
    return record.model_dump_json(exclude_none=True).encode()


def _abridged(line: bytes, stand_ins: dict[bytes, bytes]) -> bytes:
    record = line.removesuffix(b",")
    return stand_ins[record] + line[len(record) :] if record in stand_ins else line
