"""How well a tag in a file accounts for an element in a page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from annotate_mcp.source.clues import LONGEST_TEXT, Looks, Sketch
from annotate_mcp.source.markup import HOLE, Tag

# Points for what agrees, and against what does not.
_IDENTITY = 6
_ATTRIBUTE = 2
_CLASS, _MOST_CLASSES = 1.5, 6
_WORDS, _LETTERS_TO_A_POINT, _MOST_WORDS = 2, 5, 6
_FILLED_IN = 0.5
_SAME_TAG = 0.75
_CONFLICT = -4
_UNEXPLAINED = -1.5
# How much of their own points the elements nearby pass on.
_NEARBY, _EACH_LEVEL_UP = 0.6, 0.7
_MOST_DESCENDANTS = 40

IDENTIFYING = ("id", "data-testid", "data-test-id", "data-test", "data-cy", "data-qa")
# What builds and scripts rewrite, and what is an instruction to a framework.
_UNRELIABLE = re.compile(r"(style|value|key|ref|src|srcset|slot|is)$|on|v-|[@#]|.*:")


@dataclass(frozen=True)
class Likeness:
    points: float
    has_conflict: bool
    """The tag says something that the element does not."""


def is_named(tag: Tag, name: str) -> bool:
    """A component may be written `RouterLink` or `router-link`."""
    if tag.is_element and "-" not in tag.name:
        return tag.name.lower() == name.lower() and name[:1].islower()
    is_component = "-" in name or not name[:1].islower()
    return is_component and tag.name.replace("-", "").lower() == name.replace("-", "").lower()


def likeness(tag: Tag, sketch: Sketch) -> Likeness:
    """Of the tag alone, whatever its name."""
    points = [*_for_attributes(tag, sketch), _for_words(tag, sketch.words)]
    return Likeness(sum(points), _CONFLICT in points)


def for_ancestors(tag: Tag, looks: Looks) -> float:
    total, share = 0.0, _NEARBY
    written, shown = list(islice(_ancestors(tag), len(looks.ancestors))), looks.ancestors
    # The parser supplies one where it is left out.
    if not any(each.name == "tbody" for each in written):
        shown = [each for each in shown if each.tag != "tbody"]
    for around, sketch in zip(written, shown, strict=False):
        total += share * _for_neighbour(around, sketch)
        if not is_named(around, sketch.tag):
            break
        share *= _EACH_LEVEL_UP
    return total


def for_neighbours(tag: Tag, looks: Looks) -> float:
    """The elements in it and beside it."""
    inside = list(islice(_descendants(tag), _MOST_DESCENDANTS))
    is_closed = all(HOLE not in each.words for each in (tag, *inside)) and all(
        each.is_element for each in inside
    )
    nearest = (
        max((_for_neighbour(each, sketch) for each in inside if is_named(each, sketch.tag)), default=0)
        for sketch in looks.descendants
    )
    # Code and components put in what the file does not show.
    total = sum(points if is_closed else max(0, points) for points in nearest)
    if bool(inside) != bool(looks.descendants) and is_closed:
        total += _CONFLICT
    for beside, sketch in ((tag.before, looks.before), (tag.after, looks.after)):
        if beside and sketch:
            # Loops and conditions change what is next to what.
            total += max(0, _for_neighbour(beside, sketch))
        elif not beside and not sketch:
            total += _SAME_TAG
    return _NEARBY * total


def _for_neighbour(tag: Tag, sketch: Sketch) -> float:
    return _SAME_TAG + likeness(tag, sketch).points if is_named(tag, sketch.tag) else _CONFLICT


def _for_attributes(tag: Tag, sketch: Sketch) -> Iterator[float]:
    shown = {name.lower().replace("classname", "class"): value for name, value in sketch.attributes.items()}
    for name, written in tag.attributes.items():
        value = shown.get(name)
        if name == "class":
            yield from _for_classes(written, value or "")
        elif not written.strip(HOLE) or _UNRELIABLE.match(name):
            yield 0 if value is None else _ATTRIBUTE if value and value == written else _FILLED_IN
        elif value is not None and _fits(written, value):
            yield (_IDENTITY if name in IDENTIFYING else _ATTRIBUTE) * (0.75 if HOLE in written else 1)
        elif value is not None or not (tag.is_open_ended or name.replace("-", "") in _undashed(shown)):
            yield _CONFLICT
    if not tag.is_open_ended:
        yield from (
            _UNEXPLAINED for name in (*IDENTIFYING, "class") if shown.get(name) and name not in tag.attributes
        )


def _undashed(attributes: dict[str, str]) -> set[str]:
    """JSX writes `strokeWidth` for `stroke-width`."""
    return {name.replace("-", "") for name in attributes}


def _for_classes(written: str, value: str) -> Iterator[float]:
    names, shown = set(written.replace(HOLE, " ").split()), set(value.split())
    yield min(_MOST_CLASSES, _CLASS * len(names & shown))
    if HOLE in written:
        yield _FILLED_IN if shown - names else 0
    elif names - shown and len(value) < LONGEST_TEXT:
        yield _CONFLICT
    elif shown - names:
        yield _UNEXPLAINED / 2


def _for_words(tag: Tag, words: str) -> float:
    if HOLE not in tag.words:
        if not (tag.words and words):
            is_slot = not all(child.is_element for child in tag.children)
            return _CONFLICT if tag.words else _UNEXPLAINED * 2 if words and not is_slot else 0
        return _worth(tag.words) if _fits(tag.words, words) else _CONFLICT
    pieces = [piece.strip() for piece in tag.words.split(HOLE)]
    if not (tag.has_branches or len(words) >= LONGEST_TEXT or all(piece in words for piece in pieces)):
        return _CONFLICT
    found = "".join(piece for piece in (*pieces, *tag.phrases) if piece in words)
    # A colon or a full stop proves nothing.
    return _worth(found) if len(found) > 2 else _FILLED_IN if words else 0


def _worth(words: str) -> float:
    return min(_MOST_WORDS, _WORDS + len(words) / _LETTERS_TO_A_POINT)


def _fits(written: str, value: str) -> bool:
    """Spaces aside, which compilers trim by rules of their own. A long value has lost its end."""
    is_cut = len(value) >= LONGEST_TEXT
    written, value = "".join(written.split()), "".join(value.split())
    if HOLE not in written:
        return written.startswith(value) if is_cut else written == value
    first, *_, last = written.split(HOLE)
    return value.startswith(first) and (is_cut or value.endswith(last))


def _ancestors(tag: Tag) -> Iterator[Tag]:
    """As far as a component, which may put anything between."""
    around = tag.parent
    while around and (around.is_element or around.name == "template"):
        if around.is_element:
            yield around
        around = around.parent


def _descendants(tag: Tag) -> Iterator[Tag]:
    waiting = tag.children[::-1]
    while waiting:
        yield (each := waiting.pop())
        waiting += each.children[::-1]
