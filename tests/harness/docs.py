"""The README and the pages under docs/, parsed as a Markdown renderer would."""

import re
from collections import Counter
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


def anchor_of(heading):
    """As GitHub makes it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class Page:
    def __init__(self, path):
        self.path = path
        self.anchors, self.links, self.spans = [], [], []
        self.blocks = {}  # By names such as `flows#flows:json`; a second like it is `flows#flows:json:2`.
        self.rows = []  # Of every table's body: the section, and the code spans of each cell.
        tokens = MarkdownIt("commonmark").enable("table").parse(path.read_text(encoding="utf-8"))
        counts, cells = Counter(), []
        for before, token in zip([None, *tokens], tokens, strict=False):
            if token.type == "fence":
                name = f"{path.stem}#{self.anchors[-1]}:{token.info or 'text'}"
                counts[name] += 1
                self.blocks[name if counts[name] == 1 else f"{name}:{counts[name]}"] = token.content
            elif token.type == "tr_close" and cells:
                self.rows.append((self.anchors[-1], cells))
                cells = []
            elif token.type == "inline":
                spans = [each.content for each in token.children if each.type == "code_inline"]
                self.spans += spans
                self.links += [
                    each.attrs[key] for each in token.children for key in ("href", "src") if key in each.attrs
                ]
                if before.type == "heading_open":
                    self.anchors.append(anchor_of(token.content))
                elif before.type == "td_open":
                    cells.append(spans)

    def span(self, start):
        """The first piece of inline code that starts so."""
        return next(each for each in self.spans if each.startswith(start))


PAGES = {path.stem: Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
BLOCKS = {name: text for page in PAGES.values() for name, text in page.blocks.items()}


def runs(**names):
    """Gives a test these fenced blocks as its parameters, and records that it runs them."""

    def decorate(test):
        test.blocks = [*names.values()]
        # One that has gone fails its test, and not the collection of all.
        given = pytest.param(*map(BLOCKS.get, test.blocks), id=test.blocks[0])
        return pytest.mark.parametrize(",".join(names), [given])(test)

    return decorate
