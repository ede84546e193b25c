"""What a page says of its elements, and how that is put to the agent: quoted, as data."""

from pydantic import ConfigDict, JsonValue
from pydantic.alias_generators import to_camel

from annotate_mcp.geometry import Box, Point, Value
from annotate_mcp.review.markdown import code, inline, quoted


class Fact(Value):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class Mention(Fact):
    tag: str
    """With the element's id or class, such as `div#consent`."""
    text: str

    def __str__(self) -> str:
        return f"{code(self.tag)} {quoted(self.text)}" if self.text else code(self.tag)


class Element(Mention):
    type: str
    role: str
    label: str
    link: str
    name: str
    placeholder: str
    testid: str
    value: JsonValue = None
    checked: bool | None = None
    disabled: bool
    box: Box
    cover: Mention | None = None

    def __str__(self) -> str:
        # Text too long to give whole is a container's contents, and does not name it.
        return str(Mention(tag=self.tag, text=self.label or ("" if self.text.endswith("…") else self.text)))


class Listed(Element):
    id: int

    def line(self) -> str:
        words = {
            "text": self.text if self.label not in ("", self.text) else "",
            "name": self.name,
            "placeholder": self.placeholder if self.placeholder != self.label else "",
            "testid": self.testid,
            "link": self.link,
            "value": str(self.value or ""),
        }
        parts = [
            f"e{self.id} {Mention(tag=self.tag, text=self.label or self.text)}",
            self.role and f"role {inline(self.role)}",
            self.type not in ("", "text", self.role) and f"type {inline(self.type)}",
            *(f"{title} {quoted(text)}" for title, text in words.items() if text),
            self.checked is not None and ("checked" if self.checked else "unchecked"),
            self.disabled and "disabled",
            f"box {self.box}",
            self.cover and f"covered by {code(self.cover.tag)}",
        ]
        return " · ".join(part for part in parts if isinstance(part, str) and part)


class Summary(Element):
    """The first match of a target."""

    count: int
    grip: float
    is_control: bool
    is_password: bool
    field_type: str | None = None
    sent_to: str | None = None
    """Where its form goes."""


class Details(Element):
    selector: str
    visible: bool
    attributes: dict[str, str | None]


class Blocker(Mention):
    id: int
    kind: str
    share: float
    z_index: str
    box: Box

    def line(self) -> str:
        return (
            f"e{self.id} {inline(self.kind)} {self} · z-index {inline(self.z_index)} · "
            f"{self.share:.0%} of the viewport · box {self.box}"
        )


class Changes(Fact):
    """What an action has set off within a document."""

    is_closing: bool = False
    dialogs: tuple[str, ...] = ()
    objections: tuple[tuple[str, str], ...] = ()
    """Of the browser, to a form's fields."""

    def opened(self) -> list[str]:
        return [f"A dialog opened: {quoted(name)}." for name in self.dialogs[:3]]

    def objected(self) -> list[str]:
        fields = "; ".join(f"{quoted(name)}: {quoted(why)}" for name, why in self.objections[:10])
        return [f"These fields are not valid: {fields}."] if fields else []


class Pose(Fact):
    """An element as it is to be photographed, in the terms of its own frame."""

    before: Box
    """The viewport, before any scrolling to the element."""
    viewport: Box
    box: Box
    unclipped: Box
    """What the scrolling boxes around it leave of its box."""
    nearest: list[Box]


class FrameView(Fact):
    """Where a frame's document is drawn in the viewport around it."""

    corner: Point = Point(x=0, y=0)
    scale: float = 1
    floats: bool = False
    box: Box | None = None
    """The frame's own. The top document has none."""
    unclipped: Box | None = None
    is_distorted: bool = False
    """Rotated, mirrored or stretched, so that all that is known of a place is that it is in the frame."""

    def place(self, box: Box) -> Box:
        if self.is_distorted and self.box:
            return self.box
        corner = self.corner
        return Box(
            x=corner.x + box.x * self.scale,
            y=corner.y + box.y * self.scale,
            width=box.width * self.scale,
            height=box.height * self.scale,
        )

    def place_unclipped(self, box: Box) -> Box:
        """As much of it as shows through the frame."""
        placed = self.place(box)
        return placed.overlap(self.unclipped or placed)

    def within(self, outer: FrameView) -> FrameView:
        corner = outer.place(Box.at(self.corner)).centre
        return FrameView(
            corner=corner,
            scale=self.scale * outer.scale,
            floats=self.floats or outer.floats,
            box=self.box and outer.place(self.box),
            unclipped=self.unclipped and outer.place_unclipped(self.unclipped),
            is_distorted=self.is_distorted or outer.is_distorted,
        )
