"""Settings, from flags and `ANNOTATE_*` variables, and the folders that follow from them."""

import hashlib
import os
import shlex
from pathlib import Path
from typing import Annotated, Literal, get_args

import platformdirs
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, PositiveFloat, model_validator

from annotate_mcp import urls
from annotate_mcp.errors import AnnotateError

ToolSet = Literal["review", "page", "image", "media", "screens"]


def _split_commas(value: str | list[str]) -> list[str]:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _split_folders(value: str | list[str]) -> list[str]:
    parts = value.split(",") if isinstance(value, str) else value
    return [folder for part in parts if (folder := part.strip().strip("\"'"))]


def _tool_sets(value: str | list[str]) -> list[str]:
    names = [name.lower() for name in _split_commas(value)]
    return list(get_args(ToolSet)) if names in ([], ["all"]) else names


def _split_arguments(value: str | list[str]) -> list[str]:
    if not isinstance(value, str):
        return value
    # On Windows a backslash is part of a path, and escapes nothing.
    return shlex.split(value.replace("\\", "\\\\") if os.name == "nt" else value)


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


PreviewSide = Annotated[
    int, Field(ge=1, le=8000), BeforeValidator(lambda value: 384 if value == "" else value)
]
OptionalPath = Annotated[
    Path | None,
    BeforeValidator(lambda value: value or None),
    AfterValidator(lambda path: path and _expanded(path)),
]


class Settings(BaseModel, validate_default=True):
    project: Annotated[Path, AfterValidator(_existing_folder)] = Field(default_factory=_current_project)
    dir: OptionalPath = None
    profile: OptionalPath = None
    channel: str = "chrome"
    browser: OptionalPath = None
    browser_args: Annotated[list[str], BeforeValidator(_split_arguments)] = []
    headless: Annotated[bool, BeforeValidator(lambda value: value or False)] = False
    cdp_url: Annotated[str, AfterValidator(_debugging_address)] = ""
    client_timeout: Annotated[PositiveFloat | None, BeforeValidator(lambda value: value or None)] = None
    http_token: str = ""
    allowed_hosts: Annotated[list[str], BeforeValidator(_split_commas)] = []
    allowed_paths: Annotated[
        list[Annotated[Path, AfterValidator(_expanded)]], BeforeValidator(_split_folders)
    ] = []
    tools: Annotated[list[ToolSet], BeforeValidator(_tool_sets)] = []
    max_width: PreviewSide = 384
    max_height: PreviewSide = 384
    editor: Annotated[list[str], BeforeValidator(_split_arguments)] = []

    @model_validator(mode="before")
    @classmethod
    def _over_the_environment(cls, flags: dict[str, object]) -> dict[str, object]:
        variables = {name: os.environ.get(f"ANNOTATE_{name.upper()}") for name in cls.model_fields}
        return {name: value for name, value in variables.items() if value is not None} | flags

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


def cache_folder() -> Path:
    """For compiled code, which is made again if it is gone."""
    return platformdirs.user_cache_path("annotate-mcp", appauthor=False)
