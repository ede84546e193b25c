"""Settings, from flags and `ANNOTATE_*` variables, and the folders that follow from them."""

import hashlib
import os
import shlex
from functools import cached_property
from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


def _split_commas(value: str | list[str]) -> list[str]:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _split_arguments(value: str | list[str]) -> list[str]:
    return shlex.split(value) if isinstance(value, str) else value


def _current_project() -> Path:
    return Path(os.environ.get("CLAUDE_PROJECT_DIR") or Path.cwd()).resolve()


OptionalPath = Annotated[
    Path | None,
    BeforeValidator(lambda value: value or None),
    AfterValidator(lambda path: path and path.expanduser()),
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ANNOTATE_")

    project: Path = Field(default_factory=_current_project)
    dir: OptionalPath = None
    profile: OptionalPath = None
    channel: str = "chrome"
    browser: OptionalPath = None
    browser_args: Annotated[list[str], NoDecode, BeforeValidator(_split_arguments)] = []
    headless: Annotated[bool, BeforeValidator(lambda value: value or False)] = False
    allowed_hosts: Annotated[list[str], NoDecode, BeforeValidator(_split_commas)] = []

    @cached_property
    def marks_folder(self) -> Path:
        if self.dir:
            return self.project / self.dir
        # Desktop clients start servers in / or the home folder, which is nobody's project.
        if self.project in (Path(self.project.anchor), Path.home().resolve()):
            return self._state_folder / "annotations"
        return self.project / ".annotations"

    @cached_property
    def profile_folder(self) -> Path:
        return self.project / self.profile if self.profile else self._state_folder / "profile"

    @property
    def _state_folder(self) -> Path:
        digest = hashlib.sha256(os.fsencode(self.project)).hexdigest()[:12]
        root = platformdirs.user_state_path("annotate-mcp", appauthor=False)
        return root / f"{self.project.name or 'root'}-{digest}"
