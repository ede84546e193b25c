"""Keeps memory's upkeep out of a start and a load, and a long review from growing."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
lazy import ctypes
lazy import platform

lazy import anyio

_M_ARENA_MAX = -8  # From malloc.h.
_TRIM_SECONDS = 5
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
    """For a process that stays, once its start is over and before it has started any thread."""
    gc.freeze()
    gc.set_threshold(*_USUAL_THRESHOLDS)
    if platform.libc_ver()[0] != "glibc":
        return
    # glibc gives each thread a heap, and holds on to the room of pictures and stores that are gone.
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_ARENA_MAX, 1)
    while True:
        await anyio.sleep(_TRIM_SECONDS)
        libc.malloc_trim(0)
