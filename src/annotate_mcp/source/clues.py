"""What `overlay/src/source/clues.ts` reads from an element. It is the page's word, and is only a lead."""

from typing import Annotated

from pydantic import Field

from annotate_mcp.geometry import Value

LONGEST_TEXT = 300

Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Texts = Annotated[dict[Text, Text], Field(max_length=24)]


class Sketch(Value):
    tag: Text
    attributes: Texts
    words: Text
    """Its own, without those of the elements in it."""


class Looks(Sketch):
    """An element and its surroundings, by which its tag can be known in a file."""

    ancestors: list[Sketch] = Field(max_length=5)
    descendants: list[Sketch] = Field(max_length=8)
    before: Sketch | None
    after: Sketch | None


class Step(Value):
    """One tag on the way outwards: the element's own, then that of the component which rendered it."""

    tag: Text
    owner: Text | None = None
    """The component in whose code the tag is written."""
    file: Annotated[str, Field(max_length=4096)] | None = None
    line: int | None = None
    column: int | None = None
    stack: int | None = None
    props: Texts
    is_vague: bool = False
    """The tag is written in this file or in a later step's."""


class Clues(Value):
    looks: Looks
    styles: dict[Text, Text]
    """Computed values."""
    steps: list[Step] = Field(max_length=24)
    creation: int | None = None
    """The stack on which a plain script made the element."""
