"""Marks and batches as the Markdown that the agent reads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

lazy import jinja2

from annotate_mcp import urls
from annotate_mcp.review import markdown
from annotate_mcp.review.groups import by_note
from annotate_mcp.review.handoff import NoBatch, Offer, unacknowledged
from annotate_mcp.review.models import Batch, Element, Mark
from annotate_mcp.review.operations import Closing
from annotate_mcp.review.presence import Presence
from annotate_mcp.review.roster import SHELL
from annotate_mcp.review.store import Store
from annotate_mcp.review.wording import count_of, name_ids
lazy from annotate_mcp.review.templating import environment

ANSWER_BYTES = 24_000  # What every client shows of one result.
_FRAME_BYTES = 2_600  # Of those, for the page's problems and the lines around the notes.
# Bytes that a mark's page data may take, which with its heading and remarks makes 600 and 1,500.
_PIN_BUDGET, _DRAWING_BUDGET = 480, 1380
# Ever shorter ways to write an element: the most bytes of a text and of a selector, and the most texts.
_BREVITY = ((80, 240, 100), (40, 160, 30), (20, 100, 4), (10, 0, 1))


@dataclass(frozen=True)
class _Section:
    """One note as Markdown, with all that it was made from."""

    places: list[Mark]
    pictured: list[bool]
    readable: list[bool] | None
    page: str
    text: str


class Briefings:
    def __init__(self, store: Store, presence: Presence, project: Path) -> None:
        self._store = store
        self._presence = presence
        self._project = project
        self._in_shell = presence.agent == SHELL
        self._sections: dict[tuple[int, bool], _Section] = {}

    def offer(self, offer: Offer) -> str:
        text = self._render(
            "offer",
            batch=offer.batch,
            sections=self._sections_of(offer.marks),
            more_waiting=offer.more_waiting,
            also_open=self._handed_over(but=offer.batch),
        )
        return self._with_warning(text, "inbox.md")

    def fitting(self, marks: list[Mark], note: str = "") -> list[Mark]:
        """The first notes that one answer has room for. A note is never cut, so there is one at least."""
        return self._fitting(marks, len(markdown.blockquote(note).encode()), None)

    def no_batch(self, reason: NoBatch, *, window_is_open: bool) -> str:
        unread = [batch.id for batch in self._ours(unacknowledged(self._store.read())) if batch.offers > 1]
        return self._render(
            "no_batch", reason=reason, window_is_open=window_is_open, open=self._handed_over(), unread=unread
        )

    def inbox(self, *, whole: bool) -> tuple[str, list[Mark]]:
        """Every unacknowledged batch, or else the last one, as far as one answer goes; and its marks."""
        state = self._store.read()
        among = list if whole else self._ours
        batches = among(unacknowledged(state)) or among(state.batches)[-1:]
        texts: list[str] = []
        shown: list[Mark] = []
        for batch in batches:
            marks = state.marks_of(batch)
            fitting = marks if whole or batch.offers else self.fitting(marks, batch.note)
            text = self._render(
                "batch", batch=batch, sections=self._sections_of(fitting), left_out=_others(marks, fitting)
            )
            if texts and not whole and len("".join([*texts, text]).encode()) > ANSWER_BYTES - _FRAME_BYTES:
                break
            texts.append(text)
            shown += fitting
        text = self._render("inbox", texts=texts, left_out=[batch.id for batch in batches[len(texts) :]])
        return text if whole else self._with_warning(text, "inbox.md"), shown

    def listing(
        self, marks: list[Mark], *, may_read: Callable[[str], bool] = lambda _url: True, whole: bool
    ) -> str:
        shown = marks if whole else self._fitting(marks, 0, may_read)
        pages = (
            [] if marks else list(dict.fromkeys(urls.shown(mark.url) for mark in self._store.read().marks))
        )
        text = self._render(
            "listing",
            count=len(marks),
            sections=self._sections_of(shown, may_read),
            left_out=_others(marks, shown),
            elsewhere=pages[:10],
        )
        return text if whole else self._with_warning(text, "annotations.md")

    def in_full(self, mark: Mark, *, is_readable: bool) -> str:
        """One mark as in a listing, and then all that is known of its elements."""
        listing = self.listing([mark], may_read=lambda _url: is_readable, whole=False)
        return f"{listing}\n{self._render('elements', mark=mark)}" if is_readable else listing

    def closed(self, closing: Closing) -> str:
        return self._render("closed", closing=closing, open=self._handed_over())

    def to_paste(self, marks: list[Mark], note: str, title: str = "Review") -> str:
        """For a person, or an agent that is not attached and so has no tools to be told about."""
        return self._render(
            "to_paste", title=title, count=len(marks), sections=self._sections_of(marks), note=note
        )

    def forget_deleted(self) -> None:
        ids = {mark.id for mark in self._store.read().marks}
        self._sections = {key: section for key, section in self._sections.items() if key[0] in ids}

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

    def _fitting(self, marks: list[Mark], used: int, may_read: Callable[[str], bool] | None) -> list[Mark]:
        fitting: list[Mark] = []
        page, pictured = None, self._store.pictured_ids()
        for places in by_note(marks):
            section = self._section(places, pictured, may_read)
            heading = section.page if section.page != page else ""
            ids = ", ".join(str(mark.id) for mark in places)
            used += len(f"{heading}\n\n{section.text}\n{ids}, ".encode())
            if fitting and used > ANSWER_BYTES - _FRAME_BYTES:
                break
            fitting += places
            page = section.page
        return fitting

    def _with_warning(self, text: str, file: str) -> str:
        if self._in_shell or len(text.encode()) <= ANSWER_BYTES:
            return text
        path = markdown.code(self.named(self._store.folder / file))
        return f"This holds one very long note. If your client cuts it short, read {path}.\n{text}"

    def _sections_of(
        self, marks: list[Mark], may_read: Callable[[str], bool] | None = None
    ) -> list[_Section]:
        pictured = self._store.pictured_ids()
        return [self._section(places, pictured, may_read) for places in by_note(marks)]

    def _section(self, places: list[Mark], ids: set[int], may_read: Callable[[str], bool] | None) -> _Section:
        """With `may_read`, as in a listing. Each is rendered once, so that a save costs one note's time."""
        key = places[0].id, may_read is not None
        pictured = [mark.id in ids for mark in places]
        readable = may_read and [may_read(mark.url) for mark in places]
        known = self._sections.get(key)
        if not known or (known.places, known.pictured, known.readable) != (places, pictured, readable):
            page = _page(places[0])
            text = self._render("note", places=places, pictured=pictured, readable=readable, page=page)
            self._sections[key] = known = _Section(places, pictured, readable, page, text)
        return known

    def _handed_over(self, but: Batch | None = None) -> list[int]:
        """Open marks that a wait has returned, and that are this agent's to close."""
        state = self._store.read()
        given = (batch for batch in self._ours(state.batches) if batch.state != "queued" and batch != but)
        ids = {mark_id for batch in given for mark_id in batch.marks}
        return [mark.id for mark in state.marks if mark.awaits_agent and mark.id in ids]

    def _ours(self, batches: list[Batch]) -> list[Batch]:
        return [batch for batch in batches if not self._presence.is_another(batch.taken_by)]

    def _page_data(self, mark: Mark, is_pictured: bool) -> str:
        """The fullest account of a mark's elements that fits its budget."""
        shot_name = self.named(self._store.shot(mark.id)) if is_pictured else None
        most = len(mark.elements)
        # Only what a drawing covers is a list that can lose its end.
        counts = range(most, 0, -1) if mark.kind in ("stroke", "box") else [most]
        attempts = [(count, brevity) for count in counts for brevity in _BREVITY[:2]]
        attempts += [(counts[-1], brevity) for brevity in _BREVITY[2:]]
        for count, (text_bytes, selector_bytes, most_texts) in attempts:
            text = self._render(
                "figure_data" if mark.figure else "page_data",
                mark=mark,
                elements=mark.elements[:count],
                shot=shot_name,
                text_bytes=text_bytes,
                selector_bytes=selector_bytes,
                most_texts=most_texts,
            )
            if len(text.encode()) <= (_PIN_BUDGET if mark.kind == "pin" else _DRAWING_BUDGET):
                break
        return text.rstrip()

    def named(self, path: Path) -> str:
        """As the project's agent would write it."""
        return (path.relative_to(self._project) if path.is_relative_to(self._project) else path).as_posix()

    def _render(self, template: str, **values: object) -> str:
        return self._templates.get_template(f"{template}.md.j2").render(values).strip() + "\n"

    def warm_up(self) -> None:
        """Compile the templates now, so that the first Send does not pay for it."""
        for name in self._templates.list_templates(filter_func=lambda name: ".md." in name):
            self._templates.get_template(name)

    @cached_property
    def _templates(self) -> jinja2.Environment:
        templates = environment()
        templates.filters.update(
            blockquote=markdown.blockquote,
            clipped=markdown.clipped,
            code=markdown.code,
            inline=markdown.inline,
            quoted=markdown.quoted,
            verbatim=markdown.verbatim,
            box=str,
            by_page=lambda sections: [
                (page, list(run)) for page, run in groupby(sections, lambda each: each.page)
            ],
            count_of=count_of,
            ids=name_ids,
            page=_page,
            place_in_element=_place_in_element,
            reference=lambda name: self.named(self._store.reference(name)),
            page_data=self._page_data,
            short_name=_short_name,
        )
        templates.globals.update(folder=self.named(self._store.folder), in_shell=self._in_shell)
        return templates


def _others(marks: list[Mark], shown: list[Mark]) -> list[int]:
    return sorted({mark.id for mark in marks} - {mark.id for mark in shown})


def _place_in_element(mark: Mark) -> str:
    place, element = mark.placed_box, mark.elements[0].box
    return str(place.model_copy(update={"x": place.x - element.x, "y": place.y - element.y}))


def _short_name(element: Element) -> str:
    if element.testid:
        return f"{element.tag}[testid={element.testid}]"
    if element.id:
        return f"{element.tag}#{element.id}"
    return ".".join([element.tag, *(element.classes or "").split()[:1]])


def _page(mark: Mark) -> str:
    viewport = mark.viewport
    size = f"{viewport.width}×{viewport.height} @{round(viewport.pixel_ratio, 2):g}x, {viewport.device}"
    if figure := mark.figure:
        x, y, width, height = (f"{value:.10g}" for _, value in figure.view_box)
        size = f"{width}×{height} pixels" if figure.unit == "pixels" else f"viewBox {x} {y} {width} {height}"
    said = [markdown.inline(markdown.clipped(urls.shown(mark.url), 200)), size]
    if mark.script:
        said.append(f"made by {markdown.code(mark.script)}")
    return " · ".join(said)
