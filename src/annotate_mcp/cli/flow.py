"""Runs a flow file, as in CI."""

import json
from pathlib import Path

import typer

from annotate_mcp.browser.flows.running import run_flow
from annotate_mcp.session import open_session
from annotate_mcp.settings import Settings


async def run_flow_file(settings: Settings, flow: bytes, pictures: Path | None, *, as_json: bool) -> bool:
    """Returns whether it passed."""
    async with open_session(settings, is_shell=True) as session:
        report = await run_flow(flow, session.browser, session.studio, pictures)
    typer.echo(json.dumps(report.as_data()) if as_json else report.text())
    return not report.failed_step
