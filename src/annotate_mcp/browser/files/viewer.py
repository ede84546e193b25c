"""The page that shows a figure, and the calls into it."""

import html
from pathlib import PurePath

from playwright.async_api import Page

from annotate_mcp.browser.bundles import code_of
from annotate_mcp.browser.protocol import VIEWER, Figure


def viewer_page(name: str, figure: Figure, nonce: str) -> str:
    """It holds the figure, so that the overlay never finds the page without one."""
    argument = figure.model_dump_json().replace("<", "\\u003c")
    return (
        f'<!doctype html><html lang="en"><title>{html.escape(PurePath(name).name)}</title>'
        f'<link rel="icon" href="data:,"><body><script nonce="{nonce}">'
        f"(function (figure) {{\n{code_of('viewer')}\n}})({argument})</script>"
    )


def viewer_policy(nonce: str) -> str:
    """A figure runs no script, and reaches no other host."""
    return (
        f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'self' 'unsafe-inline' data:; "
        "img-src 'self' data:; font-src 'self' data:; base-uri 'none'; form-action 'none'; "
    )


async def redraw(page: Page, figure: Figure) -> None:
    await page.evaluate(f"(figure) => window[Symbol.for('{VIEWER}')].redraw(figure)", figure.model_dump())


async def failed_addresses(page: Page) -> list[str]:
    """Of the pictures, fonts and style sheets that the figure has had to do without."""
    return list(await page.evaluate(f"window[Symbol.for('{VIEWER}')].failures()"))
