"""Marks and batches as the Markdown that the agent reads."""

from collections.abc import Callable
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from annotate_mcp.geometry import Box
from annotate_mcp.review import markdown
from annotate_mcp.review.groups import by_note
from annotate_mcp.review.handoff import NoBatch, Offer, unacknowledged
from annotate_mcp.review.models import Batch, Element, Mark
from annotate_mcp.review.operations import Closing, name_ids
from annotate_mcp.review.store import Store

if TYPE_CHECKING:
    from jinja2 import Environment

# Bytes that a mark's page data may take, which with its heading and remarks makes 600 and 1,500.
_PIN_BUDGET, _DRAWING_BUDGET = 480, 1380
# Ever shorter ways to write an element: the most bytes of each text, and of the selector.
_BREVITY = ((80, 240), (40, 160), (20, 100), (10, 0))


class Briefings:
    def __init__(self, store: Store, project: Path) -> None:
        self._store = store
        self._project = project

    def offer(self, offer: Offer) -> str:
        return self._render(
            "offer",
            batch=offer.batch,
            marks=offer.marks,
            more_waiting=offer.more_waiting,
            also_open=self._handed_over(but=offer.batch),
        )

    def no_batch(self, reason: NoBatch, *, window_is_open: bool) -> str:
        return self._render(
            "no_batch", reason=reason, window_is_open=window_is_open, open=self._handed_over()
        )

    def inbox_batches(self) -> list[Batch]:
        """Every batch that is not yet acknowledged, or else the last one sent."""
        state = self._store.read()
        return unacknowledged(state) or state.batches[-1:]

    def inbox(self) -> str:
        state = self._store.read()
        return self._render(
            "inbox", batches=[(batch, state.marks_of(batch)) for batch in self.inbox_batches()]
        )

    def listing(
        self,
        marks: list[Mark],
        *,
        may_read: Callable[[str], bool] = lambda _url: True,
        most_bytes: int | None = None,
    ) -> str:
        shown = len(marks)
        pages = [] if marks else list(dict.fromkeys(mark.url for mark in self._store.read().marks))
        while True:
            text = self._render(
                "listing",
                marks=marks[:shown],
                left_out=marks[shown:],
                elsewhere=pages[:10],
                may_read=may_read,
            )
            size = len(text.encode())
            if most_bytes is None or size <= most_bytes or shown == 1:
                return text
            shown = max(1, shown * most_bytes // size)

    def closed(self, closing: Closing) -> str:
        return self._render("closed", closing=closing, open=self._handed_over())

    def to_paste(self, marks: list[Mark], note: str) -> str:
        """For an agent that is not attached, and so has no tools to be told about."""
        return self._render("to_paste", marks=marks, note=note)

    def pictures(self, marks: list[Mark]) -> list[Path]:
        """Shots and reference pictures, in the order in which a briefing names them."""
        named = (
            path
            for places in by_note(marks)
            for path in (
                *map(self._store.reference, places[0].references),
                *(self._store.shot(mark.id) for mark in places),
            )
        )
        return [path for path in named if path.exists()]

    def _handed_over(self, but: Batch | None = None) -> list[int]:
        """Open marks that some wait has returned."""
        state = self._store.read()
        others = state.queued_ids().union(but.marks if but else ())
        return [mark.id for mark in state.marks if mark.status == "sent" and mark.id not in others]

    def _page_data(self, mark: Mark) -> str:
        """The fullest account of a mark's elements that fits its budget."""
        shot = self._store.shot(mark.id)
        shot_name = self._named(shot) if shot.exists() else None
        most = len(mark.elements)
        # Only what a drawing covers is a list that can lose its end.
        counts = range(most, 0, -1) if mark.kind in ("stroke", "box") else [most]
        attempts = [(count, brevity) for count in counts for brevity in _BREVITY[:2]]
        for count, (text_bytes, selector_bytes) in attempts + [(counts[-1], each) for each in _BREVITY[2:]]:
            text = self._render(
                "page_data",
                mark=mark,
                elements=mark.elements[:count],
                shot=shot_name,
                text_bytes=text_bytes,
                selector_bytes=selector_bytes,
            )
            if len(text.encode()) <= (_PIN_BUDGET if mark.kind == "pin" else _DRAWING_BUDGET):
                break
        return text.rstrip()

    def _named(self, path: Path) -> str:
        return (path.relative_to(self._project) if path.is_relative_to(self._project) else path).as_posix()

    def _render(self, template: str, **values: object) -> str:
        return self._templates.get_template(f"{template}.md.j2").render(values).strip() + "\n"

    def warm_up(self) -> None:
        """Compile the templates now, so that the first Send does not pay for it."""
        for name in self._templates.list_templates():
            self._templates.get_template(name)

    @cached_property
    def _templates(self) -> "Environment":
        import jinja2

        templates = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        templates.filters.update(
            blockquote=markdown.blockquote,
            clipped=markdown.clipped,
            code=markdown.code,
            inline=markdown.inline,
            quoted=markdown.quoted,
            box=_box,
            by_page=_by_page,
            count_of=count_of,
            ids=name_ids,
            page=_page,
            reference=lambda name: self._named(self._store.reference(name)),
            page_data=self._page_data,
            short_name=_short_name,
        )
        templates.globals["folder"] = self._named(self._store.folder)
        return templates


def count_of(number: int, singular: str, plural: str = "") -> str:
    return f"{number} {singular if number == 1 else plural or singular + 's'}"


def _box(box: Box) -> str:
    size = f" {box.width:.0f}×{box.height:.0f}" if box.width or box.height else ""
    return f"{box.x:.0f},{box.y:.0f}{size}"


def _short_name(element: Element) -> str:
    if element.testid:
        return f"{element.tag}[testid={element.testid}]"
    if element.id:
        return f"{element.tag}#{element.id}"
    return ".".join([element.tag, *(element.classes or "").split()[:1]])


def _page(mark: Mark) -> str:
    viewport = mark.viewport
    size = f"{viewport.width}×{viewport.height} @{round(viewport.pixel_ratio, 2):g}x, {viewport.device}"
    return f"{markdown.inline(markdown.clipped(mark.url, 200))} · {size}"


def _by_page(marks: list[Mark]) -> list[tuple[str, list[list[Mark]]]]:
    """Runs of notes made on one page at one size, each with the line that says so."""
    return [(line, list(run)) for line, run in groupby(by_note(marks), lambda places: _page(places[0]))]
