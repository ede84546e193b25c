"""Stands in for both users: an agent on a real MCP client, and a reviewer at a real, headed browser."""
