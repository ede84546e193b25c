"""A starter spec for a page."""

import json
import re
from dataclasses import dataclass

from annotate_mcp.errors import AnnotateError
from annotate_mcp.screens import edits, mdx, stored
from annotate_mcp.screens.snapshot import Key, Node, Snapshot

MOST_OVERLAYS = 300
_ID = re.compile(r"\w[\w .-]{0,99}")


@dataclass(frozen=True)
class Draft:
    id: str
    title: str
    snapshot: Snapshot
    controls: dict[Key, Node]
    """In the order of their numbers."""
    left_out: int
    """Controls that no key tells from another."""

    @classmethod
    def of(cls, screen_id: str, title: str, snapshot: Snapshot) -> Draft:
        if not _ID.fullmatch(screen_id):
            raise AnnotateError("An id is up to 100 letters, digits and dashes. Give one such as SC-001.")
        if not snapshot.nodes:
            raise AnnotateError('The snapshot has no elements. Give lines such as - button "Save", or a url.')
        everything = snapshot.controls()
        controls = {key: node for node in everything if (key := snapshot.key_for(node))}
        if len(controls) > MOST_OVERLAYS:
            raise AnnotateError(
                f"The page has over {MOST_OVERLAYS} controls. Give the snapshot of a part of it."
            )
        return cls(
            screen_id,
            " ".join(title.split()) or screen_id,
            snapshot,
            controls,
            len(everything) - len(controls),
        )

    @property
    def picture_name(self) -> str:
        return f"shots/{self.id}.png"

    def text(self, route: str = "", attributes: stored.Attributes | None = None) -> str:
        """Drafted from a live page, it has that page's route, attributes and picture."""
        meta = f"  meta:\n    route: {yaml_string(route)}\n" if route else ""
        src = f' src="./{self.picture_name}"' if route else ""
        overlays = "".join(edits.starter_overlay(key, number) for number, key in enumerate(self.controls, 1))
        blocks = [edits.stored_block("snapshot", stored.snapshot_to_store(self.snapshot.text))]
        if attributes is not None:
            blocks.append(edits.stored_block("attributes", stored.attributes_to_store([attributes])))
        return (
            f"---\nannot:\n  id: {yaml_string(self.id)}\n  title: {yaml_string(self.title)}\n{meta}---\n\n"
            'import { Screen, Overlay } from "@ingcreators/annot-product-docs-astro";\n\n'
            f"# {mdx.escaped(self.title)}\n\n"
            f'<Screen id="{self.id}"{src}>\n\n{overlays}</Screen>\n\n' + "\n\n".join(blocks) + "\n"
        )


def yaml_string(words: str) -> str:
    """JSON is YAML, but for a few characters that YAML takes for line ends or forbids."""
    quoted = json.dumps(words, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", quoted)
