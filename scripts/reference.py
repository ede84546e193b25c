"""Writes the tables of `docs/reference.md` from the running server and the command line.

With --check, says whether they are current.
"""

import asyncio
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

import typer
from mcp import Client, StdioServerParameters
from mcp.types import Tool
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from annotate_mcp.cli import app
from annotate_mcp.settings import Settings, ToolSet

TARGET = Path(__file__).parents[1] / "docs" / "reference.md"
PROGRAM = "annotate-mcp"
GENERATED = re.compile(r"(<!-- (\w+): written by scripts/reference\.py -->\n).*?(<!-- end -->)", re.DOTALL)

type Command = TyperCommand | TyperGroup
type Parameter = TyperArgument | TyperOption


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [[*headings], ["---" for _ in headings], *rows]
    return "".join(f"| {' | '.join(cell.replace('|', r'\|') for cell in line)} |\n" for line in lines)


def one_of(values: Iterable[object]) -> str:
    return ", ".join(f"`{value}`" for value in values)


def entry(name: str, default: object, *facts: str | None) -> str:
    """Such as: `threshold` = `0.1`: number. Lower sees fainter changes"""
    start = name if default in (None, "") or default is False else f"{name} = `{default}`"
    said = ". ".join(fact.removesuffix(".") for fact in facts if fact)
    return f"{start}: {said}" if said else start


def kind_of(schema: dict[str, Any]) -> str:
    match schema:
        case {"enum": values}:
            return one_of(values)
        case {"minimum": least, "maximum": most}:
            return f"{least:,} to {most:,}"
        case {"items": {"type": "array"}}:
            return "list of lists"
        case {"items": {"type": kind}}:
            return f"list of {kind}s"
        case _:
            return str(schema["type"])


def tool_row(tool: Tool) -> list[str]:
    required = tool.input_schema.get("required", [])
    parameters = (
        entry(
            f"**`{name}`**" if name in required else f"`{name}`",
            schema.get("default"),
            kind_of(schema),
            schema.get("description"),
        )
        for name, schema in tool.input_schema["properties"].items()
    )
    return [f"`{tool.name}`", tool.description or "", "<br>".join(parameters)]


async def tool_set(name: str) -> str:
    """From a server that offers this set alone, and that no setting of the caller's reaches."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("ANNOTATE_")}
    with tempfile.TemporaryDirectory() as project:
        arguments = ["-m", "annotate_mcp", "--project", project, "--tools", name]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=environment)
        async with Client(server) as client:
            listed = await client.list_tools()
    return f"### `{name}`\n\n{table(['Tool', 'Does', 'Parameters'], map(tool_row, listed.tools))}"


async def tools() -> str:
    return "\n".join(await asyncio.gather(*map(tool_set, get_args(ToolSet))))


def parameters_of(command: Command) -> list[Parameter]:
    return [each for each in command.params if isinstance(each, TyperArgument | TyperOption)]


def usage_of(parameter: Parameter) -> str:
    value = parameter.metavar or str(parameter.name).upper()
    if isinstance(parameter, TyperArgument):
        return value if parameter.required else f"[{value}]"
    flags = ", ".join(parameter.opts)
    return flags if parameter.is_flag else f"{flags} {value}"


def command_rows(name: str, command: Command) -> Iterator[list[str]]:
    own = [
        each for each in parameters_of(command) if name != PROGRAM or each.name not in Settings.model_fields
    ]
    if not isinstance(command, TyperGroup) or command.invoke_without_command:
        arguments = (usage_of(each) for each in own if isinstance(each, TyperArgument))
        explained = (
            entry(
                f"**`{usage_of(each)}`**" if each.required else f"`{usage_of(each)}`", each.default, each.help
            )
            for each in own
            if each.help
        )
        does = " ".join((command.help or "").split())
        yield [f"`{' '.join([name, *arguments])}`", does, "<br>".join(explained)]
    if isinstance(command, TyperGroup):
        for word, inner in command.commands.items():
            assert isinstance(inner, TyperCommand | TyperGroup)
            yield from command_rows(f"{name} {word}", inner)


def setting_rows(program: Command) -> Iterator[list[str]]:
    options = {each.name: each for each in parameters_of(program)}
    for name, field in Settings.model_fields.items():
        # A default that is empty or computed depends on the machine, so the page gives it in words.
        is_fixed = field.default_factory is None and field.default not in (None, "", [])
        default = int(field.default) if isinstance(field.default, bool) else field.default
        flag, meaning = options[name].opts[0], options[name].help or ""
        yield [f"`ANNOTATE_{name.upper()}`", f"`{flag}`", f"`{default}`" if is_fixed else "", meaning]


def filled(page: str) -> str:
    program = typer.main.get_command(app)
    assert isinstance(program, TyperGroup)
    parts = {
        "tools": asyncio.run(tools()),
        "commands": table(["Command", "Does", "Takes"], command_rows(PROGRAM, program)),
        "settings": table(["Variable", "Flag", "Default", "Meaning"], setting_rows(program)),
    }
    page = GENERATED.sub(lambda found: f"{found[1]}\n{parts.pop(found[2])}\n{found[3]}", page)
    if parts:
        sys.exit(f"docs/reference.md has lost the comments around its {' and '.join(parts)}.")
    return page


if __name__ == "__main__":
    kept = TARGET.read_text(encoding="utf-8")
    if "--check" not in sys.argv:
        TARGET.write_text(filled(kept), encoding="utf-8", newline="\n")
    elif filled(kept) != kept:
        sys.exit("docs/reference.md is out of date. Run: uv run scripts/reference.py")
