"""The notes that one panel has open: their new places, and the pictures taken or pasted for them."""

import hashlib
import logging
import math
from dataclasses import dataclass, field

import anyio

from annotate_mcp.browser.lookups import Lookup
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.shots import Capture
from annotate_mcp.browser.tab import Tab
from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging import encode_png, fitted, load
from annotate_mcp.review.models import MAX_NOTE_LENGTH, Edit, Mark, Placement
from annotate_mcp.review.sources import Source
from annotate_mcp.review.trash import Memento

# Each holds a picture of the whole viewport.
_MOST_UNSAVED_PLACES = 100
_REFERENCE_SIZE = (2000, 2000)

logger = logging.getLogger(__name__)


@dataclass
class _Place:
    placement: Placement
    url: str
    capture: Capture
    lookup: Lookup


@dataclass
class _Draft:
    places: dict[str, _Place] = field(default_factory=dict)
    """By the anchor's token."""
    references: dict[str, bytes] = field(default_factory=dict)
    kept: Edit | None = None
    """None until the reviewer has acted in the panel."""
    opened: Memento | None = None
    """The stored marks that it is about, should they be deleted under the reviewer's hands."""


class Drafts:
    def __init__(self, tab: Tab, services: Services) -> None:
        self._tab = tab
        self._services = services
        self._drafts: dict[int, _Draft] = {}

    async def place(self, key: int, placement: Placement, *, capture: bool) -> None:
        places, token = self._draft(key).places, placement.anchor.token
        if token in places and not capture:
            places[token].placement = placement
            places[token].lookup = self._look_up(placement, places[token])
            return
        if sum(len(draft.places) for draft in self._drafts.values()) >= _MOST_UNSAVED_PLACES:
            raise AnnotateError(f"Save the note first: it has {_MOST_UNSAVED_PLACES} new places.")
        lookup = self._look_up(placement, places.get(token))
        places[token] = place = _Place(placement, self._tab.url, Capture(), lookup)
        await self._services.shots.fill(place.capture, self._tab, placement.viewport.box)

    async def attach(self, key: int, data: bytes) -> str:
        """Take a reference picture, and return its name."""
        draft = self._draft(key)
        png = await anyio.to_thread.run_sync(lambda: encode_png(fitted(load(data), *_REFERENCE_SIZE)))
        name = hashlib.sha256(png).hexdigest()[:16]
        draft.references[name] = png
        return name

    def reference(self, name: str) -> bytes | None:
        return next(
            (draft.references[name] for draft in self._drafts.values() if name in draft.references), None
        )

    async def source(self, key: int, subject: int | str) -> Source | None:
        """Of a stored mark by its id, or of a new place by its token."""
        if isinstance(subject, int):
            await self._services.lookups.finish([subject])
            self._services.lookups.follow_edits()
            return self._services.review.get([subject])[0].elements[0].source
        if not (place := self._drafts.get(key, _Draft()).places.get(subject)):
            return None
        await (lookup := place.lookup).done.wait()
        return lookup.elements[0].source

    def keep(self, key: int, edit: Edit) -> None:
        draft = self._draft(key)
        draft.kept = edit
        if edit.marks and not draft.opened:
            draft.opened = self._services.trash.remember(edit.marks)
        if edit.words != edit.was:
            self._tab.typed_at = anyio.current_time()

    def discard(self, key: int) -> None:
        self._drafts.pop(key, None)

    def save(self, key: int, edit: Edit) -> list[Mark]:
        """Returns every mark that the note is now on, the new ones last."""
        draft, store = self._draft(key), self._services.store
        places = list(draft.places.values())
        if not places and not edit.marks:
            raise AnnotateError("This mark could not be placed. Copy your words, and mark the spot again.")
        if draft.opened and edit.words != edit.was:
            self._services.trash.bring_back(draft.opened)
        for name in draft.references.keys() & edit.words.references:
            store.write(store.reference(name), draft.references[name])
        marks = self._services.editor.write(edit, [(place.lookup.found, place.url) for place in places])
        del self._drafts[key]
        self._tab.typed_at = -math.inf
        for mark, place in zip(marks[len(marks) - len(places) :], places, strict=True):
            self._services.shots.store_soon(mark, place.capture)
            self._services.lookups.store_soon(mark, place.lookup)
        return marks

    def rescue(self) -> None:
        """The page has gone from under the note box: save the note, and open it when the page is back."""
        for key, draft in list(self._drafts.items()):
            if not (edit := draft.kept) or not _is_worth_keeping(draft, edit):
                continue
            note, answer = edit.words.note[:MAX_NOTE_LENGTH], edit.words.answer[:MAX_NOTE_LENGTH]
            words = edit.words.model_copy(update={"note": note, "answer": answer})
            try:
                mark = self.save(key, edit.model_copy(update={"words": words}))[-1]
                self._services.desk.expect(mark, edit.words.note)
            except AnnotateError as error:
                logger.warning("An open note was not saved. %s", error)

    def _look_up(self, placement: Placement, was: _Place | None) -> Lookup:
        if was:
            was.lookup.scope.cancel()
        return self._services.lookups.start(self._tab, placement)

    def _draft(self, key: int) -> _Draft:
        return self._drafts.setdefault(key, _Draft())


def _is_worth_keeping(draft: _Draft, edit: Edit) -> bool:
    has_drawing = any(place.placement.kind != "pin" for place in draft.places.values())
    says_something = bool(edit.words.note.strip() or edit.words.references or edit.words.answer.strip())
    return has_drawing or (says_something and (bool(draft.places) or edit.words != edit.was))
