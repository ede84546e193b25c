"""The `annotate-mcp` command, and what is set once for its whole process."""

import atexit
import gc
import platform
lazy import ctypes

lazy from annotate_mcp import cli

_OBJECTS_OF_A_START = 200_000
_M_ARENA_MAX = -8  # From malloc.h.


def main() -> None:
    _collect_nothing_at_start_and_exit()
    _share_one_heap()
    cli.main()


def _collect_nothing_at_start_and_exit() -> None:
    """What a start makes stays until the exit. Searching it for garbage is a third of a command's time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_OF_A_START)
    gc.callbacks.append(lambda _phase, _info: gc.set_threshold(*usual))
    atexit.register(gc.freeze)


def _share_one_heap() -> None:
    """glibc gives each thread a heap, and each would keep the room of the pictures that it has worked on."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


if __name__ == "__main__":
    main()
