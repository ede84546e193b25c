"""`annotate-mcp demo`: the review loop on a sample app, with the terminal standing in for the agent."""

import math
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import typer

from annotate_mcp.browser.discovery import has_display
from annotate_mcp.cli.scripted import play_reviewer
from annotate_mcp.cli.shell import HOW_TO_MARK, tell
from annotate_mcp.errors import AnnotateError
from annotate_mcp.media_types import media_type
from annotate_mcp.review import Offer
from annotate_mcp.session import Session, open_session
from annotate_mcp.settings import Settings

SAMPLE_APP = Path(__file__).with_name("sample_app")

_SCRIPTED_SIZE = (1200, 720)
_SCRIPTED_SEND_SECONDS = 30
_OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"


async def run_demo(settings: Settings, scripted: bool, picture: Path | None) -> None:
    is_unseen = not settings.cdp_url and (settings.headless or not has_display())
    if is_unseen and not scripted:
        await tell("There is no window to show, so the demo plays the reviewer itself.")
    scripted = scripted or is_unseen
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile, served(SAMPLE_APP) as port:
        own = {
            "dir": settings.dir or Path(tempfile.mkdtemp(prefix="annotate-demo-")),
            "profile": settings.profile or Path(profile),
            "headless": is_unseen,
            "browser_args": [*settings.browser_args, *([_OFFLINE] if scripted else [])],
        }
        async with open_session(settings.model_copy(update=own)) as session:
            width, height = _SCRIPTED_SIZE if scripted else (None, None)
            await session.window.open(f"localhost:{port}", width, height, tell)
            await tell(f"The sample app is open. Marks go to {session.store.folder}")
            if scripted:
                await _play_once(session, picture)
            else:
                await tell(HOW_TO_MARK)
                while await _print_next_batch(session, math.inf):
                    pass


@contextmanager
def served(folder: Path) -> Iterator[int]:
    """Serve a folder on loopback, and yield the port."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_: object, **__: object) -> None:
            pass

        def guess_type(self, path: str | os.PathLike[str]) -> str:
            return media_type(Path(path))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


async def _play_once(session: Session, picture: Path | None) -> None:
    assert session.window.running is not None
    with session.presence.parked():
        await play_reviewer(session.window.running.tab, picture)
    if not await _print_next_batch(session, _SCRIPTED_SEND_SECONDS):
        raise AnnotateError(
            "The scripted review sent nothing. Run it again, and keep the mouse off its window."
        )


async def _print_next_batch(session: Session, seconds: float) -> bool:
    outcome = await session.wait(seconds)
    if isinstance(outcome, Offer):
        typer.echo(f"\n{session.briefings.offer(outcome)}")
        session.handoff.acknowledge(outcome.batch.id)
    return isinstance(outcome, Offer)
