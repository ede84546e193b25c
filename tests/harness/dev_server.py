import os
import socket
import subprocess
from contextlib import contextmanager, suppress

import psutil

from tests.harness.waiting import until

VITE = ["node", "node_modules/vite/bin/vite.js", "--host", "127.0.0.1", "--strictPort", "--port", "{port}"]


@contextmanager
def dev_server(command, folder, **environment):
    """Runs a command that has `{port}` in it, and gives the address once something listens there."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def is_listening():
        assert server.poll() is None, f"{command} has ended"
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    arguments = [str(each).format(port=port) for each in command]
    quiet = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with psutil.Popen(arguments, cwd=folder, env=os.environ | environment, **quiet) as server:
        try:
            until(is_listening, 90)
            yield f"http://localhost:{port}"
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*server.children(recursive=True), server]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
