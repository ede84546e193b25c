"""Loads the MCP SDK, which is most of the server's start, without the parts that a session may never use."""

import sys
from importlib import import_module

from pydantic import BaseModel


def load_sparingly() -> None:
    """Its client, its web server and most of its models wait for their first use."""
    mode, chooser = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
    sys.set_lazy_imports_filter(lambda importer, *_: (importer or "").partition(".")[0] == "mcp")
    sys.set_lazy_imports("all")
    BaseModel.model_config["defer_build"] = True
    try:
        import_module("mcp.server.mcpserver").MCPServer  # noqa: B018 - Only a use loads it.
    finally:
        del BaseModel.model_config["defer_build"]
        sys.set_lazy_imports(mode)
        sys.set_lazy_imports_filter(chooser)
