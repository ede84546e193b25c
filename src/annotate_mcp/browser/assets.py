"""The scripts and style sheets that one DevTools session sees, as they were loaded."""

import asyncio
from contextlib import suppress
from typing import Any, NamedTuple

import anyio
from playwright.async_api import APIRequestContext, CDPSession, Error

from annotate_mcp.source.finder import Call
from annotate_mcp.source.origins import MOST_MAP_BYTES, Asset, Position

_MOST_ASSETS = 20_000
_MOST_CALLS = 8
_FETCH_MILLISECONDS = 10_000


class _Announced(NamedTuple):
    """What is kept of a header. Every evaluated snippet has one, so a long review sees thousands."""

    asset: Asset
    first_line: int
    owner_node: int | None


class Assets:
    """A domain tells of all that is loaded once it is enabled, so a page pays nothing until it is marked."""

    def __init__(self, session: CDPSession) -> None:
        self._session = session
        self._announced: dict[str, _Announced] = {}
        self._files: dict[str, str | None] = {}
        self._sees_scripts = self._sees_sheets = False
        session.on("Debugger.scriptParsed", lambda script: self._note(f"script {script['scriptId']}", script))
        session.on("CSS.styleSheetAdded", self._note_sheet)

    async def watch_sheets(self) -> None:
        if not self._sees_sheets:
            await self._session.send("DOM.getDocument", {"depth": 0})
            await self._session.send("CSS.enable")
            self._sees_sheets = True

    async def stacks_of(self, errors: list[str]) -> list[list[Call]]:
        """Not from a stack's text, which has only addresses: a hot update can reuse those."""
        if errors and not self._sees_scripts:
            await self._session.send("Debugger.setSkipAllPauses", {"skip": True})
            await self._session.send("Debugger.enable", {"maxScriptsCacheSize": 0})
            self._sees_scripts = True
        return await asyncio.gather(*map(self._calls_in, errors))

    async def _calls_in(self, error: str) -> list[Call]:
        details = await self._session.send("Runtime.getExceptionDetails", {"errorObjectId": error})
        frames = details.get("exceptionDetails", {}).get("stackTrace", {}).get("callFrames", [])
        return [
            Call(
                each["functionName"],
                self._position(f"script {each['scriptId']}", each["lineNumber"], each["columnNumber"]),
            )
            for each in frames[:_MOST_CALLS]
        ]

    def in_sheet(self, sheet: str, line: int, column: int) -> Position | None:
        """A sheet's own ranges count from its start, where a stack counts from that of the HTML around it."""
        known = self._announced.get(f"sheet {sheet}")
        return Position(known.asset, line, column) if known else None

    async def file_of_sheet(self, sheet: str) -> str | None:
        """Vite names it on the sheet's element."""
        known = self._announced.get(f"sheet {sheet}")
        if known and (owner := known.owner_node) and sheet not in self._files:
            node = (await self._session.send("DOM.describeNode", {"backendNodeId": owner}))["node"]
            attributes = node.get("attributes", [])
            self._files[sheet] = dict(zip(attributes[::2], attributes[1::2], strict=True)).get(
                "data-vite-dev-id"
            )
        return self._files.get(sheet)

    async def text_of(self, asset: Asset) -> str:
        kind, _, number = asset.id.partition(" ")
        if kind == "sheet":
            return str((await self._session.send("CSS.getStyleSheetText", {"styleSheetId": number}))["text"])
        return str(
            (await self._session.send("Debugger.getScriptSource", {"scriptId": number}))["scriptSource"]
        )

    def _position(self, key: str, line: int, column: int) -> Position | None:
        known = self._announced.get(key)
        return Position(known.asset, line - known.first_line, column) if known else None

    def _note_sheet(self, event: dict[str, Any]) -> None:
        self._note(f"sheet {event['header']['styleSheetId']}", event["header"])

    def _note(self, key: str, header: dict[str, Any]) -> None:
        if len(self._announced) >= _MOST_ASSETS:
            del self._announced[next(iter(self._announced))]
        is_inline = header.get("isInline", bool(header["startLine"] or header["startColumn"]))
        url = header.get("url") or header.get("sourceURL", "")
        asset = Asset(key, url, header.get("sourceMapURL", ""), is_inline)
        first_line = 0 if header.get("hasSourceURL") else header["startLine"]
        self._announced[key] = _Announced(asset, first_line, header.get("ownerNode"))


class PageLoader:
    """Serves a look-up in its worker thread."""

    def __init__(self, assets: Assets, requests: APIRequestContext, origin: str | None) -> None:
        """Nothing is fetched but from `origin`, and with None nothing at all."""
        self._assets = assets
        self._requests = requests
        self._origin = origin

    def text_of(self, asset: Asset) -> str:
        return anyio.from_thread.run(self._assets.text_of, asset)

    def fetch(self, url: str) -> str | None:
        is_own = self._origin and url.startswith(f"{self._origin}/")
        return anyio.from_thread.run(self._get, url) if is_own else None

    async def _get(self, url: str) -> str | None:
        with suppress(Error):
            response = await self._requests.get(url, max_redirects=0, timeout=_FETCH_MILLISECONDS)
            try:
                if response.status == 200 and len(body := await response.body()) <= MOST_MAP_BYTES:
                    return body.decode(errors="replace")
            finally:
                await response.dispose()
        return None
