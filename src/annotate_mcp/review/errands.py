"""Lets a process that does not have the window ask the one that does to leave a pin."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

import anyio
from pydantic import ValidationError

from annotate_mcp import files
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Value

_PATIENCE_SECONDS = 30
_LOOK_SECONDS = 0.02


class _Errand(Value):
    target: str
    text: str


class _Answer(Value):
    said: str
    failed: bool = False


class Errands:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / ".agents"

    async def ask(self, target: str, text: str) -> str:
        asked = self._folder / f"{secrets.token_hex(4)}.errand"
        answered = asked.with_suffix(".answer")
        try:
            files.replace(asked, _Errand(target=target, text=text).model_dump_json().encode(), durable=False)
            with anyio.fail_after(_PATIENCE_SECONDS):
                while not answered.exists():  # noqa: ASYNC110
                    await anyio.sleep(_LOOK_SECONDS)
            answer = _Answer.model_validate_json(files.once_free(answered.read_bytes))
        except OSError as error:
            raise AnnotateError(
                "The process that has the review window did not answer. Try again."
            ) from error
        finally:
            for path in (asked, answered):
                with suppress(OSError):
                    path.unlink()
        if answer.failed:
            raise AnnotateError(answer.said)
        return answer.said

    async def run(self, pin: Callable[[str, str], Awaitable[str]]) -> None:
        """Do those that are waiting."""
        for path in list(self._folder.glob("*.errand")):
            with suppress(OSError, ValidationError):
                content = path.read_bytes()
                path.unlink()
                errand = _Errand.model_validate_json(content)
                try:
                    answer = _Answer(said=await pin(errand.target, errand.text))
                except AnnotateError as error:
                    answer = _Answer(said=str(error), failed=True)
                files.replace(path.with_suffix(".answer"), answer.model_dump_json().encode(), durable=False)
