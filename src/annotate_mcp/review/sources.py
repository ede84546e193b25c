"""Where in the project an element comes from, and what styles it. The server finds these; no page says them."""

from annotate_mcp.geometry import Value


class Source(Value):
    file: str
    """Relative to the project."""
    line: int


class Style(Value):
    name: str
    value: str
    source: Source | None = None
