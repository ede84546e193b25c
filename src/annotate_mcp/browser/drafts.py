"""Marks that one panel has placed and not yet saved, with the pictures taken for them."""

import logging
from dataclasses import dataclass, field

import anyio

from annotate_mcp.browser import ink
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.tab import Tab
from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box
from annotate_mcp.imaging import Canvas, Picture, encode_png
from annotate_mcp.review.models import MAX_NOTE_LENGTH, Mark, Placement

# More than one is open only while saves are under way or failing.
_MOST_DRAFTS = 50

logger = logging.getLogger(__name__)


@dataclass
class _Capture:
    picture: Picture | None = None
    done: anyio.Event = field(default_factory=anyio.Event)


@dataclass
class _Draft:
    placement: Placement
    url: str
    capture: _Capture
    note: str | None = None
    """None until the reviewer has acted in the panel."""


class Drafts:
    def __init__(self, tab: Tab, services: Services, unfinished_shots: dict[int, anyio.Event]) -> None:
        self._tab = tab
        self._services = services
        self._unfinished_shots = unfinished_shots
        self._drafts: dict[int, _Draft] = {}
        self._is_gone = False

    async def place(self, key: int, placement: Placement, *, capture: bool) -> None:
        if draft := self._drafts.get(key):
            draft.placement = placement
        elif len(self._drafts) < _MOST_DRAFTS:
            draft = self._drafts[key] = _Draft(placement, self._tab.url, _Capture())
            capture = True
        else:
            raise AnnotateError(f"{_MOST_DRAFTS} notes are not saved yet. Save or delete some first.")
        if capture:
            draft.capture = taken = _Capture()
            png = await self._png()
            self._services.tasks.start_soon(_decode, png, placement.viewport.box, taken)

    def keep(self, key: int, note: str) -> None:
        if draft := self._drafts.get(key):
            draft.note = note

    def discard(self, key: int) -> None:
        self._drafts.pop(key, None)

    def save(self, key: int, note: str) -> Mark:
        if not (draft := self._drafts.get(key)):
            raise AnnotateError("This mark could not be placed. Copy your words, and mark the spot again.")
        mark = self._services.review.add(draft.placement, draft.url, note)
        del self._drafts[key]
        self._unfinished_shots[mark.id] = anyio.Event()
        self._services.tasks.start_soon(self._store_shots, mark, draft.capture)
        return mark

    def rescue(self) -> None:
        """The page has gone from under the note box: save what closing the box would have saved."""
        self._is_gone = True
        for key, draft in list(self._drafts.items()):
            if draft.note is not None and (draft.note.strip() or draft.placement.kind != "pin"):
                try:
                    self.save(key, draft.note[:MAX_NOTE_LENGTH])
                except AnnotateError as error:
                    logger.warning("An open note was not saved. %s", error)

    async def _png(self) -> bytes | None:
        try:
            png = await self._tab.capture()
        except AnnotateError:
            return None
        # No picture is better than one of the next page.
        return None if self._is_gone else png

    async def _store_shots(self, mark: Mark, capture: _Capture) -> None:
        store = self._services.store
        try:
            await capture.done.wait()
            if capture.picture:
                clean, inked = await anyio.to_thread.run_sync(_shots, capture.picture, mark)
                if any(other.id == mark.id for other in store.read().marks):
                    store.write(store.shot(mark.id, inked=False), clean)
                    store.write(store.shot(mark.id), inked)
                    self._services.publisher.shot_added()
        except Exception:
            # The note is safe already, and an error that left this task would end the server.
            logger.exception("Mark %d has no shot.", mark.id)
        finally:
            self._unfinished_shots.pop(mark.id).set()


async def _decode(png: bytes | None, area: Box, capture: _Capture) -> None:
    """Done while the reviewer types, so that Send does not wait for it."""
    try:
        if png:
            capture.picture = await anyio.to_thread.run_sync(Picture.decode, png, area)
    finally:
        capture.done.set()


def _shots(picture: Picture, mark: Mark) -> tuple[bytes, bytes]:
    seen = ink.as_placed(mark)
    crop = ink.crop(picture, mark, seen)
    canvas = Canvas(crop)
    ink.draw(canvas, mark, seen)
    return encode_png(crop.image), encode_png(canvas.image)
