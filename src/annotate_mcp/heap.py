"""Keeps memory's upkeep out of a start and a load, and a long review from growing."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
lazy import ctypes
lazy import platform

lazy import anyio

_M_ARENA_MAX = -8  # From malloc.h.
_UPKEEP_SECONDS = 5
_USUAL_THRESHOLDS = gc.get_threshold()
_OBJECTS_OF_A_START = 1_000_000  # Several times what the server has made when it first answers.


def put_off_collecting() -> None:
    """What a start makes stays until the exit. Searching it for garbage is a third of a command's time."""
    gc.set_threshold(_OBJECTS_OF_A_START)
    atexit.register(gc.freeze)


@contextmanager
def not_collecting() -> Iterator[None]:
    """For making many objects that all stay. Searching them is two thirds of loading a large store."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


async def keep_small() -> None:
    """To begin before any thread does. A short command is over before the upkeep starts."""
    gc.freeze()
    # glibc gives each thread a heap, and holds on to the room of pictures and stores that are gone.
    glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
    if glibc:
        glibc.mallopt(_M_ARENA_MAX, 1)
    await anyio.sleep(_UPKEEP_SECONDS)
    gc.set_threshold(*_USUAL_THRESHOLDS)
    while glibc:
        glibc.malloc_trim(0)
        await anyio.sleep(_UPKEEP_SECONDS)
