"""Reads an SVG file as its tool saved it, and writes it again for the viewer: inert, and with its lines."""

import codecs
import html
import re
from xml.parsers import expat

from annotate_mcp.errors import AnnotateError

MAX_ELEMENTS = 300_000
MAX_DEPTH = 250

_SVG = "http://www.w3.org/2000/svg"
_XLINK = "http://www.w3.org/1999/xlink"
# The viewer's policy stops scripts too. These could still take the focus, play or navigate.
_ACTIVE = {"script", "iframe", "object", "embed", "meta", "base", "audio", "video"}
_MOST_AMPLIFICATION = 3.0  # By entities, once a file has grown past expat's threshold of 8 MB.


def for_viewer(data: bytes) -> str:
    """Each element has its line as `data-source-line`. Comments are kept: matplotlib's words are in them."""
    # A shell that saves as UTF-16 leaves the declaration saying UTF-8.
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    parser = expat.ParserCreate("UTF-16" if is_utf16 else None)
    parser.SetBillionLaughsAttackProtectionMaximumAmplification(_MOST_AMPLIFICATION)
    writer = _Writer(parser)
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise AnnotateError(
            f"It is not well-formed XML: {expat.ErrorString(error.code)} at line {error.lineno}, "
            f"column {error.offset + 1}. Mend it, or save it again."
        ) from error
    except (ValueError, LookupError) as error:
        raise AnnotateError("Its encoding cannot be read. Save it as UTF-8.") from error
    return writer.markup()


class _Writer:
    def __init__(self, parser: expat.XMLParserType) -> None:
        self._parser = parser
        self._pieces: list[str] = []
        self._sheets: list[str] = []
        self._root: dict[str, str] = {}
        self._names: set[str] = set()
        self._count = 0
        self._depth = 0
        self._skipped_depth = 0
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.CommentHandler = lambda words: self._write(f"<!--{words}-->")
        parser.SkippedEntityHandler = lambda name, _is_parameter: self._text(html.unescape(f"&{name};"))
        parser.ProcessingInstructionHandler = self._instruction

    def markup(self) -> str:
        """An SVG that was cut out of a web page lacks its namespaces."""
        prefixes = {name.partition(":")[0] for name in self._names if ":" in name} - {"xml", "xmlns"}
        known = {"xmlns": _SVG} | {f"xmlns:{prefix}": f"urn:{prefix}" for prefix in prefixes}
        known |= {"xmlns:xlink": _XLINK}
        lacking = _attributes({name: value for name, value in known.items() if name not in self._root})
        opening, *content, closing = self._pieces
        return "".join([f"{opening[:-1]}{lacking}>", *content, *self._sheets, closing])

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if not self._depth:
            if name != "svg":
                raise AnnotateError(f"It is not an SVG: its root element is {name[:40]!r}. Name an SVG file.")
            self._root = attributes
        self._depth += 1
        self._count += 1
        if self._count > MAX_ELEMENTS or self._depth > MAX_DEPTH:
            raise AnnotateError(
                f"It has more than {MAX_ELEMENTS:,} elements, or nests them more than {MAX_DEPTH} deep. "
                "Rasterize its densest part, or open it as a PNG."
            )
        if name in _ACTIVE and not self._skipped_depth:
            self._skipped_depth = self._depth
        self._names.update([tag], attributes)
        kept = {key: value for key, value in attributes.items() if not key.startswith("on")}
        kept["data-source-line"] = str(self._parser.CurrentLineNumber)
        self._write(f"<{tag}{_attributes(kept)}>")

    def _end(self, tag: str) -> None:
        self._write(f"</{tag}>")
        if self._skipped_depth == self._depth:
            self._skipped_depth = 0
        self._depth -= 1

    def _text(self, text: str) -> None:
        self._write(html.escape(text, quote=False))

    def _instruction(self, target: str, data: str) -> None:
        if target == "xml-stylesheet" and (address := re.search(r"""href\s*=\s*(".*?"|'.*?')""", data)):
            self._sheets.append(f"<style>@import {html.escape(html.unescape(address[1]))};</style>")

    def _write(self, piece: str) -> None:
        if self._depth and not self._skipped_depth:
            self._pieces.append(piece)


def _attributes(attributes: dict[str, str]) -> str:
    return "".join([f' {name}="{html.escape(value)}"' for name, value in attributes.items()])
