"""The tools with which the agent drives and reads pages."""

from functools import partial
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.tools import Tool
from mcp.types import CallToolResult
from pydantic import Field

from annotate_mcp import clients, imaging
from annotate_mcp.browser.driving import targets
from annotate_mcp.browser.driving.markings import MOST_MARKINGS, PageAnnotation, PageRedaction
from annotate_mcp.browser.driving.options import (
    USUAL_CONTEXT,
    USUAL_PADDING,
    USUAL_WAIT_MS,
    Button,
    ControlCount,
    Milliseconds,
    OptionKey,
    Padding,
    Scale,
    Side,
    Text,
    Window,
)
from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging.fields import plainly
from annotate_mcp.review.briefing import ANSWER_BYTES
from annotate_mcp.session import Session
from annotate_mcp.settings import Settings
from annotate_mcp.tools import results
from annotate_mcp.tools.pictures import ListOrOne
from annotate_mcp.tools.plain import JsonText, Output, tool
from annotate_mcp.tools.progress import Reporter
lazy from annotate_mcp.browser.driving import actions, checks, dismissing, readings
lazy from annotate_mcp.browser.driving.screenshots import screenshot
lazy from annotate_mcp.browser.flows.running import run_flow

ActionName = Literal[
    "click", "hover", "fill", "select", "check", "uncheck", "submit", "upload", "press", "scroll", "dismiss"
]
Kind = Literal["elements", "aria", "outline", "blockers", "element", "form", "table"]


def _objects(**properties: str) -> Any:
    """Names the fields that a model needs most. The rest are as image_annotate publishes them."""
    return plainly(
        "array",
        items={"type": "object", "properties": {name: {"type": kind} for name, kind in properties.items()}},
    )


Annotations = Annotated[
    list[PageAnnotation],
    Field(max_length=MOST_MARKINGS),
    ListOrOne,
    _objects(type="string", locator="string", content="string", color="string"),
]
Redactions = Annotated[
    list[PageRedaction],
    Field(max_length=MOST_MARKINGS),
    ListOrOne,
    _objects(locator="string", style="string"),
]


def page_tools(session: Session, settings: Settings) -> list[Tool]:
    browser, studio = session.browser, session.studio

    async def page_open(
        context: Context[None, Any],
        url: str,
        width: Side | None = None,
        height: Side | None = None,
        scale: Annotated[Scale | None, Field(description="Pixel ratio")] = None,
        wait_until: Literal["load", "domcontentloaded", "networkidle"] = "load",
    ) -> CallToolResult:
        """Open a page in your own headless browser, unseen by the reviewer. It starts at 1280×720."""
        progress = Reporter(context).say
        return results.text(
            await browser.open(
                url, width=width, height=height, scale=scale, wait_until=wait_until, progress=progress
            )
        )

    async def page_inspect(
        kind: Kind = "elements",
        target: str | None = None,
        window: Window = "agent",
        attributes: Annotated[list[str] | None, Field(description="For element")] = None,
        boxes: Annotated[bool, Field(description="For aria")] = False,
        offset: Annotated[int, Field(ge=0), plainly("integer")] = 0,
    ) -> CallToolResult:
        """Read your page, or the review window's. elements lists controls with ids; blockers, what covers the
        page; form, its values. Any target or locator is such an id (e3), an aria ref (f1e3) or
        a Playwright selector (#save, text=Save, role=button[name="Save"]), in any frame."""
        scope = targets.optional(target)
        async with browser.page(window) as page:
            match kind:
                case "elements":
                    reading = readings.elements(page, scope)
                case "aria":
                    reading = readings.aria_snapshot(page, scope, boxes=boxes)
                case "outline":
                    reading = readings.outline(page)
                case "blockers":
                    reading = readings.blockers(page)
                case "element":
                    reading = readings.element(page, _given(scope, kind, "target"), attributes)
                case "form":
                    reading = readings.form(page, scope)
                case "table":
                    reading = readings.table(page, scope)
            return results.text((await reading).paged(offset))

    async def page_act(
        action: ActionName,
        target: str | None = None,
        value: Annotated[
            Text | None,
            Field(description="Text, option, file, key (ControlOrMeta+a), or down, up, top, bottom, pixels"),
        ] = None,
        values: Annotated[list[Text] | None, Field(description="Several options or files")] = None,
        button: Button = "left",
        double: bool = False,
        append: bool = False,
        by: OptionKey | None = None,
        confirm: Annotated[bool, Field(description="Accept a confirm dialog")] = False,
        timeout_ms: Milliseconds = USUAL_WAIT_MS,
    ) -> CallToolResult:
        """Act on your page once the target is ready, and learn what changed. dismiss closes a cookie banner,
        refusing if it can, or an overlay. submit, press, scroll and dismiss need no target."""
        scope = targets.optional(target)
        element = partial(_given, scope, action, "target")
        one = partial(_given, value, action, "value")
        match action:
            case "click":
                act = partial(actions.click, target=element(), button=button, double=double)
            case "hover":
                act = partial(actions.hover, target=element())
            case "fill":
                act = partial(actions.fill, target=element(), text=one(), append=append)
            case "select":
                act = partial(actions.select, target=element(), wanted=values or [one()], by=by)
            case "check" | "uncheck":
                act = partial(actions.set_checked, target=element(), checked=action == "check")
            case "submit":
                act = partial(actions.submit, target=scope)
            case "upload":
                act = partial(actions.upload, target=element(), typed_paths=values or [one()])
            case "press":
                act = partial(actions.press, target=scope, keys=one())
            case "scroll":
                act = partial(actions.scroll, target=scope, how=value or "")
            case "dismiss":
                act = partial(dismissing.dismiss, target=scope)
        return results.text(await browser.act(act, timeout_ms, confirm=confirm, is_quiet=action == "fill"))

    async def page_check(
        condition: Literal["exists", "visible", "hidden", "gone", "text", "url"],
        target: str | None = None,
        value: Text | None = None,
        regex: Annotated[bool, Field(description="For url")] = False,
        timeout_ms: Milliseconds = USUAL_WAIT_MS,
    ) -> CallToolResult:
        """Wait until a condition holds on your page, or fail; timeout_ms=0 asserts. For text, `value` is
        sought in the target or the page, in any case; for url it is a part, with * for anything."""
        scope, words = targets.optional(target), value if value and value.strip() else None
        async with browser.page("agent", timeout_ms) as page:
            if condition == "text":
                found = checks.text(page, scope, _given(words, condition, "value"))
            elif condition == "url":
                found = checks.url(page, _given(words, condition, "value"), regex=regex)
            else:
                found = checks.OF_TARGET[condition](page, _given(scope, condition, "target"))
            return results.text(await found)

    async def page_screenshot(
        url: str | None = None,
        target: str | None = None,
        full_page: bool = False,
        annotations: Annotations | None = None,
        redactions: Redactions | None = None,
        min_context: ControlCount = USUAL_CONTEXT,
        padding: Padding = USUAL_PADDING,
        timeout_ms: Milliseconds = USUAL_WAIT_MS,
        output: Output = None,
        overwrite: bool = False,
        window: Window = "agent",
    ) -> CallToolResult:
        """See the viewport, full page or target, after opening `url` if given. Annotations (rect, ellipse,
        arrow, text, callout, numberedBadge, focusMask) and redactions (solid, mosaic, blur) are as in
        image_annotate, placed by locator, atLocator, targetLocator or a bbox in CSS pixels. One with
        no place goes on the target, which is then shown with its `min_context` nearest controls."""
        destination = studio.destination(output, None, "png", overwrite=overwrite)
        if url and window == "review":
            raise AnnotateError("Only annotate_open moves the review window. Leave out url or window.")
        async with browser.turn():
            said = [await browser.open(url)] if url else []
            async with browser.page(window, timeout_ms) as page:
                shot = await screenshot(
                    page,
                    targets.optional(target),
                    full_page=full_page,
                    annotations=annotations or [],
                    redactions=redactions or [],
                    min_context=min_context,
                    padding=padding,
                )
        said.append(shot.caption + (f" · saved as {destination.path}" if destination.path else ""))
        if isinstance(png := shot.picture, bytes) and not (destination.path or full_page or target):
            studio.last = png
            return await results.illustrated("\n".join(said), [png])
        shown = await studio.deliver(await studio.run(lambda: imaging.load(shot.picture)), destination)
        result = results.text("\n".join(said))
        result.content.append(results.attachment(shown))
        return result

    async def page_flow(context: Context[None, Any], flow_json: JsonText) -> CallToolResult:
        """Run a JSON list of steps such as {"action":"navigate","url":…}, checked first. Actions take a
        selector or element_id: click_by_selector, click_by_role(role,name), click_by_text(text),
        fill_by_selector(text), fill_by_label(label,text), select_option(value), check_uncheck, submit_form,
        upload_file(file_path), press_key(key), close_cookie_banner, wait_for_url(url_contains),
        wait_for_selector, assert_text_contains(text), extract_table, screenshot_viewport, highlight_element
        and more, which an unknown one lists. Steps may have store_as, if_var, retry, on_error."""
        flow = flow_json.encode(errors="replace")
        report = await Reporter(context).during(lambda: run_flow(flow, browser, studio), "Running the flow")
        pictures = [path.read_bytes() for path in report.pictures[-clients.RESULT_PICTURES :]]
        words = report.text(ANSWER_BYTES)
        if len(report.pictures) > len(pictures):
            words += f"\nThe last {len(pictures)} pictures are attached. Read the others by their paths."
        result = await results.illustrated(words, pictures)
        result.is_error = report.failed_step is not None
        return result

    async def server_metrics() -> CallToolResult:
        """Calls, failures, and mean and longest time of each tool since the server started."""
        return results.with_facts([], session.metrics.by_tool())

    return [
        tool(page_open),
        tool(page_inspect, read_only=True),
        tool(page_act),
        tool(page_check, read_only=True),
        tool(page_screenshot),
        tool(page_flow),
        tool(server_metrics, read_only=True),
    ]


def _given[T](value: T | None, asker: str, parameter: str) -> T:
    if value is None:
        raise AnnotateError(f"{asker} needs a {parameter}. Give one.")
    return value
