"""Keeps a long review from growing: glibc holds on to the room of pictures and stores that are gone."""

import platform
lazy import ctypes

import anyio

_M_ARENA_MAX = -8  # From malloc.h.
_TRIM_SECONDS = 5


async def keep_small() -> None:
    """Start this before any thread, or each gets a heap of its own."""
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_ARENA_MAX, 1)
    while True:
        await anyio.sleep(_TRIM_SECONDS)
        libc.malloc_trim(0)
