"""`annotate-mcp init`: tells a client of the server, in the project's own configuration."""

import shutil
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from annotate_mcp.cli.config_file import ConfigFile, as_lines
from annotate_mcp.clients import CLIENTS, CONFIGURED_SECONDS, Client
from annotate_mcp.errors import AnnotateError

COMMAND = "annotate-mcp"
_NAME = "annotate"


def client_called(name: str) -> Client | None:
    """By its key, its title or the start of that: `claude`, `VS Code`, `gemini-cli`."""

    def plain(words: str) -> str:
        return "".join(filter(str.isalnum, words)).lower()

    return next(
        (
            client
            for key, client in CLIENTS.items()
            if plain(name) in (plain(key), plain(client.title), key.partition("-")[0])
        ),
        None,
    )


def config_path(client: Client, project: Path) -> Path:
    paths = [project / name for name in client.files]
    return next((path for path in paths if path.exists()), paths[0])


def add_server(client: Client, project: Path) -> str:
    path, addition = config_path(client, project), lacking(client, {})
    try:
        file = ConfigFile(path)
        if not (addition := lacking(client, file.data)):
            return f"{path} has the server already."
        file.add(addition)
    except AnnotateError as error:
        raise AnnotateError(
            f"{error} It is untouched. Add this to it:\n\n{as_lines(path, addition)}"
        ) from error
    return f"{path} now has the server for {client.title}. {client.next_step}"


def entry_in(client: Client, data: Mapping[str, Any]) -> tuple[list[str], dict[str, Any]]:
    """The keys that lead to our server, under whatever name, and what is there."""
    keys, servers = [client.servers_key], _table(data, client.servers_key)
    # OpenCode 2 has one level more, and still reads the form of OpenCode 1.
    if "servers" in servers and "type" not in _table(servers, "servers"):
        keys, servers = [*keys, "servers"], _table(servers, "servers")
    ours = (name for name, entry in servers.items() if isinstance(entry, dict) and _starts_us(entry))
    spare = _NAME if _is_free(_table(servers, _NAME)) else COMMAND
    name = next(ours, spare)
    return [*keys, name], _table(servers, name)


def lacking(client: Client, data: Mapping[str, Any]) -> dict[str, Any]:
    """What a configuration needs added. What the person has set stays, but for too short a time-out."""
    keys, entry = entry_in(client, data)
    wanted: dict[str, Any] = {}
    if not any(key in entry for key in ("url", "httpUrl")):
        wanted = {key: value for key, value in client.entry.items() if key not in entry}
        for key, needed in client.entry.items():
            has = entry.get(key)
            if isinstance(needed, list) and isinstance(has, list) and any(each not in has for each in needed):
                wanted[key] = has + [each for each in needed if each not in has]
        if "command" not in entry:
            program, *arguments = command = _command()
            wanted |= (
                {"command": command} if client.command_is_list else {"command": program, "args": arguments}
            )
        given = _table(entry, client.environment_key)
        if variables := {name: value for name, value in client.environment.items() if name not in given}:
            wanted[client.environment_key] = variables
    if client.timeout:
        key, units = client.timeout
        if not isinstance(entry.get(key), int | float) or entry[key] < CONFIGURED_SECONDS * units:
            wanted[key] = CONFIGURED_SECONDS * units
    for key in reversed(keys if wanted else []):
        wanted = {key: wanted}
    return wanted


def _starts_us(entry: Mapping[str, Any]) -> bool:
    """A path names us only as a program: as another server's argument, it may be any folder."""
    parts = [entry.get("command"), entry.get("args")]
    program, *arguments = (
        str(word) for part in parts for word in (part if isinstance(part, list) else [part])
    )
    return Path(program).stem == COMMAND or any(word in (COMMAND, "annotate_mcp") for word in arguments)


def _is_free(entry: Mapping[str, Any]) -> bool:
    """One with an address may be ours over HTTP. One with another command is another server."""
    return "command" not in entry


def _table(parent: Mapping[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(table := parent.get(key) or {}, dict):
        raise AnnotateError(f"The configuration's {key!r} is not a table of names and values.")
    return table


def _command() -> list[str]:
    """The bare name, which suits a shared file, unless only this environment has it on its PATH."""
    scripts, found = sysconfig.get_path("scripts"), shutil.which(COMMAND)
    if found and not Path(found).parent.samefile(scripts):
        return [COMMAND]
    own = shutil.which(COMMAND, path=scripts)
    return [own] if own else [sys.executable, "-P", "-m", "annotate_mcp"]
