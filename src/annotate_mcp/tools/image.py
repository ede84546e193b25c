"""The image tools."""

from mcp.server.mcpserver.tools import Tool

from annotate_mcp.session import Session
from annotate_mcp.settings import Settings


def image_tools(session: Session, settings: Settings) -> list[Tool]:
    return []
