"""What was seen on a screen's page, and the changes to its spec that follow."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from urllib.parse import urljoin, urlsplit

from annotate_mcp.errors import AnnotateError
from annotate_mcp.screens import edits, stored
from annotate_mcp.screens.drift import Finding
from annotate_mcp.screens.files import SpecFile
from annotate_mcp.screens.report import Proposal, proposed
from annotate_mcp.screens.snapshot import Key, Snapshot
from annotate_mcp.screens.spec import Screen, Spec

_PICTURE = re.compile(r"\.(png|jpe?g|webp|gif|avif|svg)([?#]|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Survey:
    screen: Screen
    snapshot: Snapshot
    findings: list[Finding]
    attributes: stored.Attributes
    """Of the overlays' elements, and of those that a fix would add or rename."""

    @property
    def missing(self) -> int:
        return sum(each.kind == "removed" for each in self.findings)

    @property
    def may_be_another_page(self) -> bool:
        return 2 * self.missing > len(self.screen.overlays)

    def attributes_of(self, keys: Iterable[Key | None]) -> stored.Attributes:
        return {key: self.attributes[key] for key in keys if key and key in self.attributes}


def address_of(spec: Spec, screen: Screen, base: str, *, is_alone: bool) -> str:
    """A screen's `src` is its picture or its page. `base` is the app, or for one screen may be its page."""
    if screen.src.startswith(("/", "http://", "https://")) and not _PICTURE.search(screen.src):
        return base.rstrip("/") + screen.src if screen.src.startswith("/") else screen.src
    route, prefix = "/" + spec.route.lstrip("/"), urlsplit(base).path.rstrip("/")
    if not spec.route or urlsplit(base).query or urlsplit(base).fragment:
        return base
    if re.match(rf"{re.escape(prefix)}([/?#]|$)", route):
        return urljoin(base, route)
    return base if is_alone else urljoin(base, prefix + route)


def confirmed(finding: Finding, spec: Spec, attributes: stored.Attributes) -> Finding:
    """A rename is no guess if an attribute that names the element has stayed."""
    block, old, new = spec.stored("attributes"), finding.match, finding.suggestion
    is_same = block and old and new and stored.is_same_element(block[1], old, attributes.get(new, {}))
    return replace(finding, is_guess=False) if is_same else finding


def proposals_from(file: SpecFile, surveys: list[Survey]) -> list[Proposal]:
    spec = file.spec
    proposals = [each for survey in surveys for each in proposed(file.name, spec, survey.findings)]
    block = spec.stored("attributes")
    for survey in surveys:
        live = survey.attributes_of(each.key for each in survey.screen.overlays)
        if block and (changed := stored.changed_attributes(block[1], live)):
            finding = Finding(
                "attribute-drift",
                survey.screen,
                f"Attributes have changed on {', '.join(map(str, changed))}.",
            )
            # One edit serves all of a file's screens, so it takes a look at all, and is given once.
            is_first = all(each.finding.kind != finding.kind for each in proposals)
            proposals.append(Proposal(file.name, spec, finding, _storing(spec, surveys, [])[1:] * is_first))
    return proposals


def sync(file: SpecFile, surveys: list[Survey]) -> bool:
    """Brings the stored blocks up to date. Returns whether the file had to be changed."""
    if stranger := next((each.screen.id for each in surveys if each.may_be_another_page), None):
        raise AnnotateError(
            f"{file.name}: most overlays of {stranger} are not on the page. Check the url, or lint first."
        )
    return file.rewrite(edits.applied(file.spec.text, _storing(file.spec, surveys, [])))


def fix(file: SpecFile, surveys: list[Survey]) -> list[Proposal]:
    """Makes the safe edits, and brings the stored blocks up to date."""
    proposals = proposals_from(file, surveys)
    if not proposals or any(each.may_be_another_page for each in surveys):
        return proposals
    safe = [each for each in proposals if each.is_safe]
    blocks = _storing(file.spec, surveys, [each.finding for each in safe])
    in_overlays = [edit for each in safe if each.finding.kind != "attribute-drift" for edit in each.edits]
    text = edits.applied(file.spec.text, [*in_overlays, *blocks])
    file.rewrite(text)
    return [
        replace(
            each, is_fixed=each.is_safe or (each.finding.kind == "attribute-drift" and bool(blocks)), edits=[]
        )
        for each in proposals
    ]


def _storing(spec: Spec, surveys: list[Survey], mended: list[Finding]) -> list[edits.Edit]:
    """The format has one pair of blocks to a file: the last screen's snapshot, and the attributes of all."""
    if len(surveys) != len(spec.screens) or not surveys:
        return []
    attributes = []
    for survey in surveys:
        own = [each for each in mended if each.screen is survey.screen]
        renamed = {each.match: each.suggestion for each in own}
        added = [each.suggestion for each in own if each.kind == "added"]
        attributes.append(
            survey.attributes_of(
                [*(renamed.get(each.key, each.key) for each in survey.screen.overlays), *added]
            )
        )
    return [
        edits.storing(spec, "snapshot", stored.snapshot_to_store(surveys[-1].snapshot.text)),
        edits.storing(spec, "attributes", stored.attributes_to_store(attributes)),
    ]
