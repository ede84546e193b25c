"""The review loop's tools."""

import functools
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.tools import Tool
from mcp.types import CallToolResult, TextContent
from pydantic import BeforeValidator, Field

from annotate_mcp import clients
from annotate_mcp.browser.driving.options import Side
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import Offer, StatusFilter
from annotate_mcp.review.models import Mark
from annotate_mcp.review.wording import count_of, name_ids
from annotate_mcp.session import Session
from annotate_mcp.settings import Settings
from annotate_mcp.tools import results
from annotate_mcp.tools.plain import tool
from annotate_mcp.tools.progress import Reporter
lazy from annotate_mcp.browser.compare_view import compare_view
lazy from annotate_mcp.browser.views import mark_view, page_view

MarkIds = Annotated[list[int], BeforeValidator(lambda ids: ids if isinstance(ids, list) else [ids])]


def review_tools(session: Session, settings: Settings) -> list[Tool]:
    review, handoff, briefings, window = session.review, session.handoff, session.briefings, session.window

    async def annotate_open(
        context: Context[None, Any],
        url: Annotated[
            str | None,
            Field(description="Such as localhost:3000, example.com, or an SVG, PNG, JPEG, WebP or HTML file"),
        ] = None,
        source_script: Annotated[
            str | None, Field(description="The script that makes that file. It is never run")
        ] = None,
        width: Side | None = None,
        height: Side | None = None,
    ) -> CallToolResult:
        """Open or focus the browser window in which the reviewer marks pages and figures, optionally at `url`
        and with that viewport size. A file is shown anew whenever it changes. Call annotate_wait next."""
        reporter = Reporter(context)
        return results.text(
            await reporter.during(
                lambda: window.open(url, width, height, reporter.say, source_script), "Opening"
            )
        )

    async def annotate_wait(
        context: Context[None, Any],
        timeout_seconds: Annotated[
            Annotated[float, Field(ge=0, le=clients.LONGEST_PARK_SECONDS)] | None,
            Field(description="Leave out to wait as long as your client allows"),
        ] = None,
        ack: Annotated[int | None, Field(description="The number of the batch you last received")] = None,
    ) -> CallToolResult:
        """Park until the reviewer presses Send, then get their notes, each with its element and a picture.
        Returns at once if a batch is waiting. Call it again after every batch and time-out."""
        reporter = Reporter(context)
        client = context.session.client_params
        usual = clients.park_seconds(
            client.client_info.name if client else "",
            settings.client_timeout,
            sends_progress=reporter.is_heard,
        )
        seconds = usual if timeout_seconds is None else timeout_seconds
        outcome = await reporter.during(lambda: session.wait(seconds, ack), "Waiting for the reviewer")
        if isinstance(outcome, Offer):
            return await with_shots(briefings.offer(outcome), outcome.marks)
        await window.survey()
        return results.text(briefings.no_batch(outcome, window_is_open=session.presence.window_is_open))

    async def annotate_list(
        status: StatusFilter = "all",
        path: Annotated[
            str | None, Field(description="A page's path, such as /cart, its address, or a file")
        ] = None,
        mark_id: Annotated[int | None, Field(description="One mark in full, with its CSS rules")] = None,
    ) -> CallToolResult:
        """List marks with their notes and elements. A draft is one that the reviewer has not sent yet.
        Closed means resolved or dismissed, and open the rest."""
        if mark_id is not None:
            await session.lookups.finish([mark_id])
            [mark] = review.get([mark_id])
            handoff.acknowledge_marks([mark_id])
            return results.text(briefings.in_full(mark, is_readable=session.access.may_read(mark.url)))
        marks = review.find(status, path)
        return results.text(briefings.listing(marks, may_read=session.access.may_read, whole=False))

    async def annotate_inbox() -> CallToolResult:
        """Read again, without waiting, every unacknowledged batch or else the last one sent."""
        await session.shots.finish()
        return await with_shots(*briefings.inbox(whole=False))

    async def annotate_screenshot(
        mark_id: int | None = None, view: Literal["now", "marked", "compare"] = "now", full_page: bool = False
    ) -> CallToolResult:
        """See the review window's page with its marks drawn, or with `mark_id` that mark's crop, as it is now
        or as it was marked. To check a fix, use view="compare": it waits for the hot update, and shows before
        and after side by side."""
        if mark_id is not None:
            [mark] = review.get([mark_id])
            handoff.acknowledge_marks([mark_id])
            await session.shots.finish([mark_id])
            if view == "compare":
                shown = await compare_view(window.running, session, mark)
            else:
                shown = await mark_view(window.running, session, mark, as_marked=view == "marked")
        elif view != "now":
            raise AnnotateError(f'view="{view}" is of one mark. Give its mark_id.')
        else:
            shown = await page_view(window.running, session, full_page=full_page)
        session.studio.last = shown.png
        return await results.illustrated(shown.caption, [shown.png])

    async def annotate_reply(
        text: str,
        mark_id: int | None = None,
        target: Annotated[str | None, Field(description="A Playwright selector, such as text=Save")] = None,
    ) -> CallToolResult:
        """Say something to the reviewer: in the thread of `mark_id`, as your own pin on `target`, or with
        neither as the status line ("Editing the chart…"). annotate_wait returns their answer."""
        return results.text(await session.reply(text, mark_id, target))

    async def annotate_resolve(
        ids: Annotated[MarkIds, Field(min_length=1)], note: str = "", dismiss: bool = False
    ) -> CallToolResult:
        """Close marks you have handled. The reviewer sees `note` on each. With `dismiss`, you made no change,
        and `note` says why."""
        return results.text(briefings.closed(session.resolve(ids, note, dismiss=dismiss)))

    async def annotate_clear(
        ids: MarkIds | None = None, status: StatusFilter | None = None
    ) -> CallToolResult:
        """Delete marks and their pictures for good: those with these `ids` or this `status`. Given neither,
        only resolved and dismissed ones."""
        handoff.acknowledge_marks([mark.id for mark in review.get(ids or [])])
        deleted = review.clear(ids, status)
        left = count_of(len(review.state.marks), "mark is", "marks are")
        return results.text(f"Deleted {name_ids(deleted) or 'nothing'}. {left} left.")

    async def annotate_close() -> CallToolResult:
        """Close the review window. Marks and logins are kept."""
        was_open = await window.close()
        return results.text(
            "The review window is closed. Marks are kept." if was_open else "No review window was open."
        )

    async def with_shots(briefing: str, marks: list[Mark]) -> CallToolResult:
        shots = briefings.pictures(marks)
        if len(shots) > clients.RESULT_PICTURES:
            briefing += (
                f"The first {clients.RESULT_PICTURES} pictures are attached. Read the others by their paths."
            )
        return await results.illustrated(
            briefing, [path.read_bytes() for path in shots[: clients.RESULT_PICTURES]]
        )

    def current[**P](
        function: Callable[P, Awaitable[CallToolResult]], *, survey: Literal["before", "after", "itself"]
    ) -> Callable[P, Awaitable[CallToolResult]]:
        """When a tool returns, the files are current, positions included."""

        @functools.wraps(function)
        async def call(*arguments: P.args, **named: P.kwargs) -> CallToolResult:
            try:
                if survey == "before":
                    await window.survey()
                result = await function(*arguments, **named)
                if survey == "after":
                    await window.survey()
            except BaseException:
                session.publisher.publish()
                raise
            if notice := session.end_call():
                result.content.append(TextContent(text=notice))
            return result

        return call

    return [
        tool(current(annotate_open, survey="after")),
        tool(current(annotate_wait, survey="itself")),
        tool(current(annotate_list, survey="before"), read_only=True),
        tool(current(annotate_inbox, survey="before"), read_only=True),
        tool(current(annotate_screenshot, survey="before"), read_only=True),
        tool(current(annotate_reply, survey="before")),
        tool(current(annotate_resolve, survey="before")),
        tool(current(annotate_clear, survey="before")),
        tool(current(annotate_close, survey="before")),
    ]
