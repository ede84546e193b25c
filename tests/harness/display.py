import os
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def private_display():
    """The environment for a headed browser that nobody's real mouse can disturb."""
    if sys.platform != "linux":
        yield {}
        return
    ready, write_end = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(write_end),
        "-screen",
        "0",
        "1920x1200x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, pass_fds=[write_end], stderr=subprocess.DEVNULL) as server:
        os.close(write_end)
        try:
            with os.fdopen(ready) as pipe:
                yield {
                    "DISPLAY": f":{int(pipe.readline())}",
                    "WAYLAND_DISPLAY": "",
                    "XDG_SESSION_TYPE": "x11",
                }
        finally:
            server.terminate()
