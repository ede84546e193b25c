"""Puts the overlay into every document, and lets only its panels through to the review."""

import json
import logging
import secrets
from contextlib import suppress
from typing import TypedDict

from playwright.async_api import BrowserContext, Error, Frame, Page
from pydantic import ValidationError

from annotate_mcp.browser.bundles import Bundle, code_of
from annotate_mcp.browser.drafts import Drafts
from annotate_mcp.browser.panel import Panel
from annotate_mcp.browser.protocol import BINDING, COMMAND, MAX_MESSAGE_LENGTH, Outcome, Secrets, Start
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.tab import Tab
from annotate_mcp.browser.tabs import Tabs
from annotate_mcp.errors import AnnotateError, first_problem

logger = logging.getLogger(__name__)


class _Caller(TypedDict):
    page: Page
    frame: Frame


class Bridge:
    def __init__(self, context: BrowserContext, tabs: Tabs, services: Services) -> None:
        self._tabs = tabs
        self._services = services
        self._secrets = Secrets(
            binding=secrets.token_hex(), port=secrets.token_hex(), frames=secrets.token_hex()
        )
        self._panels: dict[Frame, Panel] = {}
        arguments = f"{self._secrets.model_dump_json()}, {json.dumps(services.access.own_origins)}"
        self._script = f"({_function_of('overlay', 'secrets, ownOrigins')})({arguments});"
        self._panel_script = _function_of("panel")
        context.on("framedetached", self._drop)
        context.on("pageclose", self._drop_all_in)

    async def install(self, scope: BrowserContext | Page) -> None:
        """For every document from now on."""
        # The binding comes first, so that the script finds it there to hide.
        await scope.expose_binding(BINDING, self._on_call)
        await scope.add_init_script(self._script)

    async def install_late(self, tab: Tab) -> None:
        """For one tab, and the document that it already has."""
        await self.install(tab.page)
        await tab.keep_painting()
        if not tab.url.startswith("about:blank"):
            await tab.run(self._script)

    @property
    def panels(self) -> list[Panel]:
        """Those that the reviewer has."""
        return [panel for panel in self._panels.values() if panel.is_showing and not panel.tab.is_backstage]

    def panel_in(self, tab: Tab) -> Panel | None:
        return next((panel for panel in self._panels.values() if panel.is_showing and panel.tab is tab), None)

    def close(self) -> None:
        for frame in list(self._panels):
            self._drop(frame)

    async def _on_call(
        self, caller: _Caller, secret: object = None, message: object = None, *_: object
    ) -> str:
        """Never raises, because Playwright would hand the traceback to the caller."""
        if not (isinstance(secret, str) and isinstance(message, str) and self._is_panel(caller, secret)):
            return ""
        try:
            if len(message) > MAX_MESSAGE_LENGTH:
                raise AnnotateError("That is too much for one mark. Shorten the note.")
            if isinstance(command := COMMAND.validate_json(message), Start):
                with suppress(Error):
                    await caller["frame"].evaluate(self._panel_script)
                return ""
            outcome = await self._panel_for(caller).handle(command)
        except AnnotateError as error:
            outcome = Outcome(error=str(error))
        except ValidationError as error:
            outcome = Outcome(error=f"That cannot be marked ({first_problem(error)}). Make another mark.")
        except Exception:
            logger.exception("A command from the panel failed.")
            outcome = Outcome(error="That did not work. The server's log says why.")
        return outcome.model_dump_json()

    def _is_panel(self, caller: _Caller, secret: str) -> bool:
        frame = caller["frame"]
        return (
            secret.isascii()
            and secrets.compare_digest(secret, self._secrets.binding)
            and frame.parent_frame is caller["page"].main_frame
            and not frame.is_detached()
        )

    def _panel_for(self, caller: _Caller) -> Panel:
        frame = caller["frame"]
        if frame not in self._panels:
            tab = self._tabs.of(caller["page"])
            drafts = Drafts(tab, self._services)
            self._panels[frame] = Panel(tab, self._tabs, drafts, self._services)
        return self._panels[frame]

    def _drop(self, frame: Frame) -> None:
        if panel := self._panels.pop(frame, None):
            panel.tab.loads += 1
            panel.close()

    def _drop_all_in(self, page: Page) -> None:
        for frame in [frame for frame in self._panels if frame.page is page]:
            self._drop(frame)


def _function_of(bundle: Bundle, parameters: str = "") -> str:
    return f'function ({parameters}) {{"use strict";\n{code_of(bundle)}\n}}'
