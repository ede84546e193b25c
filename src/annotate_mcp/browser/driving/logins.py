"""Lends the reviewer's logins to the agent's browser, for the sites that it may drive. Nothing goes back."""

import json
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import anyio
from playwright.async_api import BrowserContext, Error

from annotate_mcp import urls
from annotate_mcp.access import Access
from annotate_mcp.browser.launch import launched
from annotate_mcp.browser.window import ReviewWindow
from annotate_mcp.settings import Settings

_COOKIE_FILES = ("Default/Cookies", "Default/Network/Cookies")
_KEY_FILE = "Local State"
_READ_SECONDS = 2


class Logins:
    """Each is lent once, so that it does not undo a sign-in or a sign-out of the agent's own."""

    def __init__(
        self, settings: Settings, access: Access, window: ReviewWindow, context: BrowserContext
    ) -> None:
        self._settings = settings
        self._access = access
        self._window = window
        self._context = context
        self._lent: set[tuple[str, ...]] = set()
        self._saved: list[Any] | None = None

    @asynccontextmanager
    async def lent_for(self, url: str) -> AsyncIterator[None]:
        """Load `url` within the block."""
        if not self._access.may_drive(url):
            yield
            return
        await self._lend_cookies(url)
        if not (items := await self._new_storage(origin := urls.origin(url))):
            yield
            return
        script = (
            f"if (origin === {json.dumps(origin)}) "
            f"for (const [name, value] of {json.dumps(items)}) localStorage.setItem(name, value)"
        )
        async with await self._context.add_init_script(script):
            yield

    async def _lend_cookies(self, url: str) -> None:
        host = f".{urlsplit(url).hostname}"
        for cookie in await self._cookies():
            domain = cookie["domain"].removeprefix(".")
            is_wanted = host.endswith(f".{domain}") or self._access.may_drive(f"https://{domain}")
            if is_wanted and self._is_new(cookie["domain"], cookie["path"], cookie["name"], cookie["value"]):
                # The browser holds some cookies that it would not accept again.
                with suppress(Error):
                    await self._context.add_cookies([cookie])

    async def _cookies(self) -> list[Any]:
        if (running := self._window.running) and running.tabs.current:
            self._saved = None
            return await running.tab.page.context.cookies()
        if self._saved is None:
            self._saved = await _saved_cookies(self._settings)
        return self._saved

    async def _new_storage(self, origin: str) -> list[tuple[str, str]]:
        """Many apps keep their token in `localStorage`, which only an open tab can be asked for."""
        tabs = self._window.running.tabs.by_recency if self._window.running else []
        for tab in reversed(tabs):
            if urls.origin(tab.url) == origin:
                with anyio.move_on_after(_READ_SECONDS), suppress(Error):
                    items = [(item["name"], item["value"]) for item in await tab.page.local_storage.items()]
                    return [item for item in items if self._is_new(origin, *item)]
        return []

    def _is_new(self, *login: str) -> bool:
        is_new = login not in self._lent
        self._lent.add(login)
        return is_new


async def _saved_cookies(settings: Settings) -> list[Any]:
    """Only a browser can decrypt them. It gets a copy, because the profile may be wanted meanwhile."""
    profile = settings.profile_folder
    if not any((profile / name).exists() for name in _COOKIE_FILES):
        return []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name in (*_COOKIE_FILES, _KEY_FILE):
            (copy := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            with suppress(OSError):
                shutil.copyfile(profile / name, copy)
        async with launched(
            settings.model_copy(update={"profile": Path(folder), "headless": True}), None
        ) as context:
            return await context.cookies()
