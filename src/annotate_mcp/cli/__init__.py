"""The command line. What one command alone needs is imported when it runs, so the others start quickly."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import anyio
import typer
from pydantic import ValidationError

from annotate_mcp.cli import screens, shell
from annotate_mcp.clients import CLIENTS, HOUR, LONGEST_PARK_SECONDS
from annotate_mcp.errors import AnnotateError, first_problem
from annotate_mcp.review import StatusFilter
from annotate_mcp.settings import Settings
lazy from annotate_mcp import sdk, server
lazy from annotate_mcp.cli.demo import run_demo
lazy from annotate_mcp.cli.doctor import examine
lazy from annotate_mcp.cli.flow import run_flow_file
lazy from annotate_mcp.cli.setup import add_server, client_called

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(screens.app, name="screens")

AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON.")]
Status = Annotated[StatusFilter, typer.Option(help="Only marks with this status.")]
PagePath = Annotated[str | None, typer.Option(help="Only marks on this page, such as /cart.")]


@app.callback(invoke_without_command=True)
def serve(
    context: typer.Context,
    http: Annotated[
        int | None, typer.Option(metavar="PORT", min=0, max=65535, help="Serve HTTP on loopback, not stdio.")
    ] = None,
    project: Annotated[Path | None, typer.Option(help="The project's folder, if not this one.")] = None,
    dir: Annotated[Path | None, typer.Option(help="Where marks are kept.")] = None,  # noqa: A002
    profile: Annotated[Path | None, typer.Option(help="The browser profile, which holds logins.")] = None,
    channel: Annotated[str | None, typer.Option(help="The Playwright channel to try first.")] = None,
    browser: Annotated[Path | None, typer.Option(help="A browser executable. Beats the channel.")] = None,
    browser_args: Annotated[str | None, typer.Option(help="More arguments for the browser.")] = None,
    cdp_url: Annotated[str | None, typer.Option(help="Attach to the browser at this address.")] = None,
    client_timeout: Annotated[
        float | None, typer.Option(help="Seconds that the client gives a call.")
    ] = None,
    http_token: Annotated[str | None, typer.Option(help="The bearer token for --http.")] = None,
    headless: Annotated[bool | None, typer.Option(help="Hide the review window, for tests.")] = None,
    allowed_hosts: Annotated[
        str | None, typer.Option(help="Hosts the agent may read and drive, besides loopback.")
    ] = None,
    allowed_paths: Annotated[
        str | None, typer.Option(help="Folders that tools may use, besides the project.")
    ] = None,
    tools: Annotated[str | None, typer.Option(help="The tool sets to offer, such as review,image.")] = None,
    max_width: Annotated[int | None, typer.Option(help="The width of previews.")] = None,
    max_height: Annotated[int | None, typer.Option(help="The height of previews.")] = None,
    editor: Annotated[str | None, typer.Option(help="The command that opens a source line.")] = None,
) -> None:
    """Mark what is wrong on any live page and hand it to your coding agent.

    With no command, this is the MCP server, on stdio. Each option beats the ANNOTATE_ variable of its name.
    """
    flags: dict[str, Any] = {name: value for name, value in context.params.items() if value is not None}
    flags.pop("http", None)
    try:
        context.obj = Settings(**flags)
    except ValidationError as error:
        raise typer.BadParameter(
            first_problem(error), param_hint="an option or ANNOTATE_ variable"
        ) from error
    if context.invoked_subcommand is None:
        sdk.load_sparingly()
        anyio.run(server.serve, context.obj, http)


@app.command()
def demo(
    context: typer.Context,
    scripted: Annotated[bool, typer.Option("--scripted", help="Play the reviewer too.")] = False,
    picture: Annotated[Path | None, typer.Option(help="Save a picture of the scripted review here.")] = None,
) -> None:
    """Review the bundled sample app, and print each batch as an agent would get it."""
    anyio.run(run_demo, context.obj, scripted or picture is not None, picture)


@app.command("open")
def open_(
    context: typer.Context,
    url: Annotated[str | None, typer.Argument(help="An address, or an SVG, picture or HTML file.")] = None,
) -> None:
    """Review with no agent attached. Each batch is printed, and kept for whoever waits next."""
    anyio.run(shell.open_window, context.obj, url)


@app.command()
def wait(
    context: typer.Context,
    timeout: Annotated[
        float, typer.Option(min=0, max=LONGEST_PARK_SECONDS, metavar="SECONDS", help="How long to wait.")
    ] = HOUR,
    ack: Annotated[int | None, typer.Option(help="The number of the batch you last received.")] = None,
    peek: Annotated[bool, typer.Option("--peek", help="Only say that a batch is queued.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print the next batch that the reviewer sends. Exits with 3 if none comes."""
    if not anyio.run(partial(shell.wait, context.obj, timeout, ack, peek=peek, as_json=as_json)):
        raise typer.Exit(3)


@app.command("list")
def list_(
    context: typer.Context, status: Status = "all", path: PagePath = None, as_json: AsJson = False
) -> None:
    """List marks with their notes and elements."""
    anyio.run(partial(shell.list_marks, context.obj, status, path, as_json=as_json))


@app.command()
def reply(
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(metavar="[ID] TEXT", help="Such as 3 'Which blue?'")],
    target: Annotated[str | None, typer.Option(help="Leave a pin on what this selector matches.")] = None,
) -> None:
    """Say something to the reviewer: on that mark, on a pin of your own, or else as the status line."""
    number = words[0].removeprefix("#")
    mark_id = int(number) if number.isdecimal() else None
    text = " ".join(words if mark_id is None else words[1:])
    anyio.run(shell.reply, context.obj, _as_text(text), mark_id, target and _as_text(target))


@app.command()
def resolve(
    context: typer.Context,
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="Such as 3 4 7, or 3,4,7.")],
    note: Annotated[str, typer.Option(help="The reviewer sees it on each mark.")] = "",
    dismiss: Annotated[bool, typer.Option("--dismiss", help="You made no change.")] = False,
    as_json: AsJson = False,
) -> None:
    """Close marks that you have handled."""
    numbers = [word.removeprefix("#") for word in " ".join(ids).replace(",", " ").split()]
    if not numbers or not all(number.isdecimal() for number in numbers):
        raise typer.BadParameter("Give the marks' numbers, such as 3 4 7.", param_hint="ID")
    anyio.run(
        partial(
            shell.resolve, context.obj, [*map(int, numbers)], _as_text(note), dismiss=dismiss, as_json=as_json
        )
    )


@app.command()
def export(
    context: typer.Context,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A new file. Else report.html among the marks.")
    ] = None,
    status: Status = "all",
    path: PagePath = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
) -> None:
    """Write the marks, with their pictures, into one HTML file to send to a colleague."""
    anyio.run(partial(shell.export, context.obj, output, status, path, overwrite=overwrite))


@app.command()
def flow(
    context: typer.Context,
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="A JSON list of steps, or - for stdin.")],
    pictures: Annotated[
        Path | None, typer.Option(file_okay=False, help="Where pictures go. Else a temporary folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a flow in a headless browser, and report each step. Exits with 1 if one fails."""
    if not anyio.run(partial(run_flow_file, context.obj, file.read(), pictures, as_json=as_json)):
        raise typer.Exit(1)


@app.command()
def init(context: typer.Context, client: Annotated[str, typer.Argument(help=", ".join(CLIENTS))]) -> None:
    """Add the server to this project's configuration for a client."""
    if not (known := client_called(client)):
        raise typer.BadParameter(f"Give one of {', '.join(CLIENTS)}.", param_hint="CLIENT")
    typer.echo(add_server(known, context.obj.project))


@app.command()
def doctor(context: typer.Context) -> None:
    """Check the browser, the display, the folder and the configuration, and name each fix."""
    if not anyio.run(examine, context.obj):
        raise typer.Exit(1)


def _as_text(argument: str) -> str:
    """A shell passes bytes, which need not be text."""
    return os.fsencode(argument).decode(errors="replace")


def main() -> None:
    # A briefing holds any text, whatever the console's code page.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="annotate-mcp")
    except* AnnotateError as failures:
        failure: BaseException = failures
        while isinstance(failure, BaseExceptionGroup):
            failure = failure.exceptions[0]
        typer.echo(failure, err=True)
        raise SystemExit(1) from None
