"""Starts browsers: one that behaves as a person's own, on their profile, and one that nobody sees."""

import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import anyio
from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Playwright, async_playwright
lazy import psutil

from annotate_mcp.browser import discovery, profile, switches
from annotate_mcp.browser.driving import probe
from annotate_mcp.errors import AnnotateError
from annotate_mcp.settings import Settings, cache_folder

CLOSE_SECONDS = 10


class NoDisplayError(AnnotateError):
    def __init__(self) -> None:
        super().__init__(
            "There is no display to show the review window on. Have the client pass DISPLAY (or "
            "WAYLAND_DISPLAY) to the server, or set ANNOTATE_CDP_URL to a browser on your desktop."
        )


@asynccontextmanager
async def launched(settings: Settings, progress: discovery.Progress | None) -> AsyncIterator[BrowserContext]:
    """Only with someone to tell of its `progress` is a missing browser downloaded."""
    candidates = discovery.candidates(settings)
    if not settings.headless and not discovery.has_display():
        raise NoDisplayError
    with profile.sole_use_of(settings.profile_folder):
        await profile.take_over(settings.profile_folder)
        async with driver() as playwright:
            start = partial(_start_on_profile, playwright, settings)
            context = await _first_that_starts(start, playwright, candidates, settings, progress)
            assert context.browser is not None
            session = await context.browser.new_browser_cdp_session()
            try:
                await _leave_to_the_person(context, session)
                yield context
            finally:
                with anyio.move_on_after(CLOSE_SECONDS, shield=True):
                    await _close_and_await(session, settings.profile_folder)


@asynccontextmanager
async def launched_unseen(settings: Settings, progress: discovery.Progress | None) -> AsyncIterator[Browser]:
    """A headless browser that keeps nothing. It ends with its driver."""
    candidates = discovery.candidates(settings)
    async with driver() as playwright:
        start = partial(_start_unseen, playwright, settings)
        yield await _first_that_starts(start, playwright, candidates, settings, progress)


@asynccontextmanager
async def driver() -> AsyncIterator[Playwright]:
    """The driver closes its browsers when we exit, however we do."""
    # Without this, one malformed message from a page ends the driver. It has no other way in for options.
    option = "--unhandled-rejections=warn"
    if option not in (options := os.environ.get("NODE_OPTIONS", "")):
        os.environ["NODE_OPTIONS"] = f"{options} {option}".strip()
    # Compiling itself is a quarter of the driver's start.
    os.environ.setdefault("NODE_COMPILE_CACHE", str(cache_folder() / "driver"))
    with anyio.CancelScope(shield=True):
        playwright = await async_playwright().start()
    try:
        await playwright.selectors.register(probe.ID_ENGINE_NAME, probe.ID_ENGINE)
        yield playwright
    finally:
        with anyio.move_on_after(CLOSE_SECONDS, shield=True):
            await playwright.stop()


async def _first_that_starts[Started](
    start: Callable[[Path | str], Awaitable[Started]],
    playwright: Playwright,
    candidates: list[Path | str],
    settings: Settings,
    progress: discovery.Progress | None,
) -> Started:
    try:
        for candidate in candidates:
            try:
                return await start(candidate)
            except Error as error:
                if isinstance(candidate, Path) or not re.search("is not found|doesn't exist", error.message):
                    raise
        own = Path(playwright.chromium.executable_path)
        if not await anyio.Path(own).exists():
            if not progress:
                raise AnnotateError(
                    "No browser was found. Install Google Chrome, Chromium or Edge, or set ANNOTATE_BROWSER. "
                    "Otherwise the first review downloads Chromium."
                )
            await discovery.install_chromium(progress)
        return await start(own)
    except Error as error:
        raise _explained(error, settings) from error


async def _start_on_profile(
    playwright: Playwright, settings: Settings, browser: Path | str
) -> BrowserContext:
    own = switches.ON_PROFILE_HEADLESS if settings.headless else switches.ON_PROFILE
    return await playwright.chromium.launch_persistent_context(
        settings.profile_folder,
        **_options_for(browser),
        headless=settings.headless,
        args=[*own, *settings.browser_args],
        ignore_default_args=switches.UNWANTED_ON_PROFILE,
        no_viewport=True,
        color_scheme="null",
        contrast="null",
        forced_colors="null",
        reduced_motion="null",
    )


async def _start_unseen(playwright: Playwright, settings: Settings, browser: Path | str) -> Browser:
    return await playwright.chromium.launch(
        **_options_for(browser), headless=True, args=[*switches.UNSEEN, *settings.browser_args]
    )


def _options_for(browser: Path | str) -> dict[str, Any]:
    return {
        "executable_path" if isinstance(browser, Path) else "channel": browser,
        # Chromium refuses to sandbox itself as root.
        "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),
        "timeout": 30_000,
    }


async def _leave_to_the_person(context: BrowserContext, session: CDPSession) -> None:
    """Playwright would dismiss every alert, and put downloads in a folder that it deletes."""
    context.on("dialog", lambda _dialog: None)
    await session.send("Browser.setDownloadBehavior", {"behavior": "default"})


async def _close_and_await(session: CDPSession, profile_folder: Path) -> None:
    """Playwright would kill a browser that the person has just closed, before it has saved their logins."""
    processes = []
    with suppress(psutil.Error):
        processes = psutil.Process().children(recursive=True)
    # Its helpers have a type, and may stay on as zombies where nothing reaps them.
    commands = {each: _command_of(each) for each in processes}
    on_profile = [
        each
        for each, command in commands.items()
        if f"--user-data-dir={profile_folder}" in command and "--type=" not in command
    ]
    with suppress(Error):
        await session.send("Browser.close")
    await anyio.to_thread.run_sync(psutil.wait_procs, on_profile, CLOSE_SECONDS, abandon_on_cancel=True)


def _command_of(process: psutil.Process) -> str:
    with suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""


def _explained(error: Error, settings: Settings) -> AnnotateError:
    log = error.message
    if re.search("ProcessSingleton|existing browser session|already in use", log):
        return profile.in_use(settings.profile_folder)
    if re.search("Missing X server|without having a XServer|platform failed to initialize", log):
        return NoDisplayError()
    if re.search("No usable sandbox|sandboxing failed|SUID sandbox|move to new namespace", log):
        return AnnotateError(
            "The browser cannot start its sandbox here. Install Google Chrome or your system's Chromium, "
            "allow user namespaces, or, for pages you trust, set ANNOTATE_BROWSER_ARGS=--no-sandbox."
        )
    if "Unsupported chromium channel" in log:
        return AnnotateError(
            f"{settings.channel!r} is not a browser channel. "
            "Set ANNOTATE_CHANNEL to chrome or msedge, or unset it."
        )
    said = re.findall(r"FATAL:.*?\] (.+)", log) or re.findall(r"\[err\] (.+)", log) or log.splitlines()[:1]
    return AnnotateError(
        f"The browser did not start ({said[-1].strip()[:200]}). "
        "Check that it runs by itself, or set ANNOTATE_BROWSER to another Chromium-based one."
    )
