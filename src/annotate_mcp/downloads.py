"""Fetches a file from an address that the agent may use."""

from urllib.parse import urlsplit

import anyio
import httpx2
lazy import fsspec

from annotate_mcp import urls
from annotate_mcp.access import Access
from annotate_mcp.errors import AnnotateError

MOST_BYTES = 500_000_000
_SECONDS = 120
# Of fsspec's other file systems, many wrap another address or read this machine's files.
_SERVERS = ("ftp", "sftp", "smb")
_BUCKETS = ("s3", "gs", "gcs", "az", "abfs", "abfss", "oss", "hf")
_SCHEMES = ("http", "https", *_SERVERS, *_BUCKETS)


async def download(url: str, access: Access) -> bytes:
    try:
        parts = urlsplit(url)
        is_whole = bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or "::" in parts.path or parts.scheme not in _SCHEMES:
        raise AnnotateError(
            f"{urls.without_credentials(url)[:200]!r} is not an address that can be read. "
            f"Give a path, or one unchained URL of {', '.join(_SCHEMES)}."
        )
    with anyio.move_on_after(_SECONDS):
        if parts.scheme in ("http", "https"):
            return await _over_http(url, access)
        if parts.scheme in _BUCKETS:
            access.require_listed(url)
        else:
            access.require_drive(url)
        return await anyio.to_thread.run_sync(_by_fsspec, url, abandon_on_cancel=True)
    raise AnnotateError(f"The file did not arrive within {_SECONDS} s. Download it, and give its path.")


async def _over_http(url: str, access: Access) -> bytes:
    """Not by fsspec, which would follow a redirect before we could look at it."""

    async def check(request: httpx2.Request) -> None:
        access.require_drive(str(request.url))

    direct = dict.fromkeys(("all://*localhost", "all://127.0.0.1", "all://[::1]"))
    try:
        async with (
            httpx2.AsyncClient(
                follow_redirects=True, event_hooks={"request": [check]}, mounts=direct, timeout=30
            ) as client,
            client.stream("GET", url) as response,
        ):
            if not response.is_success:
                raise AnnotateError(
                    f"{urls.origin(url)} answered with HTTP {response.status_code}. Check the address."
                )
            _require_small(int(response.headers.get("content-length", 0)))
            content = bytearray()
            async for chunk in response.aiter_bytes():
                content += chunk
                _require_small(len(content))
            return bytes(content)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _unreachable(url, error) from error


def _by_fsspec(url: str) -> bytes:
    try:
        filesystem, path = fsspec.url_to_fs(url, skip_instance_cache=True)
        _require_small(filesystem.size(path))
        return bytes(filesystem.cat_file(path))
    except AnnotateError:
        raise
    except ImportError as error:
        raise AnnotateError(
            f"{urlsplit(url).scheme} addresses need another package ({error}). Install Annotate again with "
            "uv tool install --with PACKAGE, or download the file and give its path."
        ) from error
    except Exception as error:  # Each file system has errors of its own.
        raise _unreachable(url, error) from error


def _require_small(size: int) -> None:
    if size > MOST_BYTES:
        raise AnnotateError(f"The file is over {MOST_BYTES // 10**6} MB. Download it, and give its path.")


def _unreachable(url: str, error: Exception) -> AnnotateError:
    return AnnotateError(f"Cannot fetch from {urls.origin(url)} ({type(error).__name__}). Check the address.")
