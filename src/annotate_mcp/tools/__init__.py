"""The MCP tools: one thin module for each set."""
