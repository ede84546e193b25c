"""The messages between the panel and the server. `overlay/src/protocol.ts` is generated from these."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from annotate_mcp.geometry import Box, Point, Value
from annotate_mcp.review import AgentState
from annotate_mcp.review.models import Kind, Placement, Shape, Status, Viewport

BINDING = "__annotate__"
MAX_MESSAGE_LENGTH = 4_000_000

ACCENT = "#d81b60"
INK_WIDTH = 3
BADGE_SIZE = 20


class Secrets(Value):
    """Made at each launch and passed to the init script, out of the page's reach."""

    binding: str
    """Shows the server that a call comes from the panel."""
    port: str
    """Shows the panel that a port comes from the page side."""


class Sighted(Value):
    id: int
    box: Box
    badge: Point
    element: Box | None
    """None while the mark is detached."""
    clipped: bool
    """Scrolled out of an inner scroller."""


class Sighting(Value):
    """Where a document's marks are at one moment."""

    viewport: Viewport
    marks: list[Sighted]


class Pull(Value):
    """Answered when there is news."""

    type: Literal["pull"]


class Place(Value):
    """A draft was begun or extended. With `capture`, the overlay stays hidden until the answer."""

    type: Literal["place"]
    draft: int
    placement: Placement
    capture: bool


class Keep(Value):
    """The words so far, to be saved should the page go away under the note box."""

    type: Literal["keep"]
    draft: int
    note: str


class Save(Value):
    type: Literal["save"]
    draft: int
    note: str


class Discard(Value):
    type: Literal["discard"]
    draft: int


class Erase(Value):
    type: Literal["erase"]
    id: int


class Send(Value):
    type: Literal["send"]
    ids: list[int]


class Answer(Value):
    type: Literal["answer"]
    origin: str
    allowed: bool


class Attend(Value):
    """The reviewer is in this tab."""

    type: Literal["attend"]


class Report(Value):
    """The result of a `Look`. The overlay stays as it is until the answer."""

    type: Literal["report"]
    ticket: int
    sighting: Sighting


Command = Pull | Place | Keep | Save | Discard | Erase | Send | Answer | Attend | Report
COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


class MarkView(Value):
    id: int
    token: str
    kind: Kind
    status: Status
    note: str
    subject: str
    page: str
    reply: str | None
    shape: Shape | None
    """None for a mark on another page."""


class Look(Value):
    """Asks where the marks are, with the overlay hidden for a picture if `veiled`."""

    ticket: int
    veiled: bool


class Situation(Value):
    agent: AgentState
    asked: list[str]
    is_current_tab: bool


class Update(Value):
    changed: list[MarkView]
    removed: list[int]
    situation: Situation
    looks: list[Look]


class Outcome(Value):
    error: str | None = None
    update: Update | None = None
    saved: int | None = None
