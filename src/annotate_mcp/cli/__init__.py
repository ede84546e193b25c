"""The command line. Each command imports what it needs when it runs, so that the others start quickly."""

import sys
from pathlib import Path
from typing import Annotated, Any

import anyio
import typer
from pydantic import ValidationError

from annotate_mcp.errors import AnnotateError, first_problem
from annotate_mcp.settings import Settings

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def serve(
    context: typer.Context,
    dir: Annotated[Path | None, typer.Option(help="Where marks are kept.")] = None,  # noqa: A002
    profile: Annotated[Path | None, typer.Option(help="The browser profile, which holds logins.")] = None,
    channel: Annotated[str | None, typer.Option(help="The Playwright channel to try first.")] = None,
    browser: Annotated[Path | None, typer.Option(help="A browser executable. Beats the channel.")] = None,
    browser_args: Annotated[str | None, typer.Option(help="More arguments for the browser.")] = None,
    headless: Annotated[bool | None, typer.Option(help="Hide the review window, for tests.")] = None,
    allowed_hosts: Annotated[
        str | None, typer.Option(help="Hosts the agent may see, besides loopback.")
    ] = None,
) -> None:
    """Mark what is wrong on any live page and hand it to your coding agent.

    With no command, this is the MCP server, on stdio. Each option beats the ANNOTATE_ variable of its name.
    """
    flags: dict[str, Any] = {name: value for name, value in context.params.items() if value is not None}
    try:
        context.obj = Settings(**flags)
    except ValidationError as error:
        raise typer.BadParameter(
            first_problem(error), param_hint="an option or ANNOTATE_ variable"
        ) from error
    if context.invoked_subcommand is None:
        from annotate_mcp import server

        anyio.run(server.serve, context.obj)


@app.command()
def demo(
    context: typer.Context,
    scripted: Annotated[bool, typer.Option("--scripted", help="Play the reviewer too.")] = False,
    picture: Annotated[Path | None, typer.Option(help="Save a picture of the scripted review here.")] = None,
) -> None:
    """Review the bundled sample app, and print each batch as an agent would get it."""
    from annotate_mcp.cli.demo import run_demo

    anyio.run(run_demo, context.obj, scripted or picture is not None, picture)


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
