"""`--http`: the same tools, for those that hold the token."""

import http.client
import json
import re
import socket
from contextlib import closing

import httpx2
import psutil
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.harness import stores
from tests.harness.agent import command_line, running
from tests.harness.waiting import run, until


@pytest.fixture
def serve(tmp_path, resources):
    def start(**environment):
        state = {"XDG_STATE_HOME": str(tmp_path / "state")}
        server = resources.enter_context(running("--http", 0, cwd=tmp_path, **state, **environment))
        port = int(re.search(r":(\d+)/mcp", server.stderr.readline())[1])
        return server, port, server.stderr.readline().split()[-1]

    return start


def post(port, headers, method="tools/list", **params):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=20)
    usual = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    connection.request("POST", "/mcp", body, usual | headers)
    return closing(connection)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_client_with_the_token_gets_its_batch(serve, tmp_path, mode):
    _, port, token = serve()
    stores.send(tmp_path / ".annotations", "Over HTTP")

    async def wait():
        async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http:
            transport = streamable_http_client(f"http://127.0.0.1:{port}/mcp", http_client=http)
            async with Client(transport, mode=mode) as client:
                return await client.call_tool("annotate_wait", {})

    assert "> Over HTTP" in run(wait).content[0].text


def test_it_listens_on_loopback_and_turns_away_strangers_and_pages(serve):
    server, port, _ = serve(ANNOTATE_HTTP_TOKEN="sesame")
    listening = [
        each.laddr.ip for each in psutil.Process(server.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    right = {"Authorization": "Bearer sesame"}
    for headers, status in [
        (right, 200),
        ({}, 401),
        ({"Authorization": "Bearer sésame"}, 401),
        (right | {"Origin": "http://localhost:3000"}, 403),
        (right | {"Origin": "null"}, 403),
        (right | {"Host": "rebound.test"}, 421),
    ]:
        with post(port, headers) as connection:
            assert connection.getresponse().status == status, headers


def test_the_token_is_the_same_at_the_next_start(serve):
    assert serve()[2] == serve()[2]


def test_a_wait_ends_with_its_connection(serve, tmp_path):
    (tmp_path / ".annotations").mkdir()
    _, port, token = serve()

    def is_parked():
        cards = (tmp_path / ".annotations").glob(".agents/*.json")
        return any(json.loads(card.read_bytes())["until"] is None for card in cards)

    with post(port, {"Authorization": f"Bearer {token}"}, "tools/call", name="annotate_wait"):
        until(is_parked)
    until(lambda: not is_parked())


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = command_line("--http", taken.getsockname()[1], "--http-token", "x", cwd=tmp_path)
    assert (done.returncode, "Give --http another" in done.stderr) == (1, True)
