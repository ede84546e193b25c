"""The media tools."""

from mcp.server.mcpserver.tools import Tool

from annotate_mcp.session import Session
from annotate_mcp.settings import Settings


def media_tools(session: Session, settings: Settings) -> list[Tool]:
    return []
