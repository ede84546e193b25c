"""Where to change a part of a figure: in the script that draws it, or else in the SVG."""

from annotate_mcp.browser.files.opened import OpenFile
from annotate_mcp.review.figures import FigureAnchor
from annotate_mcp.review.models import Element, Placement
from annotate_mcp.review.sources import Line, Source
from annotate_mcp.source.scripts import Script
from annotate_mcp.source.versions import Versions


def with_sources(placement: Placement, file: OpenFile, versions: Versions) -> list[Element]:
    anchor, name = placement.anchor, file.script or file.name
    script = Script(file.script_text()) if file.script else None
    version = versions.of(name)
    # A line of the SVG is counted in the version that is shown, which the file may have gone beyond.
    if version and not script and isinstance(anchor, FigureAnchor):
        version = anchor.version

    def source_of(element: Element) -> Source | None:
        if not (part := element.part) or part.is_space:
            return None
        numbers = script.lines_holding(part.texts or [element.name or ""]) if script else [part.line]
        lines = [Line(file=name, line=number) for number in numbers]
        return Source(**dict(lines[0]), ties=tuple(lines[1:]), version=version) if lines else None

    return [each.model_copy(update={"source": source_of(each)}) for each in placement.elements]
