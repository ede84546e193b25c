"""Findings with the edits that mend them, as annot-product-docs lists findings."""

import itertools
import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from annotate_mcp.screens import edits
from annotate_mcp.screens.drift import Finding, Severity
from annotate_mcp.screens.edits import Edit
from annotate_mcp.screens.spec import Spec, key_as_jsx

_ENVELOPE_BYTES = 200


@dataclass(frozen=True)
class Proposal:
    file: str
    spec: Spec
    finding: Finding
    edits: Sequence[Edit]
    is_fixed: bool = False

    @property
    def is_safe(self) -> bool:
        """A person decides on an edit that deletes words, or guesses which element is meant."""
        return bool(self.edits) and self.finding.severity != "error" and not self.finding.is_guess

    def as_data(self) -> dict[str, Any]:
        finding = self.finding
        data = {
            "file": self.file,
            "severity": finding.severity,
            "kind": finding.kind,
            "screenId": finding.screen.id,
            "message": finding.message,
            "match": finding.match and finding.match.model_dump(exclude_none=True),
            "suggestion": finding.suggestion and finding.suggestion.model_dump(exclude_none=True),
            "edits": not self.is_fixed and [edit.as_replacement(self.spec.text) for edit in self.edits],
            "fixed": self.is_fixed,
        }
        return {name: value for name, value in data.items() if value}


def summary(proposals: Iterable[Proposal]) -> dict[str, int]:
    """Of what is not fixed."""
    counts = Counter(each.finding.severity for each in proposals if not each.is_fixed)
    return {"errors": counts["error"], "warnings": counts["warning"], "infos": counts["info"]}


def as_data(proposals: Sequence[Proposal], most_bytes: float = math.inf) -> dict[str, Any]:
    """The gravest first, and as many as fit."""
    findings, size = [], _ENVELOPE_BYTES
    for proposal in sorted(proposals, key=lambda each: get_args(Severity).index(each.finding.severity)):
        data = proposal.as_data()
        if (size := size + len(json.dumps(data))) <= most_bytes:
            findings.append(data)
    not_listed = {"not_listed": len(proposals) - len(findings)} if len(findings) < len(proposals) else {}
    return {"findings": findings, "summary": summary(proposals), **not_listed}


def proposed(file: str, spec: Spec, findings: Iterable[Finding]) -> Iterator[Proposal]:
    numbers = {
        screen.id: itertools.count(1 + max((each.number or 0 for each in screen.overlays), default=0))
        for screen in spec.screens
    }
    for finding in findings:
        if kept_in := finding.screen.annotations_file:
            yield Proposal(file, spec, replace(finding, message=f"{finding.message} Edit {kept_in}."), [])
        else:
            yield Proposal(file, spec, finding, list(_edits(spec, finding, numbers[finding.screen.id])))


def _edits(spec: Spec, finding: Finding, numbers: Iterator[int]) -> Iterator[Edit]:
    screen, new = finding.screen, finding.suggestion
    if finding.kind == "added" and new and screen.closing_tag:
        yield edits.inserting_before(spec, screen.closing_tag, edits.starter_overlay(new, next(numbers)))
    for overlay in (each for each in screen.overlays if each.key == finding.match):
        if finding.kind == "removed" and overlay.span:
            yield edits.deleting(spec, overlay.span)
        elif new and overlay.key_span:
            yield Edit(overlay.key_span, key_as_jsx(new))
