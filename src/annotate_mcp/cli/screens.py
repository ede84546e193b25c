"""Screen specs in CI."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import anyio
import typer

from annotate_mcp.review.wording import count_of
from annotate_mcp.settings import Settings
lazy from annotate_mcp.browser import screens
lazy from annotate_mcp.screens import files, report
lazy from annotate_mcp.session import open_session

app = typer.Typer(help="Hold screen specs against the running app.", rich_markup_mode=None)

Url = Annotated[str, typer.Option("--url", "-u", help="The app, such as localhost:3000.")]
Root = Annotated[Path, typer.Option("--root", "-r", help="A spec, or a folder of them.")]


@app.command()
def lint(
    context: typer.Context,
    url: Url,
    root: Root = Path("docs"),
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON, with the edits.")] = False,
    ci: Annotated[bool, typer.Option("--ci", help="Warnings fail too.")] = False,
    fix: Annotated[bool, typer.Option("--fix", help="Make the edits of warnings and info.")] = False,
) -> None:
    """Report how the app differs from its specs. Exits with 1 on an error."""
    proposals = anyio.run(partial(_lint, context.obj, root, url, fix=fix))
    left = report.summary(proposals)
    if as_json:
        typer.echo(json.dumps(report.as_data(proposals)))
    else:
        for each in proposals:
            state = "fixed" if each.is_fixed else each.finding.severity
            typer.echo(
                f"{state} {each.file} [{each.finding.screen.id}] {each.finding.kind}: {each.finding.message}"
            )
        typer.echo(", ".join(count_of(count, name.removesuffix("s")) for name, count in left.items()) + ".")
    if left["errors"] or (ci and left["warnings"]):
        raise typer.Exit(1)


@app.command()
def sync(context: typer.Context, url: Url, root: Root = Path("docs")) -> None:
    """Bring each spec's stored snapshot and attributes up to date."""
    anyio.run(_sync, context.obj, root, url)


async def _lint(settings: Settings, root: Path, url: str, *, fix: bool) -> list[report.Proposal]:
    specs = files.specs_in(settings.project / root, settings.project)
    async with open_session(settings, is_shell=True) as session:
        return await screens.lint(session.browser, specs, url, fix=fix)


async def _sync(settings: Settings, root: Path, url: str) -> None:
    specs = files.specs_in(settings.project / root, settings.project)
    async with open_session(settings, is_shell=True) as session:
        async for file, is_updated in screens.sync(session.browser, specs, url):
            typer.echo(f"{'Updated' if is_updated else 'Current'}: {file.name}")
