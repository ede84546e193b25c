"""Watches a page's requests for a while."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.async_api import Page, Request


@contextmanager
def requests_of(page: Page, counts: Callable[[str], bool]) -> Iterator[dict[Request, bool]]:
    """Those that start within the block and whose resource type counts, and whether each has ended."""
    requests: dict[Request, bool] = {}

    def on_start(request: Request) -> None:
        if counts(request.resource_type):
            requests[request] = False

    def on_end(request: Request) -> None:
        if request in requests:
            requests[request] = True

    page.on("request", on_start)
    page.on("requestfinished", on_end)
    page.on("requestfailed", on_end)
    try:
        yield requests
    finally:
        page.remove_listener("request", on_start)
        page.remove_listener("requestfinished", on_end)
        page.remove_listener("requestfailed", on_end)
