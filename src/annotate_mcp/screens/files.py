"""Specs on disk."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from annotate_mcp import files
from annotate_mcp.errors import AnnotateError
from annotate_mcp.screens.spec import NotASpecError, Spec, decoded, parse

type Permit = Callable[[Path], Path]
"""Gives the path to read, or refuses."""


@dataclass(frozen=True)
class SpecFile:
    path: Path
    name: str
    """As it is shown: relative to the project, if it is in it."""
    spec: Spec

    @classmethod
    def read(cls, path: Path, project: Path, permit: Permit = Path) -> SpecFile:
        path = permit(path).resolve()
        name = (path.relative_to(project) if path.is_relative_to(project) else path).as_posix()
        with naming(name):
            spec = parse(decoded(path.read_bytes()), lambda beside: permit(path.parent / beside).read_bytes())
        return cls(path, name, spec)

    def rewrite(self, text: str) -> bool:
        """Returns whether that changed anything."""
        with naming(self.name):
            if text == self.spec.text:
                return False
            if self.path.read_bytes() != self.spec.text.encode():
                raise AnnotateError("It was edited meanwhile, and is left as it is. Try again.")
            parse(text)
            files.replace(self.path, text.encode(), durable=True)
        return True


def specs_in(root: Path, project: Path, permit: Permit = Path) -> list[SpecFile]:
    """The file itself, or those of a folder's MDX files that have screens."""
    if not root.is_dir():
        return [SpecFile.read(root, project, permit)]
    found = []
    for folder, inner, names in root.walk():
        inner[:] = sorted(name for name in inner if name != "node_modules" and not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith(".mdx") and not name.startswith("."):
                with suppress(NotASpecError):
                    found.append(SpecFile.read(folder / name, project, permit))
    if not (specs := [each for each in found if each.spec.screens]):
        raise AnnotateError(
            f"{root} holds no .mdx file with annot: front matter and a <Screen>. Name another."
        )
    return specs


@contextmanager
def naming(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AnnotateError(
            f"{os.fspath(error.filename or name)}: {error.strerror}. Check the path."
        ) from error
    except AnnotateError as error:
        error.args = (f"{name}: {error}",)
        raise
