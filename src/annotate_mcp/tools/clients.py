"""What MCP clients put up with."""

import math

HOUR = 3600
LONGEST_PARK_SECONDS = 8 * HOUR
PROGRESS_SECONDS = 15

# The most that one result may hold. Pictures are counted before base64, which makes them 900 KB.
RESULT_TEXT_BYTES = 24_000
RESULT_PICTURES = 6
RESULT_PICTURE_BYTES = 650_000

# Seconds after which a client, by its `clientInfo.name`, gives up on a call: with progress, and without.
_PATIENCE = {
    "claude-code": (math.inf, 1800),
    "Visual Studio Code": (math.inf, math.inf),
    "opencode": (math.inf, 60),
    "gemini-cli-mcp-client": (600, 600),
}
# Also the shortest that releases of Codex, Cursor and Claude Desktop have had.
_USUAL_PATIENCE = (60, 60)
_SLACK_SECONDS = 10


def park_seconds(client: str, *, sends_progress: bool) -> float:
    """An hour, or as much of it as the client will wait."""
    with_progress, without = _PATIENCE.get(client, _USUAL_PATIENCE)
    return min(HOUR, (with_progress if sends_progress else without) - _SLACK_SECONDS)
