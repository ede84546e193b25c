"""The messages between the panel and the server. `overlay/src/protocol.ts` is generated from these."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Base64Bytes, Field, TypeAdapter

from annotate_mcp.geometry import Box, Point, Value
from annotate_mcp.review import AgentState
from annotate_mcp.review.models import (
    MAX_FRAME_DEPTH,
    MAX_REFERENCE_BYTES,
    Author,
    Edit,
    Kind,
    PageText,
    Placement,
    Reference,
    Reply,
    Selector,
    Shape,
    Status,
    Strokes,
    Viewport,
    Words,
)

BINDING = "__annotate__"
VIEWER = "annotate.viewer"
"""The symbol under which the page of a figure has its viewer."""
MAX_MESSAGE_LENGTH = MAX_REFERENCE_BYTES * 3 // 2  # Room for a picture in base64.

ACCENT = "#d81b60"
AGENT_COLOR = "#2459d6"
INK_WIDTH = 3
BADGE_SIZE = 20


def _without_findings(placement: Placement) -> Placement:
    elements = [each.model_copy(update={"source": None, "styles": None}) for each in placement.elements]
    return placement.model_copy(update={"elements": elements, "script": None})


Proposed = Annotated[Placement, AfterValidator(_without_findings)]
"""It comes from the page, and only the server says where an element is written."""


class Secrets(Value):
    """Made at each launch and passed to the init script, out of the page's reach."""

    binding: str
    """Shows the server that a call comes from the panel."""
    port: str
    """Shows the panel that a port comes from the page side."""
    frames: str
    """From it come the passwords that show a frame that a port leads to the panel."""


class Figure(Value):
    """What the viewer is given to show."""

    markup: str
    unit: Literal["viewBox", "pixels"]
    version: str


class Sighted(Value):
    id: int
    box: Box
    badge: Point
    element: Box | None
    """None while the mark is detached."""
    clipped: bool
    """Scrolled out of an inner scroller."""
    strokes: Strokes | None = None
    """The lines under marked text, which wraps anew, or a drawing at its figure's zoom."""
    is_rescaled: bool = False
    """Its figure is at another zoom than it was marked at."""
    renamed: PageText | None = None

    def is_within(self, area: Box) -> bool:
        return area.holds(Box.at(self.box.centre)) and not self.clipped


class Sighting(Value):
    """Where a document's marks are at one moment."""

    viewport: Viewport
    marks: list[Sighted]
    pin: Proposed | None = None
    """On the look's `target`."""

    def of(self, mark_id: int) -> Sighted | None:
        return next((seen for seen in self.marks if seen.id == mark_id), None)


class Preferences(Value):
    """The toolbar's place is its share, from 0 to 1, of the room that it has to move in."""

    x: float = Field(default=1, ge=0, le=1)
    y: float = Field(default=1, ge=0, le=1)
    is_collapsed: bool = False
    hides_sent: bool = False


class Start(Value):
    """A panel's frame asks for its code."""

    type: Literal["start"]


class Pull(Value):
    """Answered when there is news."""

    type: Literal["pull"]


class Place(Value):
    """A draft's new or changed place. With `capture`, the overlay stays hidden until the answer."""

    type: Literal["place"]
    draft: int
    placement: Proposed
    capture: bool


class Attach(Value):
    """Answered with the picture's name."""

    type: Literal["attach"]
    draft: int
    data: Base64Bytes


class Keep(Value):
    """The words so far, to be saved should the page go away under the note box."""

    type: Literal["keep"]
    draft: int
    edit: Edit


class Save(Value):
    type: Literal["save"]
    draft: int
    edit: Edit


class Discard(Value):
    type: Literal["discard"]
    draft: int


class Move(Value):
    """The overlay stays hidden until the answer."""

    type: Literal["move"]
    id: int
    placement: Proposed


class FindSource(Value):
    """Answered with the line of a stored mark, by its id, or of a draft's new place, by its token."""

    type: Literal["find source"]
    draft: int
    subject: int | str


class OpenSource(Value):
    """Open that line in the reviewer's editor."""

    type: Literal["open source"]
    draft: int
    subject: int | str


class Unlink(Value):
    type: Literal["unlink"]
    id: int


class Erase(Value):
    type: Literal["erase"]
    ids: list[int]


class Undo(Value):
    type: Literal["undo"]


class Hold(Value):
    type: Literal["hold"]
    ids: list[int]
    held: bool


class DescribeBatch(Value):
    type: Literal["describe batch"]
    note: str


class Send(Value):
    type: Literal["send"]
    ids: list[int]
    note: str


class Resend(Value):
    type: Literal["resend"]
    batches: list[int]


class Brief(Value):
    """Answered with a briefing for the clipboard."""

    type: Literal["brief"]
    ids: list[int]
    note: str


class Thumbnail(Value):
    type: Literal["thumbnail"]
    of: int | Reference
    view: Literal["small", "before", "after"]


class Read(Value):
    type: Literal["read"]
    id: int


class Accept(Value):
    type: Literal["accept"]
    id: int


class DismissStatus(Value):
    type: Literal["dismiss status"]


class InView(Value):
    """A mark that lacks its after picture has come into view."""

    type: Literal["in view"]


class Visit(Value):
    """Go to a mark's page."""

    type: Literal["visit"]
    id: int


class Resize(Value):
    type: Literal["resize"]
    width: int = Field(ge=100, le=8000)


class Prefer(Value):
    type: Literal["prefer"]
    preferences: Preferences


class Answer(Value):
    type: Literal["answer"]
    origin: str
    allowed: bool


class Pose(Value):
    """Keep the elements at these paths hovered and focused, with those around them. Empty paths let go."""

    type: Literal["pose"]
    frames: list[Selector] = Field(max_length=MAX_FRAME_DEPTH)
    """The way to their document."""
    hovered: list[Selector] = Field(max_length=32)
    focused: list[Selector] = Field(max_length=32)


class Attend(Value):
    """The reviewer is in this tab."""

    type: Literal["attend"]


class Report(Value):
    """The result of a `Look`. The overlay stays as it is until the answer."""

    type: Literal["report"]
    ticket: int
    sighting: Sighting


Action = (
    Place
    | Attach
    | Save
    | Discard
    | Move
    | FindSource
    | OpenSource
    | Unlink
    | Erase
    | Undo
    | Hold
    | DescribeBatch
    | Send
    | Resend
    | Brief
    | Thumbnail
    | Read
    | Accept
    | DismissStatus
    | Resize
    | Prefer
    | Answer
)
PanelCommand = Action | Visit | Pull | Keep | Pose | Attend | InView | Report
Command = Start | PanelCommand
COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


class MarkView(Value):
    id: int
    token: str
    kind: Kind
    status: Status
    author: Author
    words: Words
    group: int | None
    subject: str
    page: str
    replies: list[Reply]
    unread: bool
    accepted: bool
    retired: bool
    awaits_agent: bool
    after: Literal["changed", "unchanged"] | None
    shape: Shape | None
    """None for a mark on another page."""


class Look(Value):
    """Asks where the marks are, with the overlay hidden for a picture if `veiled`."""

    ticket: int
    veiled: bool
    reveal: int | None
    """A mark to scroll to first."""
    target: list[str] | None
    """The path of an element to describe a pin on."""


class Arrival(Value):
    """A mark to show on coming to its page: with `note`, in its note box, as the reviewer left it."""

    id: int
    note: str | None


class Situation(Value):
    agent: AgentState
    unconfirmed: list[int]
    notice: str | None
    file_fault: str | None
    """Why the tab shows an older version of its file."""
    status_line: str | None
    asked: list[str]
    is_current_tab: bool
    can_undo: bool
    held_back: list[int]
    batch_note: str
    preferences: Preferences


class Update(Value):
    changed: list[MarkView]
    removed: list[int]
    situation: Situation
    looks: list[Look]
    arrival: Arrival | None


class Outcome(Value):
    error: str | None = None
    update: Update | None = None
    ids: list[int] = Field(default_factory=list)
    text: str | None = None
