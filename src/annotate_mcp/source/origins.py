"""From a place in the code that a page runs to the place where it was written."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Protocol
from urllib.parse import unquote, urljoin

from annotate_mcp.review.sources import Line
from annotate_mcp.source.edits import carried, lines_of
from annotate_mcp.source.maps import Original, SourceMap
from annotate_mcp.source.project import Project, is_installed

MOST_MAP_BYTES = 50_000_000
_MOST_KEPT = 64


@dataclass(frozen=True)
class Asset:
    """A script or style sheet as the page loaded it."""

    id: str
    url: str
    map_url: str
    is_inline: bool
    """It is written in the page's HTML."""


@dataclass(frozen=True)
class Position:
    asset: Asset
    line: int
    column: int
    """Both count from 0, and from the asset's own start."""


class Loader(Protocol):
    def text_of(self, asset: Asset) -> str: ...

    def fetch(self, url: str) -> str | None:
        """None if it is not to be had, or not from the page's own origin."""


@dataclass(frozen=True)
class _Build:
    map: SourceMap | None
    carry: Callable[[int], int | None] = lambda line: line
    """From a line of the loaded code to that of the code which the map is of."""


class Origins:
    """For one document."""

    def __init__(self, loader: Loader, project: Project) -> None:
        self.text_of = lru_cache(_MOST_KEPT)(loader.text_of)
        self._fetch = loader.fetch
        self._project = project
        self._builds: dict[Asset, _Build] = {}

    def of(self, position: Position) -> Original | None:
        """None if that cannot be known."""
        asset = position.asset
        if is_installed(asset.url):
            return Original(asset.url, position.line + 1, None)
        if not asset.map_url:
            return Original("" if asset.is_inline else asset.url, position.line + 1, self.text_of(asset))
        try:
            build = self._build(asset)
            line = build.carry(position.line + 1)
            found = build.map.original(line - 1, position.column) if build.map and line else None
            base = asset.url if asset.map_url.startswith("data:") else urljoin(asset.url, asset.map_url)
            return found and Original(urljoin(base, found.path), found.line, found.text)
        except ValueError:
            return None

    def _build(self, asset: Asset) -> _Build:
        build = self._builds.get(asset)
        if not build or (build.map and _is_stand_in(asset) and not self._is_current(build.map)):
            build = self._load(asset)
        if build.map:
            self._builds[asset] = build
        if len(self._builds) > _MOST_KEPT:
            del self._builds[next(iter(self._builds))]
        return build

    def _load(self, asset: Asset) -> _Build:
        if asset.map_url.startswith("data:"):
            return _Build(_embedded(asset.map_url))
        if not (text := self._fetch(urljoin(asset.url, asset.map_url))):
            return _Build(None)
        source_map = SourceMap.model_validate_json(text)
        if _is_stand_in(asset) or asset.is_inline:
            return _Build(source_map)
        # A map that is fetched now is of the code that is served now, which may be newer than the page's.
        loaded, served = self.text_of(asset), self._fetch(asset.url) or ""
        if loaded == served:
            return _Build(source_map)
        return _Build(source_map, partial(carried, old=loaded, new=served))

    def _is_current(self, source_map: SourceMap) -> bool:
        return all(
            file.lines == lines_of(text)
            for path, text in source_map.files()
            for file in self._project.meant_by(path, text)
        )


def _is_stand_in(asset: Asset) -> bool:
    """React's, for code on the server. It outlives hot updates, and its map does not."""
    return asset.url.startswith(("about://React/", "rsc://React/"))


def lines_now(project: Project, original: Original) -> list[Line] | None:
    """Where the line is today: several places if files are alike, and None if it is not the project's."""
    text = original.text
    if original.path:
        files = project.meant_by(original.path, text)
    else:
        written = lines_of(text or "")[original.line - 1 : original.line]
        files = [file for file in project.files() if written and written[0] in file.text]
    if not files:
        return None
    lines = ((file, _line_in(file.text, original)) for file in files)
    return [Line(file=file.name, line=line) for file, line in lines if line and 0 < line <= len(file.lines)]


def _line_in(text: str, original: Original) -> int | None:
    if original.text is None:
        return original.line
    if not original.path and text.count(original.text) == 1:
        return text.count("\n", 0, text.index(original.text)) + original.line
    return carried(original.line, original.text, text)


def _embedded(url: str) -> SourceMap | None:
    kind, _, data = url.partition(",")
    if len(data) > MOST_MAP_BYTES:
        return None
    return SourceMap.model_validate_json(
        base64.b64decode(data) if kind.endswith(";base64") else unquote(data)
    )
