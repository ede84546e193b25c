"""Marks as one HTML file that needs nothing beside it."""

import base64
import re
from pathlib import Path

from annotate_mcp import urls
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review.groups import by_note
from annotate_mcp.review.models import Mark
from annotate_mcp.review.store import Store
from annotate_mcp.review.templating import environment
from annotate_mcp.review.wording import count_of

# A report travels, so what may let its reader into the app stays behind.
_SECRET_VALUE = re.compile(
    r"([?&][^=&#]*(?:token|key|secret|code|pass|sig|auth|session|jwt)[^=&#]*=)[^&#]*", re.IGNORECASE
)


def write_report(store: Store, marks: list[Mark], project: str, target: Path, *, overwrite: bool) -> None:
    notes = by_note(marks)
    pages: dict[str, list[list[Mark]]] = {}
    for places in notes:
        pages.setdefault(_address(places[0]), []).append(places)
    ids = {mark.id for mark in marks}
    templates = environment()
    templates.filters.update(
        count_of=count_of,
        shot=lambda mark: _embedded(store.shot(mark.id)),
        after=lambda mark: _embedded(store.after_shot(mark.id)),
        reference=lambda name: _embedded(store.reference(name)),
    )
    parts = templates.get_template("report.html.j2").generate(
        project=project,
        pages=pages,
        count=len(notes),
        open_count=sum(not places[0].is_closed for places in notes),
        date=max(mark.created_at for mark in marks).astimezone(),
        remarks=[batch.note for batch in store.read().batches if batch.note and ids.issuperset(batch.marks)],
    )
    try:
        with target.open("w" if overwrite else "x", encoding="utf-8") as file:
            file.writelines(parts)
    except FileExistsError:
        raise AnnotateError(f"{target} exists. Name a new file, or add --overwrite.") from None
    except OSError as error:
        raise AnnotateError(f"Cannot write {target} ({error.strerror}). Name another file.") from error


def _address(mark: Mark) -> str:
    return urls.file_of(mark.url) or _SECRET_VALUE.sub(r"\1…", urls.route(mark.url))


def _embedded(path: Path) -> str | None:
    return f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}" if path.exists() else None
