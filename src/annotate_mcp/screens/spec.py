"""A screen spec as it is written, with the place of everything that may be edited."""

import html
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import json5
import yaml
from pydantic import BaseModel, ValidationError

from annotate_mcp.errors import AnnotateError, first_problem
from annotate_mcp.screens import mdx
from annotate_mcp.screens.mdx import MdxError, Span, Token
from annotate_mcp.screens.snapshot import Key, Snapshot

MOST_BYTES = 5_000_000
_FRONT_MATTER = re.compile(r"\ufeff?\s*---[ \t]*\r?\n(.*?)^---[ \t]*\r?$\n?", re.DOTALL | re.MULTILINE)
_STORED = re.compile(r"\{\s*/\*\s*annot:(snapshot|attributes)\b(.*?)\*/\s*\}", re.DOTALL)


class NotASpecError(AnnotateError):
    def __init__(self) -> None:
        super().__init__(
            "It has no front matter with an annot: block, so it is no screen spec. Name another."
        )


@dataclass(frozen=True)
class Overlay:
    key: Key
    number: int | None
    span: Span | None = None
    """None for one that is kept in the screen's annotations file."""
    key_span: Span | None = None


@dataclass
class Screen:
    id: str
    src: str
    annotations_file: str
    overlays: list[Overlay] = field(default_factory=list)
    closing_tag: Span | None = None


@dataclass(frozen=True)
class Spec:
    text: str
    """Whole, with its byte order mark and its line ends."""
    front: dict[str, yaml.Node]
    """What is under `annot:`."""
    front_start: int
    body_start: int
    tokens: list[Token]
    screens: list[Screen]

    @property
    def newline(self) -> str:
        return "\r\n" if self.text.partition("\n")[0].endswith("\r") else "\n"

    @property
    def route(self) -> str:
        """The path of the page that it was drafted from."""
        route = _entries(self.front.get("meta")).get("route")
        return route.value if isinstance(route, yaml.ScalarNode) else ""

    def snapshot_of(self, screen: Screen) -> Snapshot:
        """Its page as it last was. A file stores that of its last screen only."""
        stored = self.stored("snapshot") if screen is self.screens[-1] else None
        return Snapshot(stored[1] if stored else "")

    def stored(self, block: str) -> tuple[Span, str] | None:
        for token in self.tokens:
            found = token.kind == "expression" and _STORED.fullmatch(token.span.of(self.text))
            if found and found[1] == block:
                return token.span, found[2].strip()
        return None


class _KeptOverlay(BaseModel):
    match: Key
    number: int | None = None


class _AnnotationsFile(BaseModel):
    overlays: list[_KeptOverlay] = []


def decoded(content: bytes) -> str:
    if len(content) > MOST_BYTES:
        raise AnnotateError(f"It is over {MOST_BYTES // 10**6} MB. Split it.")
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        raise AnnotateError("It is not UTF-8, which MDX must be. Save it as that.") from error


def parse(text: str, read_beside: Callable[[str], bytes] | None = None) -> Spec:
    """`read_beside` gives the annotations files that screens name. Without it, those are left unread."""
    if not (matter := _FRONT_MATTER.match(text)):
        raise NotASpecError
    try:
        top = _entries(yaml.compose(matter[1], yaml.SafeLoader))
    except (yaml.YAMLError, RecursionError) as error:
        at = matter.start(1) + getattr(getattr(error, "problem_mark", None), "index", 0)
        raise MdxError(text, at, "the front matter is not valid YAML. Mend it.") from error
    if "annot" not in top:
        raise NotASpecError
    tokens = list(mdx.tokens(text, matter.end()))
    screens = list(_screens(text, tokens))
    for screen in screens:
        if screen.annotations_file and read_beside:
            screen.overlays = _kept_overlays(screen.annotations_file, read_beside(screen.annotations_file))
    return Spec(text, _entries(top["annot"]), matter.start(1), matter.end(), tokens, screens)


def key_as_jsx(key: Key) -> str:
    """With escapes for whatever annot-product-docs, which reads it by patterns, would take for syntax."""
    hazards = r"[<>{}\u2028\u2029]|,(?=\s*(?:[\w$]+\s*:|[\]}]))" + ("|'" if str(key).count("'") > 1 else "")

    def string(words: str) -> str:
        return re.sub(hazards, lambda found: f"\\u{ord(found[0]):04x}", json.dumps(words, ensure_ascii=False))

    def literal(key: Key) -> str:
        under = f", under: {literal(key.under)}" if key.under else ""
        return f"{{ role: {string(key.role)}, name: {string(key.name)}{under} }}"

    return f"{{{literal(key)}}}"


def _entries(node: yaml.Node | None) -> dict[str, yaml.Node]:
    return {str(key.value): value for key, value in node.value} if isinstance(node, yaml.MappingNode) else {}


def _screens(text: str, tokens: list[Token]) -> Iterator[Screen]:
    unclosed: list[tuple[Token, Screen | None]] = []
    for token in (each for each in tokens if each.name in ("Screen", "Overlay")):
        screen = None
        if token.kind != "closing":
            if token.name == "Screen":
                yield (screen := _screen(text, token))
            unclosed.append((token, screen))
        if token.kind == "opening":
            continue
        if not unclosed or unclosed[-1][0].name != token.name:
            culprit = unclosed[-1][0] if unclosed else token
            raise MdxError(text, culprit.span.start, f"the <{culprit.name}> tags do not pair up. Mend them.")
        opening, screen = unclosed.pop()
        if screen:
            screen.closing_tag = token.span if token.kind == "closing" else None
        elif holder := next((each for _, each in reversed(unclosed) if each), None):
            holder.overlays.append(_overlay(text, opening, Span(opening.span.start, token.span.end)))
    if unclosed:
        raise MdxError(
            text, unclosed[-1][0].span.start, f"<{unclosed[-1][0].name}> is never closed. Close it."
        )


def _screen(text: str, tag: Token) -> Screen:
    screen_id, src, annotations = (_value(text, tag, name) for name in ("id", "src", "annotations"))
    if not (screen_id and isinstance(screen_id, str)):
        raise MdxError(text, tag.span.start, 'a <Screen> needs an id. Give it one such as id="login".')
    src, annotations = (each if isinstance(each, str) else "" for each in (src, annotations))
    return Screen(screen_id, src, annotations)


def _overlay(text: str, tag: Token, span: Span) -> Overlay:
    try:
        key = Key.model_validate(_value(text, tag, "match"))
    except ValidationError as error:
        raise MdxError(
            text,
            tag.span.start,
            'an <Overlay> needs a match of plain strings, as in match={{ role: "link", name: "Help" }}.',
        ) from error
    number = str(_value(text, tag, "number"))
    return Overlay(key, int(number) if number.isdecimal() else None, span, tag.attributes["match"])


def _value(text: str, tag: Token, name: str) -> Any:
    """None unless it is a literal."""
    if not (span := tag.attributes.get(name)):
        return None
    written = span.of(text)
    try:
        return json5.loads(written[1:-1]) if written.startswith("{") else html.unescape(written[1:-1])
    except ValueError, RecursionError:
        return None


def _kept_overlays(name: str, content: bytes) -> list[Overlay]:
    try:
        kept = _AnnotationsFile.model_validate(yaml.load(content, yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise AnnotateError(f"{name} is not valid YAML. Mend it.") from error
    except ValidationError as error:
        raise AnnotateError(f"{name}: {first_problem(error)}. Mend it.") from error
    return [Overlay(each.match, each.number) for each in kept.overlays]
