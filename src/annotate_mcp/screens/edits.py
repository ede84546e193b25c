"""Exact changes to a spec's text, which leave every other byte as it is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from annotate_mcp.screens import mdx
from annotate_mcp.screens.mdx import Span
from annotate_mcp.screens.snapshot import Key
from annotate_mcp.screens.spec import Spec, key_as_jsx


@dataclass(frozen=True)
class Edit:
    span: Span
    new: str

    def as_replacement(self, text: str) -> dict[str, object]:
        """For an agent's editor: with as much around it as makes `old` occur once."""
        start, end = self.span
        while start == end or text.count(text[start:end]) > 1:
            if start == 0 and end == len(text):
                break
            if end < len(text):
                end = text.find("\n", end + 1) % (len(text) + 1)
            else:
                start = text.rfind("\n", 0, max(0, start - 1)) + 1
        new = text[start : self.span.start] + self.new + text[self.span.end : end]
        return {"line": mdx.line_of(text, start), "old": text[start:end], "new": new}


def applied(text: str, edits: Iterable[Edit]) -> str:
    """Insertions at one place keep their order."""
    parts, at = [], 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        parts += [text[at : edit.span.start], edit.new]
        at = edit.span.end
    return "".join([*parts, text[at:]])


def starter_overlay(key: Key, number: int) -> str:
    intent = "action" if key.role in ("button", "link") else "info"
    return (
        f'<Overlay match={key_as_jsx(key)} intent="{intent}" number={{{number}}}>\n'
        f"**{mdx.escaped(key.name) or key.role}** — TODO: describe this {key.role}.\n"
        "</Overlay>\n\n"
    )


def stored_block(block: str, content: str) -> str:
    """Whatever the page says, it stays within the comment."""
    inside = content.strip().replace("*/", "*\\/")
    return f"{{/* annot:{block}\n{inside}\n*/}}" if inside else f"{{/* annot:{block} */}}"


def storing(spec: Spec, block: str, content: str) -> Edit:
    written = stored_block(block, content).replace("\n", spec.newline)
    if stored := spec.stored(block):
        return Edit(stored[0], written)
    gap = spec.newline * (1 if spec.text.endswith("\n") else 2)
    return Edit(Span(len(spec.text), len(spec.text)), gap + written + spec.newline)


def inserting_before(spec: Spec, tag: Span, lines: str) -> Edit:
    line_start = spec.text.rfind("\n", 0, tag.start) + 1
    if spec.text[line_start : tag.start].strip():
        # On a line that it shares, a tag is part of a paragraph, and so must this be.
        return Edit(Span(tag.start, tag.start), lines.replace("\n", ""))
    return Edit(Span(line_start, line_start), lines.replace("\n", spec.newline))


def deleting(spec: Spec, span: Span) -> Edit:
    """With its lines and one blank line, if it has them to itself."""
    line_start = spec.text.rfind("\n", 0, span.start) + 1
    after = re.compile(r"(?:[ \t]*\r?\n){1,2}").match(spec.text, span.end)
    is_alone = after and not spec.text[line_start : span.start].strip()
    return Edit(Span(line_start, after.end()) if after and is_alone else span, "")
