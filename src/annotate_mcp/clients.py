"""MCP clients: what each puts up with, and where and how a project tells it of a server."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

HOUR = 3600
LONGEST_PARK_SECONDS = 8 * HOUR
PROGRESS_SECONDS = 15
CONFIGURED_SECONDS = LONGEST_PARK_SECONDS + 300
"""The time-out that `init` gives a client."""

# The most pictures that one result may hold, counted before base64, which makes them 900 KB.
RESULT_PICTURES = 6
RESULT_PICTURE_BYTES = 650_000
RESULT_PICTURE_SIDE = 7800  # Models refuse a side past 8,000.

# The shortest that releases of Codex, Cursor, Zed and Claude Desktop have had.
_USUAL_PATIENCE = (60, 60)
_SLACK_SECONDS = 10


@dataclass(frozen=True)
class Client:
    title: str
    reported_name: str
    """Its `clientInfo.name`."""
    files: tuple[str, ...]
    """Its configuration in a project. The first is made if none is there."""
    servers_key: str = "mcpServers"
    patience: tuple[float, float] = _USUAL_PATIENCE
    """Seconds after which it gives up on a call: with progress, and without."""
    timeout: tuple[str, int] | None = None
    """The key that changes that, and its units to the second."""
    entry: Mapping[str, object] = field(default_factory=dict)
    environment: Mapping[str, str] = field(default_factory=dict)
    environment_key: str = "env"
    command_is_list: bool = False
    next_step: str = "Restart it."


CLIENTS = {
    "claude-code": Client(
        "Claude Code",
        "claude-code",
        (".mcp.json",),
        patience=(math.inf, 1800),
        timeout=("timeout", 1000),
        next_step="Restart it, and approve the server when it asks.",
    ),
    "codex": Client(
        "Codex",
        "codex-mcp-client",
        (".codex/config.toml",),
        servers_key="mcp_servers",
        timeout=("tool_timeout_sec", 1),
        # It passes a server only the variables that are named, and a window needs these.
        entry={"env_vars": ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"]},
        environment={"ANNOTATE_CLIENT_TIMEOUT": str(CONFIGURED_SECONDS)},
        next_step="Restart it. It reads this file only in a project that you have trusted.",
    ),
    "cursor": Client(
        "Cursor",
        "cursor-vscode",
        (".cursor/mcp.json",),
        # It may start servers in the home folder.
        environment={"ANNOTATE_PROJECT": "${workspaceFolder}"},
        next_step="Turn the server on in its MCP settings.",
    ),
    "vscode": Client(
        "VS Code",
        "Visual Studio Code",
        (".vscode/mcp.json",),
        servers_key="servers",
        patience=(math.inf, math.inf),
        entry={"type": "stdio"},
        next_step="Start the server from MCP: List Servers.",
    ),
    "gemini": Client(
        "Gemini CLI",
        "gemini-cli-mcp-client",
        (".gemini/settings.json",),
        patience=(600, 600),
        timeout=("timeout", 1000),
        environment={"ANNOTATE_CLIENT_TIMEOUT": str(CONFIGURED_SECONDS)},
        next_step="Restart it. It reads this file only in a folder that you have trusted.",
    ),
    "opencode": Client(
        "OpenCode",
        "opencode",
        ("opencode.json", "opencode.jsonc"),
        servers_key="mcp",
        patience=(math.inf, 60),
        entry={"type": "local"},
        environment_key="environment",
        command_is_list=True,
    ),
}


def park_seconds(reported_name: str, configured: float | None, *, sends_progress: bool) -> float:
    """An hour, or as much of it as the client will wait."""
    known = (client.patience for client in CLIENTS.values() if client.reported_name == reported_name)
    patience = configured or next(known, _USUAL_PATIENCE)[0 if sends_progress else 1]
    return min(HOUR, max(patience - _SLACK_SECONDS, patience / 2))
