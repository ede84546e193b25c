"""The Jinja environment of briefings and reports."""

from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from annotate_mcp.settings import cache_folder


class _Cache(jinja2.FileSystemBytecodeCache):
    """Compiling the templates would take a third of a shell command's time."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


def environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        bytecode_cache=_Cache(str(cache_folder() / "templates")),
        autoescape=jinja2.select_autoescape(["html.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
