"""The options that tools and flows share, with their limits. They load no browser."""

from typing import Annotated, Literal

from pydantic import Field

from annotate_mcp.imaging.fields import plainly

USUAL_WAIT_MS = 5000
LONGEST_WAIT_MS = 120_000
USUAL_CONTEXT = 6
USUAL_PADDING = 16

Window = Literal["agent", "review"]
LoadState = Literal["load", "domcontentloaded", "networkidle", "commit"]
Button = Literal["left", "middle", "right"]
OptionKey = Literal["value", "label", "index"]
Text = Annotated[str, Field(coerce_numbers_to_str=True)]
Milliseconds = Annotated[float, Field(ge=0, le=LONGEST_WAIT_MS), plainly("integer")]
Side = Annotated[int, Field(ge=100, le=8000)]
Scale = Annotated[float, Field(ge=0.5, le=4)]
ControlCount = Annotated[int, Field(ge=0, le=100), plainly("integer")]
Padding = Annotated[int, Field(ge=0, le=1000), plainly("integer")]
