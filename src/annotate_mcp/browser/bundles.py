"""The scripts that `overlay/build.mjs` makes."""

from functools import cache
from importlib import resources
from typing import Literal

type Bundle = Literal["clues", "overlay", "panel", "probe", "viewer"]


@cache
def code_of(bundle: Bundle) -> str:
    return resources.files(__package__).joinpath(f"{bundle}.js").read_text(encoding="utf-8")
