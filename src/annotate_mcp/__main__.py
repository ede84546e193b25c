"""The `annotate-mcp` command."""

import atexit
import gc

lazy from annotate_mcp import cli

_OBJECTS_OF_A_START = 200_000


def main() -> None:
    # What a start makes stays until the exit. Searching it for garbage is a third of a shell command's time.
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_OF_A_START)
    gc.callbacks.append(lambda _phase, _info: gc.set_threshold(*usual))
    atexit.register(gc.freeze)
    cli.main()


if __name__ == "__main__":
    main()
