"""Takes the findings that `annot-docs lint --json` prints, and proposes edits for them."""

import json
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from annotate_mcp.errors import AnnotateError, first_problem
from annotate_mcp.screens.drift import SEVERITIES, Finding, duplicated
from annotate_mcp.screens.files import SpecFile, naming
from annotate_mcp.screens.report import Proposal, proposed
from annotate_mcp.screens.snapshot import Key, Snapshot
from annotate_mcp.screens.spec import Spec


class _Finding(BaseModel):
    file: str
    kind: str
    screen_id: str = Field(alias="screenId")
    message: str = ""
    match: Key | None = None
    suggestion: dict[str, Any] = {}

    def in_spec(self, spec: Spec) -> Finding:
        screen = next((each for each in spec.screens if each.id == self.screen_id), None)
        if not screen or (self.match and all(each.key != self.match for each in screen.overlays)):
            raise AnnotateError(f"It no longer has {self.match or self.screen_id}. Run the lint again.")
        if self.kind == "duplicated" and self.match:
            stored = spec.snapshot_of(screen)
            if len(stored.find(self.match)) > 1:
                return duplicated(screen, self.match, stored, Snapshot(""))
        try:
            suggested = (self.match.model_dump() if self.match else {}) | self.suggestion
            new = Key.model_validate(suggested) if self.suggestion else None
        except ValidationError as error:
            raise AnnotateError(f"{first_problem(error, 'suggestion')}. Run the lint again.") from error
        return Finding(self.kind, screen, self.message, self.match, new)


class _Report(BaseModel):
    findings: list[_Finding]


def proposals_for(printed: str, read: Callable[[str], SpecFile]) -> list[Proposal]:
    findings = _findings(printed)
    proposals: list[Proposal] = []
    for name in dict.fromkeys(each.file for each in findings):
        file = read(name.replace("\\", "/"))
        with naming(file.name):
            proposals += proposed(
                file.name, file.spec, [each.in_spec(file.spec) for each in findings if each.file == name]
            )
    return proposals


def _findings(printed: str) -> list[_Finding]:
    """Passes over a package manager's lines around the JSON, and kinds that are not about drift."""
    try:
        report, _ = json.JSONDecoder().raw_decode(printed, printed.index("{"))
        return [each for each in _Report.model_validate(report).findings if each.kind in SEVERITIES]
    except ValueError as error:
        why = first_problem(error) if isinstance(error, ValidationError) else "it is not JSON"
        raise AnnotateError(f"lint_json: {why}. Give what annot-docs lint --json prints.") from error
