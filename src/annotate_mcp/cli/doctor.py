"""`annotate-mcp doctor`: tries what a review needs, and changes nothing."""

import difflib
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import typer

from annotate_mcp.browser.launch import NoDisplayError
from annotate_mcp.browser.obtaining import review_browser
from annotate_mcp.changes import Changes
from annotate_mcp.cli.config_file import ConfigFile
from annotate_mcp.cli.setup import config_path, entry_in, lacking
from annotate_mcp.clients import CLIENTS
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import Store
from annotate_mcp.settings import Settings


@dataclass(frozen=True)
class _Finding:
    verdict: Literal["ok", "note", "FIX"]
    subject: str
    text: str


async def examine(settings: Settings) -> bool:
    """Returns whether all is well."""
    findings = [*await _window(settings), _folder(settings), *_configuration(settings.project), *_variables()]
    for finding in findings:
        typer.echo(f"{finding.verdict:5}{finding.subject:15}{finding.text}")
    return all(finding.verdict != "FIX" for finding in findings)


async def _window(settings: Settings) -> list[_Finding]:
    """Starts the browser for a moment, on a profile that nobody is using."""
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
            trial = settings.model_copy(update={"profile": Path(profile)})
            async with review_browser(trial, None) as context:
                assert context.browser is not None
                version = context.browser.version
    except NoDisplayError as error:
        [browser, *_] = await _window(settings.model_copy(update={"headless": True}))
        return [browser, _Finding("FIX", "Display", str(error))]
    except AnnotateError as error:
        return [
            _Finding("FIX", "Browser", str(error)),
            _Finding("note", "Display", "Not tried without a browser."),
        ]
    if settings.cdp_url:
        return [_Finding("ok", "Browser", f"Version {version} answers. It needs no display here.")]
    display = (
        _Finding("note", "Display", "ANNOTATE_HEADLESS hides the window. Unset it to review.")
        if settings.headless
        else _Finding("ok", "Display", "A window opens.")
    )
    return [_Finding("ok", "Browser", f"Version {version} starts."), display]


def _folder(settings: Settings) -> _Finding:
    try:
        Store(settings.marks_folder, Changes()).examine()
    except AnnotateError as error:
        return _Finding("FIX", "Folder", str(error))
    return _Finding("ok", "Folder", f"Marks go to {settings.marks_folder}")


def _configuration(project: Path) -> list[_Finding]:
    findings = [finding for key in CLIENTS if (finding := _client(key, project))]
    advice = (
        f"No client has the server in this project. Run annotate-mcp init with one of {', '.join(CLIENTS)}."
    )
    return findings or [_Finding("note", "Configuration", advice)]


def _client(key: str, project: Path) -> _Finding | None:
    client = CLIENTS[key]
    path = config_path(client, project)
    try:
        data = ConfigFile(path).data
        if not (entry := entry_in(client, data)[1]):
            return None
        if lacking(client, data):
            raise AnnotateError(f"{path} lacks a time-out or a setting. Run annotate-mcp init {key}.")
    except AnnotateError as error:
        return _Finding("FIX", "Configuration", str(error))
    command = entry.get("command")
    program = str(command[0] if isinstance(command, list) and command else command)
    if command and "${" not in program and not (shutil.which(program) or shutil.which(project / program)):
        fix = f"{path} starts {program}, which is not there. Remove that, and run annotate-mcp init {key}."
        return _Finding("FIX", "Configuration", fix)
    return _Finding("ok", "Configuration", f"{client.title} has the server, in {path}")


def _variables() -> Iterator[_Finding]:
    known = [f"ANNOTATE_{name.upper()}" for name in Settings.model_fields]
    for name in os.environ:
        if name.startswith("ANNOTATE_") and name not in known:
            [nearest] = difflib.get_close_matches(name, known, n=1, cutoff=0)
            yield _Finding("note", "Settings", f"{name} means nothing. Did you mean {nearest}?")
