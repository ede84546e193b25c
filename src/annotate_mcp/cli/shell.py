"""The review without MCP: a window of one's own, and the hand-off for shells and hooks."""

import json
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
import typer

from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import NoBatch, Offer, StatusFilter
from annotate_mcp.review.handoff import open_marks
from annotate_mcp.review.models import Mark
from annotate_mcp.review.wording import count_of
from annotate_mcp.settings import Settings
lazy from annotate_mcp.review.report import write_report
lazy from annotate_mcp.session import Session, open_session

_ALT, _CONTROL = ("Option", "Cmd") if sys.platform == "darwin" else ("Alt", "Ctrl")
HOW_TO_MARK = f"{_ALT}+C pins a note, {_ALT}+P draws, {_CONTROL}+Enter sends. Close the window to finish."


async def tell(message: str) -> None:
    typer.echo(message, err=True)


async def open_window(settings: Settings, url: str | None) -> None:
    """Takes no batch, so that an agent's wait, now or later, still gets each."""
    async with _session(settings) as session:
        state = session.review.state
        printed = {batch.id for batch in state.batches}
        await session.window.open(url, None, None, tell)
        await tell(f"{HOW_TO_MARK} Marks go to {session.store.folder}")
        while True:
            changed, is_open = session.changes.upcoming(), session.window.running is not None
            state = session.review.state
            for batch in state.batches:
                if batch.id not in printed and not batch.continues:
                    printed.add(batch.id)
                    await session.window.prepare(batch)
                    marks = open_marks(session.review.state, batch)
                    typer.echo(session.briefings.to_paste(marks, batch.note, f"Batch {batch.id}"))
            if not is_open:
                return
            await changed.wait()


async def wait(settings: Settings, seconds: float, ack: int | None, *, peek: bool, as_json: bool) -> bool:
    """Returns whether there is a batch."""
    # A hook's words may reach nobody, so it leaves the store's notice to the agent that it wakes.
    async with open_session(settings, is_shell=True) if peek else _session(settings) as session:
        outcome = await (_peek(session, seconds, ack) if peek else session.wait(seconds, ack))
        if not isinstance(outcome, Offer):
            text = session.briefings.no_batch(outcome, window_is_open=session.presence.window_is_open)
            await tell(text.rstrip())
            if as_json:
                _print_json(batch=None, reason=outcome)
            return False
        batch = outcome.batch
        if peek:
            text = f"The reviewer sent batch {batch.id}. Call annotate_wait or `annotate-mcp wait`.\n"
        else:
            text = session.briefings.offer(outcome)
        if not as_json:
            typer.echo(text, nl=False)
        else:
            _print_json(
                batch=batch.id,
                note=batch.note,
                repeat=batch.offers > 1 or batch.resent,
                more_waiting=outcome.more_waiting,
                marks=[_as_data(session, mark) for mark in outcome.marks],
                briefing=text,
            )
        return True


async def list_marks(settings: Settings, status: StatusFilter, path: str | None, *, as_json: bool) -> None:
    async with _session(settings) as session:
        await session.window.survey()
        marks = session.review.find(status, path)
        if as_json:
            _print_json(marks=[_as_data(session, mark) for mark in marks])
        else:
            typer.echo(
                session.briefings.listing(marks, may_read=session.access.may_read, whole=True), nl=False
            )


async def reply(settings: Settings, text: str, mark_id: int | None, target: str | None) -> None:
    async with _session(settings) as session:
        typer.echo(await session.reply(text, mark_id, target))


async def resolve(settings: Settings, ids: list[int], note: str, *, dismiss: bool, as_json: bool) -> None:
    async with _session(settings) as session:
        closing = session.resolve(ids, note, dismiss=dismiss)
        if as_json:
            _print_json(**vars(closing), open=[mark.id for mark in session.review.find("sent")])
        else:
            typer.echo(session.briefings.closed(closing), nl=False)


async def export(
    settings: Settings, output: Path | None, status: StatusFilter, path: str | None, *, overwrite: bool
) -> None:
    async with _session(settings) as session:
        if not (marks := session.review.find(status, path)):
            raise AnnotateError(
                f"There are no such marks in {session.store.folder}, so no report was written."
            )
        target = output or session.store.folder / "report.html"
        write_report(session.store, marks, settings.project.name, target, overwrite=overwrite or not output)
        await tell(f"Wrote {count_of(len(marks), 'mark')} to:")
        typer.echo(target)


@asynccontextmanager
async def _session(settings: Settings) -> AsyncIterator[Session]:
    async with open_session(settings, is_shell=True) as session:
        if notice := session.store.take_notice():
            await tell(notice)
        yield session
        if notice := session.end_call():
            await tell(notice)


async def _peek(session: Session, seconds: float, ack: int | None) -> Offer | NoBatch:
    if ack:
        session.handoff.acknowledge(ack)
    with anyio.move_on_after(seconds):
        return await session.handoff.peek()
    return "timed out"


def _as_data(session: Session, mark: Mark) -> dict[str, object]:
    """As in `store.json`, without what only the overlay needs, and with the pictures' paths."""
    store, shot = session.store, session.store.shot(mark.id)
    data = mark.model_dump(mode="json", exclude={"anchor", "badge", "strokes"}, exclude_none=True)
    data["references"] = [str(store.reference(name)) for name in mark.references]
    if not session.access.may_read(mark.url):
        return data | {"elements": [], "quote": None, "shot": None}
    return data | {"shot": str(shot) if shot.exists() else None}


def _print_json(**fields: object) -> None:
    typer.echo(json.dumps(fields))
