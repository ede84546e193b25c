"""Lets tasks sleep until the review's state has changed."""

import anyio


class Changes:
    """Take `upcoming()` before looking at the state and await it after, so that no change is missed."""

    def __init__(self) -> None:
        self._upcoming = anyio.Event()

    def upcoming(self) -> anyio.Event:
        return self._upcoming

    def announce(self) -> None:
        self._upcoming.set()
        self._upcoming = anyio.Event()
