"""Finds a program to start."""

import os
import shutil
from pathlib import Path


def find_program(name: str) -> str | None:
    """A bare name is never sought in the working folder, as Windows would: a project may be anyone's."""
    if Path(name).name != name:
        return shutil.which(name)
    places = (Path(folder, name) for folder in os.get_exec_path())
    return next(filter(None, (shutil.which(place) for place in places if place.is_absolute())), None)
