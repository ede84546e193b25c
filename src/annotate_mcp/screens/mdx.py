"""Finds the parts of an MDX file that are not prose, and where each is, so that edits can be exact."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from annotate_mcp.errors import AnnotateError

_NEXT = re.compile(
    r"""
      (?P<fence>^[ \t>]*(?:[-*+][ ]|\d+[.)][ ])?(?P<bar>`{3,}(?=[^`\n]*$)|~{3,}))
    | (?P<module>^(?:import|export)[ ])
    | \\.
    | (?P<code>(?P<ticks>`++)(?:(?!\n\s*\n).)+?(?<!`)(?P=ticks)(?!`)) | `+
    | (?P<address>(?<=\])\((?:[^()\n]|\([^()\n]*\))*\) | https?://[!#-;=?-Z^-z~]*[\w/])
    | (?P<comment><!--.*?-->)
    | (?P<expression>\{)
    | (?P<tag><(?P<slash>/?)(?P<name>[A-Za-z_$][\w$.:-]*|(?=>)))
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_ATTRIBUTE = re.compile(
    r"""\s*(?:(?P<end>/?\s*>)|(?=\{)|(?P<name>[\w$:-]+)(?:\s*=\s*(?P<value>"[^"]*"|'[^']*'|(?=\{)))?)"""
)
_SCRIPT = re.compile(
    r"""/\*.*?\*/|(?<!:)//[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`"""
    r"""|[{}]|\n(?=[ \t\r]*\n)""",
    re.DOTALL,
)
_MARKUP = re.compile(r"[\\`*_{}\[\]<>#|~&]")


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


@dataclass(frozen=True)
class Token:
    kind: Literal["block", "inline", "expression", "opening", "closing", "empty"]
    """A block is code or imports; inline, code or an address within a sentence; the last three are tags."""
    span: Span
    name: str = ""
    attributes: dict[str, Span] = field(default_factory=dict)
    """Each value with its quotes or braces."""


class MdxError(AnnotateError):
    def __init__(self, text: str, at: int, problem: str) -> None:
        super().__init__(f"line {line_of(text, at)}: {problem}")


def line_of(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def escaped(words: str) -> str:
    """Plain words on one line, as MDX shows them."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(words.split()))


def tokens(text: str, start: int) -> Iterator[Token]:
    at = start
    while found := _NEXT.search(text, at):
        begin, at = found.span()
        if found["fence"]:
            closing = re.compile(rf"\n[ \t>]*{found['bar']}{found['bar'][0]}*[ \t\r]*$|\Z", re.MULTILINE)
            at = next(closing.finditer(text, at)).end()
            yield Token("block", Span(begin, at))
        elif found["module"] and (
            begin == start or re.search(r"(^|\n)\s*\n\Z", text[max(start, begin - 80) : begin])
        ):
            at = _end_of_script(text, begin, is_module=True)
            yield Token("block", Span(begin, at))
        elif found["expression"]:
            at = _end_of_script(text, begin)
            yield Token("expression", Span(begin, at))
        elif found["tag"]:
            token = _tag(text, found)
            at = token.span.end
            yield token
        elif found["code"] or found["address"] or found["comment"]:
            yield Token("inline", Span(begin, at))


def _tag(text: str, start: re.Match[str]) -> Token:
    at, attributes = start.end(), dict[str, Span]()
    while found := _ATTRIBUTE.match(text, at):
        at = found.end()
        if found["end"]:
            kind: Literal["opening", "closing", "empty"] = "empty" if "/" in found["end"] else "opening"
            return Token(
                "closing" if start["slash"] else kind, Span(start.start(), at), start["name"], attributes
            )
        if found["value"]:
            attributes[found["name"]] = Span(*found.span("value"))
        elif found["value"] == "" or not found["name"]:
            attributes[found["name"] or "..."] = Span(at, at := _end_of_script(text, at))
    raise MdxError(text, at, f"the tag <{start['name']}> is malformed. Mend it, or write a plain < as \\<.")


def _end_of_script(text: str, start: int, *, is_module: bool = False) -> int:
    """After the brace that closes an expression, or at the blank line that ends imports."""
    depth = 0
    for piece in _SCRIPT.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(piece[0], 0)
        if depth == 0 and piece[0] == ("\n" if is_module else "}"):
            return piece.end()
    if is_module:
        return len(text)
    raise MdxError(text, start, "a { is never closed. Close it, or write a plain one as \\{.")
