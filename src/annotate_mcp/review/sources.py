"""Where in the project an element comes from, and what styles it. The server finds these, never a page."""

from annotate_mcp.geometry import Value


class Line(Value):
    file: str
    """Relative to the project."""
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Source(Line):
    is_guess: bool = False
    """Found by likeness, and not vouched for by what built the page."""
    ties: tuple[Line, ...] = ()
    """Other lines that fit as well."""
    components: tuple[str, ...] = ()
    """The project's component that has this line, then the one that uses it, and so on."""
    used_at: Source | None = None
    """Where that first component is used: the place to change this one of its instances."""
    version: str | None = None
    """A digest of the file that the line is counted in."""


class Style(Value):
    name: str
    value: str
    """As computed."""
    rule: str | None = None
    """The selector of the rule that won. None where the browser's default or the layout decides."""
    source: Source | None = None
