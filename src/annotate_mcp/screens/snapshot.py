"""The elements of a Playwright ARIA snapshot, and the keys that find them again."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from annotate_mcp.geometry import Box, Value

INTERACTIVE = frozenset(
    "button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio searchbox slider "  # noqa: SIM905
    "spinbutton switch tab textbox treeitem".split()
)
# A snapshot for models leaves out a name that only repeats the element's content.
_NAMED_BY_CONTENT = (INTERACTIVE - {"combobox", "searchbox", "slider", "spinbutton", "textbox"}) | {
    "cell", "columnheader", "gridcell", "heading", "row", "rowheader",
}  # fmt: skip
_ITEM = re.compile(r"(?P<indent> *)- (?:'(?P<quoted>(?:[^']|'')*)'(?P<rest>.*)|(?P<plain>.*))")
_ENTRY = re.compile(
    r'(?P<role>[a-z]+)(?: (?P<name>"(?:[^"\\]|\\.)*"))?(?P<marks>(?: \[[^\]]*\])*)(?::\s*(?P<text>.*))?'
)


class Key(Value):
    role: str
    name: str
    under: Key | None = None

    def __str__(self) -> str:
        own = f"{self.role} {json.dumps(self.name, ensure_ascii=False)}"
        return f"{own} under {self.under}" if self.under else own


@dataclass(eq=False)
class Node:
    role: str
    name: str
    parent: Node | None
    ref: str = ""
    box: Box | None = None
    """In the top frame's viewport."""
    content: list[str] = field(default_factory=list)

    @property
    def ancestors(self) -> Iterator[Node]:
        """The nearest first."""
        node = self
        while node.parent:
            yield (node := node.parent)

    def answers_to(self, key: Key) -> bool:
        if (self.role, self.name) != (key.role, key.name):
            return False
        return not key.under or any(each.answers_to(key.under) for each in self.ancestors)


class Snapshot:
    def __init__(self, text: str) -> None:
        """Lines that are no part of the tree, such as a heading or a code fence, are passed over."""
        self.text = "\n".join(line for line in _lines(text) if _ITEM.fullmatch(line))
        self.nodes = list(_nodes(text))
        self._namesakes: defaultdict[tuple[str, str], list[Node]] = defaultdict(list)
        for node in self.nodes:
            if not node.name and node.role in _NAMED_BY_CONTENT:
                node.name = " ".join(node.content)
            self._namesakes[node.role, node.name].append(node)

    def find(self, key: Key) -> list[Node]:
        return [node for node in self._namesakes.get((key.role, key.name), []) if node.answers_to(key)]

    def key_for(self, node: Node) -> Key | None:
        """The shortest that finds it alone."""
        plain = Key(role=node.role, name=node.name)
        # Those with a name come first, and then those like a form or main.
        around = sorted(
            (each for each in node.ancestors if each.role != "generic"), key=lambda each: not each.name
        )
        keys = [
            plain,
            *(plain.model_copy(update={"under": Key(role=each.role, name=each.name)}) for each in around),
        ]
        namesakes = self._namesakes[node.role, node.name]
        return next(
            (key for key in keys if not any(each is not node and each.answers_to(key) for each in namesakes)),
            None,
        )

    def controls(self) -> list[Node]:
        """What a spec should describe. A list's options are part of their list."""
        return [
            node
            for node in self.nodes
            if node.role in INTERACTIVE and not any(each.role == "combobox" for each in node.ancestors)
        ]


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.encode(errors="replace").decode().split("\n")]


def _nodes(text: str) -> Iterator[Node]:
    open_nodes: list[tuple[int, Node]] = []
    for item in filter(None, map(_ITEM.fullmatch, _lines(text))):
        line = item["plain"] if item["quoted"] is None else item["quoted"].replace("''", "'") + item["rest"]
        if not (entry := _ENTRY.fullmatch(line)):
            continue
        while open_nodes and open_nodes[-1][0] >= len(item["indent"]):
            open_nodes.pop()
        marks = dict(re.findall(r"\[(\w+)=([^\]]*)\]", entry["marks"]))
        node = Node(entry["role"], _unquoted(entry["name"] or ""), open_nodes[-1][1] if open_nodes else None)
        node.ref, node.box = marks.get("ref", ""), _box(marks.get("box", ""), node)
        if words := node.name or _unquoted(entry["text"] or ""):
            for holder in (node, *node.ancestors):
                if holder is not node and holder.name:
                    break
                holder.content.append(words)
        if node.role != "text":
            open_nodes.append((len(item["indent"]), node))
            yield node


def _unquoted(scalar: str) -> str:
    with suppress(ValueError):
        if scalar.startswith('"'):
            scalar = json.loads(scalar, strict=False)
    return scalar.encode(errors="replace").decode()


def _box(numbers: str, node: Node) -> Box | None:
    try:
        box = Box(**dict(zip(Box.model_fields, map(float, numbers.split(",")), strict=True)))
    except ValueError:
        return None
    frame = next((each.box for each in node.ancestors if each.role == "iframe"), None)
    return box.moved(frame.x, frame.y) if frame else box
