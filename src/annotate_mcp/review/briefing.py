"""Marks and batches as the Markdown that the agent reads."""

from collections.abc import Callable
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from annotate_mcp.geometry import Box
from annotate_mcp.review import markdown
from annotate_mcp.review.handoff import NoBatch, Offer, unacknowledged
from annotate_mcp.review.models import Batch, Element, Kind, Mark
from annotate_mcp.review.operations import name_ids
from annotate_mcp.review.store import Store

if TYPE_CHECKING:
    from jinja2 import Environment

# Bytes that a mark's page data may take, which with its heading and remarks makes 600 and 1,500.
_BUDGET: dict[Kind, int] = {"pin": 480, "stroke": 1380}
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
        while True:
            text = self._render("listing", marks=marks[:shown], left_out=marks[shown:], may_read=may_read)
            size = len(text.encode())
            if most_bytes is None or size <= most_bytes or shown == 1:
                return text
            shown = max(1, shown * most_bytes // size)

    def closed(self, marks: list[Mark]) -> str:
        return self._render("closed", marks=marks, open=self._handed_over())

    def _handed_over(self, but: Batch | None = None) -> list[int]:
        """Open marks that some wait has returned."""
        state = self._store.read()
        offered = {
            mark_id for batch in state.batches if batch.offers and batch is not but for mark_id in batch.marks
        }
        return [mark.id for mark in state.marks if mark.status == "sent" and mark.id in offered]

    def _page_data(self, mark: Mark) -> str:
        """The fullest account of a mark's elements that fits its budget."""
        shot = self._store.shot(mark.id)
        shot_name = self._named(shot) if shot.exists() else None
        most = len(mark.elements)
        # A pin's outer elements are only named, so it keeps them all; a drawing sheds its last ones.
        counts = [most] if mark.kind == "pin" else range(most, 0, -1)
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
            if len(text.encode()) <= _BUDGET[mark.kind]:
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


def _by_page(marks: list[Mark]) -> list[tuple[str, list[Mark]]]:
    """Runs of marks made on one page at one size, each with the line that says so."""

    def page(mark: Mark) -> str:
        viewport = mark.viewport
        size = f"{viewport.width}×{viewport.height} @{round(viewport.pixel_ratio, 2):g}x, {viewport.device}"
        return f"{markdown.inline(markdown.clipped(mark.url, 200))} · {size}"

    return [(line, list(run)) for line, run in groupby(marks, page)]
