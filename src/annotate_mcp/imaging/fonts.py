"""Finds a font for any character: those that come with the package first, then the machine's."""

import os
import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

import platformdirs
import uharfbuzz as harfbuzz

from annotate_mcp.errors import AnnotateError

_WEIGHT = 600
_BUNDLED = (
    ("fontpkg_inter", "files/Inter[opsz,wght].ttf"),
    ("noto_cjk_sans_otc", "NotoSansCJK-Regular.ttc"),
)
_FONT_FILE = re.compile(r"(?!LastResort).*\.(ttf|otf|ttc)", re.IGNORECASE)  # That one draws only boxes.
_LESS_FIT = re.compile("serif|mono|italic|oblique|condensed|light|thin|black|math", re.IGNORECASE)
_UNSEEN = re.compile(
    "[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)


@lru_cache(maxsize=8192)
def font_for(grapheme: str) -> harfbuzz.Font:
    needed = [ord(character) for character in _UNSEEN.sub("", grapheme)]

    def has_it(path: Path) -> bool:
        return all(_font(path).get_nominal_glyph(code) for code in needed)

    bundled = (Path(str(files(package) / name)) for package, name in _BUNDLED)
    if not (path := next(filter(has_it, bundled), None) or next(filter(has_it, _installed()), None)):
        name = unicodedata.name(chr(needed[0]), f"U+{needed[0]:04X}")
        raise AnnotateError(
            f"No font on this machine has {name}. Leave it out of the text, or install a font for it, "
            "such as one of the Noto family."
        )
    return _font(path)


@cache
def _font(path: Path) -> harfbuzz.Font:
    font = harfbuzz.Font(harfbuzz.Face(harfbuzz.Blob.from_file_path(path)))
    if font.face.has_var_data:
        font.set_variation("wght", _WEIGHT)
    elif "bold" not in path.name.lower():
        font.synthetic_bold = (0.015, 0.015, True)
    return font


@cache
def _installed() -> list[Path]:
    folders = [
        platformdirs.user_fonts_path(),
        *map(Path, ("/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts")),
        Path(os.environ.get("WINDIR", "/"), "Fonts"),
    ]
    found = [
        path
        for folder in folders
        for path in folder.rglob("*")
        if _FONT_FILE.fullmatch(path.name) and path.is_file() and os.access(path, os.R_OK)
    ]
    return sorted(
        found,
        key=lambda path: (
            not re.search("(?i)emo?ji?", path.name),
            bool(_LESS_FIT.search(path.name)),
            path.stem,
        ),
    )
