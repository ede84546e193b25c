"""Streamable HTTP, for the programs of this machine that hold the token."""

import secrets
import socket
import sys

import uvicorn
from mcp.server.mcpserver import MCPServer
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from annotate_mcp.errors import AnnotateError
from annotate_mcp.settings import Settings


async def serve_http(server: MCPServer[None], port: int, settings: Settings) -> None:
    token = settings.http_token.strip() or _kept_token(settings)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise AnnotateError(f"Cannot listen on port {port} ({reason}). Give --http another.") from error
    with listener:
        shown = "<ANNOTATE_HTTP_TOKEN>" if settings.http_token.strip() else token
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        print(f"Serving MCP at {address}\nAuthorization: Bearer {shown}", file=sys.stderr, flush=True)
        # With no session to keep it, a wait ends when its client's connection does.
        app = _guarded(server.streamable_http_app(stateless_http=True), token)
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=1)
        await uvicorn.Server(config).serve([listener])


def _guarded(app: ASGIApp, token: str) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        refusal = _refusal(Headers(scope=scope), token) if scope["type"] == "http" else None
        await (refusal or app)(scope, receive, send)

    return guard


def _refusal(headers: Headers, token: str) -> PlainTextResponse | None:
    # The SDK lets in every localhost origin, and that is where the pages under review are.
    if headers.get("origin") not in (None, f"http://{headers.get('host')}"):
        return PlainTextResponse("Web pages may not call this server.", 403)
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), token.encode()):
        return None
    return PlainTextResponse(
        "Send the Authorization header that the server printed at its start.",
        401,
        {"WWW-Authenticate": "Bearer"},
    )


def _kept_token(settings: Settings) -> str:
    """The same at each start, so that a client's configuration stays good."""
    path = settings.state_folder / "http-token"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        if not (token := path.read_text().strip()):
            path.write_text(token := secrets.token_urlsafe())
    except OSError as error:
        raise AnnotateError(
            f"Cannot keep a token in {path} ({error.strerror}). Set ANNOTATE_HTTP_TOKEN."
        ) from error
    return token
