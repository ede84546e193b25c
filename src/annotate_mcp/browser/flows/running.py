"""Runs a flow's steps in order, with their conditions, retries and fallbacks."""

from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import anyio

from annotate_mcp.browser.driving.browser import AgentBrowser
from annotate_mcp.browser.driving.screenshots import Screenshot
from annotate_mcp.browser.flows.parsing import parse
from annotate_mcp.browser.flows.report import Report, StepReport
from annotate_mcp.browser.flows.step import Step
from annotate_mcp.errors import AnnotateError
from annotate_mcp.studio import Studio


async def run_flow(
    flow: bytes, browser: AgentBrowser, studio: Studio, pictures: Path | None = None
) -> Report:
    """Stops at the first step that fails. Pictures go to that folder, or else to a temporary one."""
    steps = parse(flow)
    run = _Run(browser)
    reports: list[StepReport] = []
    async with browser.flow_turn():
        for number, step in enumerate(steps, 1):
            report = await run.report_on(step)
            if isinstance(report.outcome, Screenshot):
                pictures = pictures or Path(mkdtemp(prefix="annotate-flow-"))
                studio.last = png = await studio.run(report.outcome.png)
                await studio.save(path := pictures / f"step-{number}.png", png)
                report = replace(report, picture=path)
            reports.append(report)
            if report.status == "failed":
                break
    return Report(reports, len(steps), run.variables)


class _Run:
    def __init__(self, browser: AgentBrowser) -> None:
        self.variables: dict[str, Any] = {}
        self._browser = browser

    async def report_on(self, step: Step) -> StepReport:
        if step.if_var and not self._holds(step.if_var, step.equals):
            return StepReport(step.action, "skipped", f"Its condition on {step.if_var} does not hold.")
        report = await self._attempts_at(step)
        if report.status == "failed" and step.on_error == "skip":
            report = replace(report, status="skipped")
        elif report.status == "failed" and step.fallback_action and step.on_error != "fail":
            instead = await self.report_on(step.fallback_action)
            report = replace(instead, action=step.action, fell_back=(instead.action, str(report.outcome)))
        if step.store_as:
            self.variables[step.store_as] = report.value
        if report.status == "ok":
            await anyio.sleep(step.post_wait_ms / 1000)
        return report

    async def _attempts_at(self, step: Step) -> StepReport:
        attempt = 1
        while True:
            try:
                return StepReport(step.action, "ok", await step.run(self._browser), attempt)
            except AnnotateError as error:
                if attempt == step.retry.max_attempts:
                    return StepReport(step.action, "failed", str(error), attempt)
            attempt += 1
            await anyio.sleep(step.retry.backoff_ms / 1000)

    def _holds(self, path: str, equals: object) -> bool:
        """`cart.rows.0` reaches into what was stored as `cart`."""
        name, *keys = [path] if path in self.variables else path.split(".")
        value = self.variables.get(name)
        for key in keys:
            parts = (
                {str(index): each for index, each in enumerate(value)} if isinstance(value, list) else value
            )
            value = parts.get(key) if isinstance(parts, dict) else None
        if equals is None:
            return bool(value)
        if isinstance(value, dict) and isinstance(equals, str):
            value = value.get("text")
        return bool(value == equals)
