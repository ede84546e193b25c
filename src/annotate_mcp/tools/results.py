"""Tool results that stay within what clients accept."""

import base64
from collections.abc import Sequence

import anyio
from mcp.types import CallToolResult, ImageContent, TextContent

from annotate_mcp.clients import RESULT_PICTURE_BYTES
lazy from annotate_mcp.imaging import encode_within


def text(words: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=words.strip())])


async def illustrated(words: str, pngs: Sequence[bytes]) -> CallToolResult:
    result = text(words)
    if pngs:
        result.content += await anyio.to_thread.run_sync(_pictures, pngs)
    return result


def _pictures(pngs: Sequence[bytes]) -> list[ImageContent]:
    all_fit = sum(map(len, pngs)) <= RESULT_PICTURE_BYTES
    share = RESULT_PICTURE_BYTES // (1 if all_fit else len(pngs))
    encoded = (encode_within(png, share) for png in pngs)
    return [
        ImageContent(data=base64.b64encode(each.data).decode(), mime_type=each.mime_type) for each in encoded
    ]
