"""Tool results that stay within what clients accept."""

import base64
import json
import struct
from collections.abc import Mapping, Sequence

import anyio
from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent

from annotate_mcp.clients import RESULT_PICTURE_BYTES, RESULT_PICTURE_SIDE
lazy from annotate_mcp.imaging import Encoded, encode_within, load


def text(words: str) -> CallToolResult:
    return verbatim(words.strip())


def verbatim(words: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=words)])


def with_facts(attachments: Sequence[ContentBlock], facts: Mapping[str, object]) -> CallToolResult:
    """And one line of JSON, without the facts that are None."""
    line = json.dumps({name: fact for name, fact in facts.items() if fact is not None}, separators=(",", ":"))
    return CallToolResult(content=[*attachments, TextContent(text=line)])


async def illustrated(words: str, pngs: Sequence[bytes]) -> CallToolResult:
    result = text(words)
    if pngs:
        result.content += await anyio.to_thread.run_sync(_pictures, pngs)
    return result


def attachment(picture: Encoded) -> ImageContent:
    return _content(picture.data, picture.mime_type)


def _pictures(pngs: Sequence[bytes]) -> list[ImageContent]:
    all_fit = sum(map(len, pngs)) <= RESULT_PICTURE_BYTES
    share = RESULT_PICTURE_BYTES // (1 if all_fit else len(pngs))
    return [
        _content(png, "image/png")
        if len(png) <= share and max(_size_of(png)) <= RESULT_PICTURE_SIDE
        else attachment(encode_within(load(png), share, "jpeg"))
        for png in pngs
    ]


def _size_of(png: bytes) -> tuple[int, int]:
    """From its header, so that a picture which fits loads no Pillow. One that is cut short has no size."""
    return struct.unpack(">II", png[16:24].ljust(8, b"\0"))


def _content(data: bytes, mime_type: str) -> ImageContent:
    return ImageContent(data=base64.b64encode(data).decode(), mime_type=mime_type)
