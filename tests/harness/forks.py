"""Runs `annotate-mcp` in a fork of a process that has loaded the libraries, which are most of a start.

The fork is a process of its own, with its own folder, environment and streams.
"""

import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path

import anyio
import psutil
from anyio.abc import UNIXSocketStream
from anyio.streams.buffered import BufferedByteReceiveStream
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from annotate_mcp.__main__ import main

_LONGEST_MESSAGE = 100_000_000


def can_fork(environment):
    """Python reads its own variables only as it starts."""
    return sys.platform == "linux" and not any(name.startswith("PYTHON") for name in environment)


@contextmanager
def forked(function, *arguments):
    processes = multiprocessing.get_context("forkserver")
    # A fork would load pytest, as the main module, if it were not there.
    processes.set_forkserver_preload(["pytest", "tests.harness.preloaded", __name__])
    process = processes.Process(target=function, args=arguments)
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


def forked_command(arguments, cwd, environment):
    with tempfile.TemporaryDirectory() as folder:
        output, errors = Path(folder, "output"), Path(folder, "errors")
        with forked(_run, arguments, cwd, environment, {1: output, 2: errors}) as process:
            process.join(90)
            assert process.exitcode is not None, "The command did not end."
        said = (each.read_text(encoding="utf-8") for each in (output, errors))
        return subprocess.CompletedProcess(arguments, process.exitcode, *said)


@contextmanager
def forked_server(arguments, cwd, environment):
    """Gives a way to find its process, and a client's transport to its standard streams."""
    ours, theirs = socket.socketpair()
    with ours, forked(_run, arguments, cwd, environment, {0: theirs, 1: theirs}) as process:
        theirs.close()
        try:
            yield partial(psutil.Process, process.pid), _transport(ours)
        finally:
            ours.close()
            process.join(20)
        assert process.exitcode in (0, -signal.SIGKILL), "The server did not end cleanly with its input."


def _run(arguments, cwd, environment, streams):
    for number, stream in streams.items():
        end = stream.open("w") if isinstance(stream, Path) else stream
        os.dup2(end.fileno(), number)
    sys.stdin = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.argv[1:] = map(str, arguments)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    main()


@asynccontextmanager
async def _transport(connection):
    heard, incoming = anyio.create_memory_object_stream()
    outgoing, to_say = anyio.create_memory_object_stream()

    async def hear():
        lines = BufferedByteReceiveStream(stream)
        with heard, suppress(anyio.IncompleteRead, anyio.BrokenResourceError):
            while True:
                line = await lines.receive_until(b"\n", _LONGEST_MESSAGE)
                await heard.send(SessionMessage(jsonrpc_message_adapter.validate_json(line)))

    async def say():
        with to_say, suppress(anyio.BrokenResourceError):
            async for each in to_say:
                await stream.send(
                    f"{each.message.model_dump_json(by_alias=True, exclude_unset=True)}\n".encode()
                )

    async with await UNIXSocketStream.from_socket(connection) as stream, anyio.create_task_group() as tasks:
        tasks.start_soon(hear)
        tasks.start_soon(say)
        with incoming, outgoing:
            yield incoming, outgoing
        tasks.cancel_scope.cancel()
