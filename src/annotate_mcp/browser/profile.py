"""The browser profile: one window at a time has it, and it is made ready for that one."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import anyio
import filelock

from annotate_mcp.errors import AnnotateError

_EXIT_SECONDS = 10  # The browser of a server that was killed takes a moment to follow it.


@contextmanager
def sole_use_of(profile: Path) -> Iterator[None]:
    """Chromium's own lock would answer a second start by opening a stray tab in the first."""
    try:
        profile.mkdir(mode=0o700, parents=True, exist_ok=True)
        held = filelock.FileLock(profile / "annotate.lock").acquire(blocking=False)
    except filelock.Timeout:
        raise AnnotateError(
            f"Another Annotate process has the review window: the browser profile {profile} is in use. "
            "Ask the reviewer to mark in that window, and call annotate_wait, which works from here too. "
            "For a second window, set ANNOTATE_PROFILE to another folder."
        ) from None
    except OSError as error:
        raise AnnotateError(
            f"Cannot write to the browser profile {profile} ({error.strerror}). "
            "Mend that, or set ANNOTATE_PROFILE to another folder."
        ) from error
    with held:
        yield


async def take_over(profile: Path) -> None:
    with anyio.move_on_after(_EXIT_SECONDS) as patience:
        while await _has_browser(profile):  # noqa: ASYNC110
            await anyio.sleep(0.1)
    if patience.cancelled_caught:
        raise in_use(profile)
    # Chromium clears a dead browser's lock itself, unless the machine's name has changed since.
    with suppress(OSError):
        (profile / "SingletonLock").unlink()
    _keep_session_cookies(profile / "Default")


def in_use(profile: Path) -> AnnotateError:
    return AnnotateError(
        f"The browser profile {profile} is in use by another window. "
        "Close that window, or set ANNOTATE_PROFILE to another folder."
    )


async def _has_browser(profile: Path) -> bool:
    if os.name != "posix":
        return False
    try:
        async with await anyio.connect_unix((profile / "SingletonSocket").readlink()):
            return True
    except OSError:
        return False


def _keep_session_cookies(profile: Path) -> None:
    """Chromium keeps them for one who goes on where they left off. The tabs that it would bring back go."""
    shutil.rmtree(profile / "Sessions", ignore_errors=True)
    path = profile / "Preferences"
    with suppress(OSError, ValueError):
        preferences = json.loads(path.read_bytes()) if path.exists() else {}
        if preferences.setdefault("session", {}).get("restore_on_startup") != 1:
            preferences["session"]["restore_on_startup"] = 1
            profile.mkdir(exist_ok=True)
            path.write_text(json.dumps(preferences))
