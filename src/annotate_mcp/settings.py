"""Settings, from flags and `ANNOTATE_*` variables, and the folders that follow from them."""

import hashlib
import os
import shlex
from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from annotate_mcp import urls
from annotate_mcp.errors import AnnotateError


def _split_commas(value: str | list[str]) -> list[str]:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _split_arguments(value: str | list[str]) -> list[str]:
    return shlex.split(value) if isinstance(value, str) else value


def _current_project() -> Path:
    return Path(os.environ.get("CLAUDE_PROJECT_DIR") or Path.cwd())


def _expanded(path: Path) -> Path:
    try:
        return path.expanduser()
    except RuntimeError:
        raise ValueError(f"{path} names a home folder that does not exist") from None


def _debugging_address(typed: str) -> str:
    address = typed.strip()
    is_socket = address.startswith(("ws://", "wss://"))
    try:
        checked = address and urls.from_typed(f"http{address[2:]}" if is_socket else address)
    except AnnotateError:
        raise ValueError("give the browser's debugging address, such as localhost:9222") from None
    return address if is_socket else checked


def _existing_folder(path: Path) -> Path:
    if not (folder := _expanded(path).resolve()).is_dir():
        raise ValueError(f"{path} is not a folder")
    return folder


OptionalPath = Annotated[
    Path | None,
    BeforeValidator(lambda value: value or None),
    AfterValidator(lambda path: path and _expanded(path)),
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ANNOTATE_")

    project: Annotated[Path, AfterValidator(_existing_folder)] = Field(default_factory=_current_project)
    dir: OptionalPath = None
    profile: OptionalPath = None
    channel: str = "chrome"
    browser: OptionalPath = None
    browser_args: Annotated[list[str], NoDecode, BeforeValidator(_split_arguments)] = []
    headless: Annotated[bool, BeforeValidator(lambda value: value or False)] = False
    cdp_url: Annotated[str, AfterValidator(_debugging_address)] = ""
    client_timeout: Annotated[PositiveFloat | None, BeforeValidator(lambda value: value or None)] = None
    http_token: str = ""
    allowed_hosts: Annotated[list[str], NoDecode, BeforeValidator(_split_commas)] = []
    editor: Annotated[list[str], NoDecode, BeforeValidator(_split_arguments)] = []

    @property
    def has_project(self) -> bool:
        """Desktop clients start servers in / or the home folder, which is nobody's project."""
        return self.project not in (Path(self.project.anchor), Path.home().resolve())

    @property
    def marks_folder(self) -> Path:
        if self.dir:
            return self.project / self.dir
        if not self.has_project:
            return self.state_folder / "annotations"
        return self.project / ".annotations"

    @property
    def profile_folder(self) -> Path:
        return self.project / self.profile if self.profile else self.state_folder / "profile"

    @property
    def state_folder(self) -> Path:
        digest = hashlib.sha256(os.fsencode(self.project)).hexdigest()[:12]
        root = platformdirs.user_state_path("annotate-mcp", appauthor=False)
        return root / f"{self.project.name or 'root'}-{digest}"
