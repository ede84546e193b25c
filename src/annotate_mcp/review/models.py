"""What `store.json` holds. Places are CSS pixels of the top document unless a field says otherwise."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field, field_validator

from annotate_mcp.geometry import Box, Coordinate, Point, Value
from annotate_mcp.review.figures import FigureAnchor, OnFigure, Part
from annotate_mcp.review.sources import Source, Style

FORMAT = 1

MAX_MARKS = 10_000
MAX_NOTE_LENGTH = 20_000
MAX_REPLIES = 200  # Of the agent, on one mark.
MAX_STATUS_LENGTH = 1_000
MAX_POINTS = 20_000  # In one drawing; a ring takes about 40.
MAX_REFERENCES = 6
MAX_REFERENCE_BYTES = 20_000_000
MAX_QUOTE_LENGTH = 1_000
MAX_ELEMENTS = 12
MAX_FRAME_DEPTH = 16
MAX_TEXT_LENGTH = 120
MAX_SELECTOR_LENGTH = 4_000

Kind = Literal["pin", "stroke", "box", "arrow", "text"]
Author = Literal["agent", "reviewer"]
Status = Literal["draft", "sent", "resolved", "dismissed"]

PageText = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
Selector = Annotated[str, Field(max_length=MAX_SELECTOR_LENGTH)]
Reference = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Stroke = Annotated[list[tuple[Coordinate, Coordinate]], Field(min_length=1)]


def _within_point_limit(strokes: list[Stroke]) -> list[Stroke]:
    if sum(map(len, strokes)) > MAX_POINTS:
        raise ValueError(f"a drawing holds at most {MAX_POINTS:,} points")
    return strokes


def _splittable(url: str) -> str:
    urlsplit(url)
    return url


Strokes = Annotated[list[Stroke], AfterValidator(_within_point_limit)]
Url = Annotated[str, AfterValidator(_splittable)]
Time = Annotated[datetime, AfterValidator(lambda time: time if time.tzinfo else time.replace(tzinfo=UTC))]


class Viewport(Value):
    width: int = Field(gt=0, le=100_000)
    height: int = Field(gt=0, le=100_000)
    pixel_ratio: float = Field(gt=0, le=100)
    scroll: Point

    @property
    def box(self) -> Box:
        return Box(x=self.scroll.x, y=self.scroll.y, width=self.width, height=self.height)

    @property
    def device(self) -> str:
        widest = {"phone": 599, "tablet": 1024, "laptop": 1599}
        return next((name for name, width in widest.items() if self.width <= width), "desktop")


class Container(Value):
    """The row or card that tells an element from its twins."""

    kind: Literal["row", "item", "card", "form", "dialog", "section"]
    name: PageText


class Element(Value):
    tag: PageText
    selector: Selector
    box: Box
    id: PageText | None = None
    testid: PageText | None = None
    classes: PageText | None = None
    role: PageText | None = None
    name: PageText | None = None
    text: PageText | None = None
    within: Container | None = None
    end: Literal["from", "to"] | None = None
    """Which end of an arrow it is at."""
    source: Source | None = None
    styles: list[Style] | None = None
    part: Part | None = None


class Traits(Value):
    """What an element is recognised by, whether or not it is rendered."""

    tag: PageText
    id: PageText
    testid: PageText
    classes: PageText
    label: PageText
    text: PageText
    before: PageText
    after: PageText
    further_before: list[PageText] = Field(max_length=8)
    """The runs of text beyond `before`, nearest first."""
    further_after: list[PageText] = Field(max_length=8)
    detail: PageText
    """A digest of what it leads to or shows: its address, type or icon."""
    children: PageText
    """Their tags."""
    seats: PageText
    """Its index and number of siblings, then its parent's, and so on: `2/5 0/1`."""
    rings: PageText
    """Digests of the text that each ancestor adds around it, innermost first."""


class Landmark(Value):
    """A run of text that the page had only once."""

    text: PageText
    offset: int
    """How many runs after the element it came, or if negative, before."""


class Passage(Value):
    """A stretch of an element's `textContent`."""

    start: int = Field(ge=0)
    length: int = Field(gt=0)
    opening: PageText


class Anchor(Value):
    token: PageText
    """Lets the document in which the mark was made keep hold of the very node."""
    path: list[Selector] = Field(max_length=32)
    """One selector for the document and one for each shadow root on the way."""
    traits: Traits
    within: list[PageText] = Field(max_length=8)
    """Words that only its row or card had."""
    within_size: int = Field(ge=0)
    """How many runs of text that had besides the element's, which a new wrapper leaves alone."""
    twins: int = Field(ge=0)
    """How many other elements said the same."""
    twins_before: int = Field(ge=0)
    """Of those, how many came before it in its row or card."""
    twins_after: int = Field(ge=0)
    look_is_unique: bool
    """No twin had its tag, classes and detail."""
    bystanders: list[PageText] = Field(max_length=64)
    """Digests of the other elements that could be taken for it once it has gone."""
    landmarks: list[Landmark] = Field(max_length=8)
    tag_count: int = Field(ge=0)
    """How many elements of its tag there were."""
    testid_is_unique: bool
    share: Point
    """Where the mark's centre, or an arrow's head, lies in the element, from 0 to 1 of its size."""
    beyond: Point
    """How many pixels from there the mark's centre lies."""
    is_on_words: bool = False
    """`share` is of the box around the element's words, which in a wide block is far smaller."""
    passage: Passage | None = None


class Frame(Value):
    """One step into a frame."""

    selector: Selector
    """Of its element, in the document around it."""
    origin: PageText
    key: Selector
    """Tells it from the other frames of that document, after a reload too."""


class Framing(Value):
    """Where a mark lies that is not in the top document."""

    path: list[Frame] = Field(min_length=1, max_length=MAX_FRAME_DEPTH)
    box: Box
    """In the frame's own document."""
    scale: float = Field(gt=0)
    """Pixels of the top document to one of the frame's."""


class Shape(Value):
    """A mark without its words: all that the page may know of it."""

    kind: Kind
    box: Box
    strokes: Strokes
    """From the top left of `box`, so that a drawing moves without stretching."""
    anchor: Anchor | FigureAnchor
    frame: Framing | None = None


class Placement(Shape):
    """A mark as the reviewer saw it when making it."""

    badge: Point
    """The centre of its number, from the top left of `box`."""
    viewport: Viewport
    elements: list[Element] = Field(min_length=1, max_length=MAX_ELEMENTS)
    hovered: bool = False
    """Its element was held in its hover state, and the shot shows that."""
    quote: Annotated[str, Field(max_length=MAX_QUOTE_LENGTH)] | None = None
    figure: OnFigure | None = None
    script: str | None = None
    """What makes the file that it is on, and is to be edited in its place."""


class Words(Value):
    """What the reviewer says in a note box."""

    note: str = ""
    references: list[Reference] = Field(default_factory=list)
    is_question: bool = False
    answer: str = ""


class Edit(Value):
    """What a note box did to stored marks: gave them `words` in place of `was`, and made them one group."""

    marks: list[int]
    words: Words
    was: Words


class Reply(Value):
    author: Author
    text: str


class Mark(Placement, extra="allow"):
    id: int
    status: Status = "draft"
    note: str
    references: list[Reference] = Field(default_factory=list)
    is_question: bool = False
    """It asks for a reply, and no change."""
    answer: str = ""
    """What the reviewer has written in its thread and not yet sent."""
    author: Author = "reviewer"
    """The agent's own pin has no note: its words are the first reply."""
    group: int | None = None
    """Shared by linked marks, which also share their words and status."""
    revised: bool = False
    """The reviewer changed it after sending it."""
    reopened: bool = False
    accepted: bool = False
    answered: bool = False
    """The agent has replied since it was last sent."""
    unread: bool = False
    """The agent has said something that the reviewer has not opened."""
    after: Literal["changed", "unchanged"] | None = None
    """How the picture that was taken once it was resolved, or retired, compares with its shot."""
    retired: bool | None = None
    """Its figure has been drawn again since it was sent, and no longer shows it."""
    renamed: PageText | None = None
    """The id that its part has in the figure now, if that is another."""
    url: Url
    placed_box: Box
    """`box` follows the element; this stays with `viewport`, `elements` and the shot."""
    attached: bool = True
    replies: list[Reply] = Field(default_factory=list)
    created_at: Time

    @property
    def is_closed(self) -> bool:
        return self.status in ("resolved", "dismissed")

    @property
    def last_speaker(self) -> Author | None:
        return self.replies[-1].author if self.replies else None

    @property
    def awaits_agent(self) -> bool:
        """An answer is all that a question asks for, and the agent's own pin asks it for nothing."""
        is_settled = self.answered and (self.is_question or self.author == "agent")
        return self.status == "sent" and not is_settled

    @property
    def is_on_space(self) -> bool:
        """On no part of its figure."""
        return bool((part := self.elements[0].part) and part.is_space)

    @property
    def has_moved(self) -> bool:
        """By more than rounding can account for. On a figure, a box says more of the zoom than of that."""
        shift = max(abs(self.box.x - self.placed_box.x), abs(self.box.y - self.placed_box.y))
        return shift > 1 and not self.figure


class Batch(Value, extra="allow"):
    id: int
    marks: list[int]
    note: str = ""
    state: Literal["queued", "offered", "acknowledged"] = "queued"
    offers: int = 0
    taken_by: str | None = None
    """The agent that it stays with, for as long as that one is there."""
    continues: int | None = None
    """The batch that it is the rest of, which was too large for one answer."""
    resent: bool = False
    problems: list[str] = Field(default_factory=list)
    """Console errors and failed requests on its pages."""
    sent_at: Time


class State(BaseModel, extra="allow", defer_build=True):
    """Fields that it does not know are kept, here and in marks and batches."""

    version: Literal[1]
    marks: list[Mark]
    batches: list[Batch]
    """In the order of delivery."""
    last_mark_id: int = 0
    last_batch_id: int = 0
    held_back: list[int] = Field(default_factory=list)
    """Drafts that the reviewer has unticked."""
    batch_note: str = ""
    """About the whole of the next batch."""
    reviewed_origins: list[str] = Field(default_factory=list)
    """Where the reviewer has sent marks from."""
    status_line: str | None = None
    """What the agent last said of no mark in particular."""
    notice: str | None = None
    """What became of a damaged store, until an agent has been told."""

    @field_validator("marks", "batches")
    @classmethod
    def _have_own_ids(cls, records: list[Mark] | list[Batch]) -> list[Mark] | list[Batch]:
        if len({record.id for record in records}) < len(records):
            raise ValueError("two have the same id")
        return records

    def next_batch_id(self) -> int:
        self.last_batch_id = 1 + max([self.last_batch_id, *(batch.id for batch in self.batches)])
        return self.last_batch_id

    def change_batches(self, ids: Collection[int], **change: object) -> None:
        self.batches = [
            batch.model_copy(update=change) if batch.id in ids else batch for batch in self.batches
        ]

    def marks_of(self, batch: Batch) -> list[Mark]:
        ids = set(batch.marks)
        return [mark for mark in self.marks if mark.id in ids]

    def with_groups(self, ids: Collection[int]) -> list[Mark]:
        """Those marks, and all that are linked to them."""
        wanted = set(ids)
        groups = {mark.group for mark in self.marks if mark.id in wanted} - {None}
        return [mark for mark in self.marks if mark.id in wanted or mark.group in groups]

    def still_in_place(self, mark: Mark) -> Mark | None:
        """That mark as it is now, unless it has been erased or dragged away."""
        return next((each for each in self.marks if (each.id, each.anchor) == (mark.id, mark.anchor)), None)

    def put(self, changed: Iterable[Mark]) -> None:
        by_id = {mark.id: mark for mark in (*self.marks, *changed)}
        self.marks = sorted(by_id.values(), key=lambda mark: mark.id)

    def unbatch(self, ids: Collection[int]) -> None:
        """Take marks out of their batches, and drop the batches that then have nothing left to say."""
        gone = set(ids)
        thinned = (
            batch.model_copy(update={"marks": [each for each in batch.marks if each not in gone]})
            if gone.intersection(batch.marks)
            else batch
            for batch in self.batches
        )
        self.batches = [
            batch for batch in thinned if batch.marks or (batch.note and batch.state != "acknowledged")
        ]

    def unsent(self, marks: list[Mark]) -> list[Mark]:
        """What has changed since it was sent must be sent again."""
        self.unbatch([mark.id for mark in marks])
        again = {"status": "draft", "revised": True, "accepted": False, "after": None, "retired": None}
        return [
            mark if mark.status == "draft" else mark.model_copy(update=again | {"reopened": mark.is_closed})
            for mark in marks
        ]

    def queued_ids(self) -> set[int]:
        """The marks that are sent, and that no wait has returned yet."""
        return {mark_id for batch in self.batches if batch.state == "queued" for mark_id in batch.marks}
