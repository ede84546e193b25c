"""Where the tools' pictures come from and go to, under the access rule."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
lazy from urllib.request import urlopen

import anyio
lazy from PIL import Image

from annotate_mcp import files
from annotate_mcp.access import Access, FileAccess
from annotate_mcp.clients import RESULT_PICTURE_BYTES
from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging.fields import Format
lazy from annotate_mcp.downloads import download
lazy from annotate_mcp.imaging import Encoded, encode, encode_within

_FORMATS: dict[str, Format] = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}
_URL = re.compile(r"(?!file:)[\w+.-]{2,}(://|::)", re.IGNORECASE)


@dataclass(frozen=True)
class Destination:
    format: Format
    path: Path | None


class Studio:
    def __init__(self, access: Access, file_access: FileAccess) -> None:
        self.last: Image.Image | bytes | None = None
        """The picture that a tool gave last, before it was made to fit the answer."""
        self._access = access
        self._files = file_access
        # Bounds memory, and leaves the common threads to the review.
        self._workers = anyio.CapacityLimiter(2)
        self._writing = anyio.Lock()

    async def run[T](self, work: Callable[[], T]) -> T:
        """Pixel work, off the event loop."""
        return await anyio.to_thread.run_sync(work, limiter=self._workers)

    async def picture(self, typed: str) -> Image.Image | bytes | Path:
        if typed.strip().lower() != "last":
            return await self.file(typed)
        if self.last is None:
            raise AnnotateError("There is no last picture yet. Give a path.")
        return self.last

    async def file(self, typed: str) -> bytes | Path:
        name = typed.strip().strip("\"'")
        if name[:5].lower() == "data:":
            return await self.run(lambda: _decoded(name))
        return await download(name, self._access) if _URL.match(name) else self._files.to_read(typed)

    def destination(
        self, output: str | None, wanted: Format | None, usual: Format, *, overwrite: bool
    ) -> Destination:
        """Settled before the work, so that a wrong name costs none."""
        if not output:
            return Destination(wanted or usual, None)
        path = self._files.to_write(output, overwrite=overwrite)
        if not (named := _FORMATS.get(path.suffix.lower())):
            raise AnnotateError(f"{path.name} names no format. End it in .png, .jpg or .webp.")
        if wanted not in (None, "smart", named):
            raise AnnotateError(
                f"{path.name} is no name for a {wanted} file. Change it, or leave the format out."
            )
        return Destination(named, path)

    async def deliver(self, image: Image.Image, destination: Destination) -> Encoded:
        """Save it if asked, and return it as it fits an answer."""
        whole = None
        if destination.path:
            whole = await self.run(lambda: encode(image, destination.format))
            await self.save(destination.path, whole.data)
        self.last = image
        return await self.run(lambda: encode_within(image, RESULT_PICTURE_BYTES, whole or destination.format))

    async def save(self, path: Path, content: bytes) -> None:
        def write() -> None:
            path.parent.mkdir(parents=True, exist_ok=True)
            files.replace(path, content, durable=False)

        try:
            async with self._writing:
                await anyio.to_thread.run_sync(write)
        except OSError as error:
            raise AnnotateError(f"Cannot write {path} ({error.strerror}). Give another output.") from error


def _decoded(data_url: str) -> bytes:
    try:
        with urlopen(data_url) as response:
            return bytes(response.read())
    except (ValueError, OSError) as error:
        raise AnnotateError("The data URL is damaged or cut short. Give it whole, or give a path.") from error
