"""A client's configuration file, in JSON or TOML, changed so that all else in it stays."""

import json
import re
import tomllib
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import json5
import tomlkit

from annotate_mcp import files
from annotate_mcp.errors import AnnotateError


class ConfigFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_toml = path.suffix == ".toml"
        try:
            content = path.read_bytes() if path.exists() else b""
            self._encoding = json.detect_encoding(content)
            self._text = content.decode(self._encoding)
            self.data = self._parsed(self._text)
        except OSError as error:
            raise AnnotateError(f"Cannot read {path} ({error.strerror}).") from error
        except (ValueError, RecursionError) as error:
            raise AnnotateError(f"{path} cannot be read ({error}).") from error

    def add(self, addition: Mapping[str, Any]) -> None:
        wanted = self._parsed(self._text)
        _merge(wanted, addition)
        text = self._toml_with(addition) if self._is_toml else self._json_of(wanted)
        if "\r\n" in self._text:
            text = re.sub(r"\r?\n", "\r\n", text)
        try:
            if self._parsed(text) != wanted:
                raise ValueError
            content = text.encode(self._encoding)
        except ValueError as error:
            raise AnnotateError(f"{self.path} is laid out in a way that a change would spoil.") from error
        try:
            self.path.parent.mkdir(exist_ok=True)
            files.replace(self.path.resolve(), content, durable=True)
        except OSError as error:
            raise AnnotateError(f"Cannot write {self.path} ({error.strerror}).") from error

    def _parsed(self, text: str) -> dict[str, Any]:
        if self._is_toml:
            return tomllib.loads(text)
        # An editor's template may be nothing but comments.
        is_blank = all(not line.strip() or line.lstrip().startswith("//") for line in text.splitlines())
        data = {} if is_blank else json5.loads(text, allow_duplicate_keys=False)
        if not isinstance(data, dict):
            raise ValueError("it is not a JSON object")
        return data

    def _toml_with(self, addition: Mapping[str, Any]) -> str:
        document = tomlkit.parse(self._text)
        _merge(document, addition)
        return tomlkit.dumps(document)

    def _json_of(self, data: dict[str, Any]) -> str:
        try:
            json.loads(self._text.strip() or "{}")
        except ValueError as error:
            raise AnnotateError(
                f"{self.path} has comments or other extras that rewriting would lose."
            ) from error
        indent = match[1] if (match := re.search(r'^([ \t]+)"', self._text, re.MULTILINE)) else "  "
        return json.dumps(data, indent=indent, ensure_ascii=False) + "\n"


def as_lines(path: Path, addition: Mapping[str, Any]) -> str:
    return tomlkit.dumps(addition) if path.suffix == ".toml" else json.dumps(addition, indent=2)


def _merge(into: MutableMapping[str, Any], addition: Mapping[str, Any]) -> None:
    for key, value in addition.items():
        if isinstance(value, Mapping) and isinstance(into.get(key), MutableMapping):
            _merge(into[key], value)
        else:
            into[key] = value
