"""Finds the tags in HTML, JSX, Vue, Svelte, server templates and scripts' strings, by one lenient reading."""

import html
import re
from dataclasses import dataclass, field
from itertools import islice

MOST_TAGS = 20_000
HOLE = "\0"
"""Stands for what code fills in."""

_LONGEST_TAG = 4_000
_LONGEST_TEXT = 4_000
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_ENDS_ITS_LIKE = {"li", "p", "td", "th", "tr", "dt", "dd", "option"}
_JSX_NAMES = {"classname": "class", "htmlfor": "for"}


def _braces(depth: int) -> str:
    return rf"\{{(?:[^{{}}]++|{_braces(depth - 1)})*+\}}" if depth else r"\{[^{}]*+\}"


_CODE = rf"\$?{_braces(6)}|<[%?][^>]*+>"
_FILLED_IN = re.compile(_CODE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|\{#\s.*?#\}|\{/\*.*?\*/\}", re.DOTALL)
_TAG = re.compile(r"<(/?)([A-Za-z][\w.:-]*+)(?=[\s/>{])")
_ATTRIBUTE = re.compile(
    rf"""\s*+(?:(?P<end>/?>)|(?P<code>{_CODE})|(?P<name>[^\s=<>/{{"']++)
    (?:\s*=\s*(?P<value>"(?:{_CODE}|[^"])*+"|'(?:{_CODE}|[^'])*+'|{_CODE}|[^\s>]++))?)""",
    re.VERBOSE,
)
_BRANCH = re.compile(r"\{[%#:/]|<[%?]")
_QUOTED = re.compile(r"""(["'`])([^"'`{}]{2,}+)\1""")


@dataclass(eq=False)
class Tag:
    name: str
    line: int
    column: int
    parent: Tag | None = None
    before: Tag | None = None
    after: Tag | None = None
    children: list[Tag] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    is_open_ended: bool = False
    """Code adds attributes, or decides which of them there are."""
    words: str = ""
    has_branches: bool = False
    """Code decides which of its words there are."""
    phrases: list[str] = field(default_factory=list)
    """Strings in the code among its words, such as those to be translated."""

    @property
    def is_element(self) -> bool:
        """As opposed to a component, or a tag that leaves nothing in the page."""
        is_plain = self.name[0].islower() and not {".", ":"} & set(self.name)
        return is_plain and self.name not in ("template", "slot", "component")


def tags_in(source: str) -> list[Tag]:
    text = _COMMENT.sub(lambda comment: re.sub(r"[^\n]", " ", comment[0]), source)
    tags: list[Tag] = []
    around = [Tag("file", 0, 0)]
    line, counted, read = 1, 0, 0
    for match in islice(_TAG.finditer(text), 2 * MOST_TAGS):
        start, name = match.start(), match[2]
        if start > read:
            _add_words(around[-1], text[read:start][:_LONGEST_TEXT])
        if match[1]:
            _close(around, name)
            read = max(read, match.end() + 1)
            continue
        line, counted = line + text.count("\n", counted, start), start
        tag = Tag(name, line, start - text.rfind("\n", 0, start) - 1)
        end, is_closed = _read_attributes(tag, text, match.end())
        read = max(read, end)
        if name in _ENDS_ITS_LIKE and around[-1].name == name:
            around.pop()
        _adopt(around[-1], tag)
        tags.append(tag)
        if not (is_closed or name in _VOID):
            around.append(tag)
    for tag in tags:
        tag.words = " ".join(html.unescape(tag.words).split())
    return tags[:MOST_TAGS]


def _close(around: list[Tag], name: str) -> None:
    for depth in range(len(around) - 1, 0, -1):
        if around[depth].name == name:
            del around[depth:]
            return


def _adopt(parent: Tag, tag: Tag) -> None:
    if parent.line:
        tag.parent = parent
    if parent.children:
        tag.before = parent.children[-1]
        tag.before.after = tag
    parent.children.append(tag)


def _read_attributes(tag: Tag, text: str, position: int) -> tuple[int, bool]:
    """Returns where the tag ends, and whether it closes itself."""
    limit = position + _LONGEST_TAG
    while match := _ATTRIBUTE.match(text, position, limit):
        position = match.end()
        if match["end"]:
            return position, match["end"] == "/>"
        if match["code"] or match["name"] == "v-bind":
            tag.is_open_ended = True
        else:
            _add_attribute(tag, match["name"].lower(), match["value"] or "")
    return position, False


def _add_attribute(tag: Tag, name: str, written: str) -> None:
    value = html.unescape(_FILLED_IN.sub(HOLE, written[1:-1] if written.startswith(("'", '"')) else written))
    if name in ("v-text", "v-html", "dangerouslysetinnerhtml"):
        tag.words += HOLE
    elif name.startswith("class:"):
        name, value = "class", HOLE
    elif name.startswith((":", "v-bind:", "bind:")):
        name, value = name.partition(":")[2], HOLE
    name = _JSX_NAMES.get(name, name)
    tag.attributes[name] = f"{tag.attributes[name]} {value}" if name in tag.attributes else value


def _add_words(tag: Tag, text: str) -> None:
    if not tag.line:
        return
    for code in _FILLED_IN.findall(text):
        tag.phrases += [phrase for _, phrase in _QUOTED.findall(code)]
    words = _FILLED_IN.sub(HOLE, text)
    # What is left open or closed here is code that has tags in it.
    words = re.sub(r"\A.*\}|\{.*", HOLE, words, flags=re.DOTALL)
    tag.words += f" {words} "
    tag.has_branches |= bool(_BRANCH.search(text)) or text.count("{") != text.count("}")
