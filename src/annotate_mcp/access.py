"""The one rule for which pages, hosts and files the agent may use."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit
lazy import difflib

from annotate_mcp import urls
from annotate_mcp.changes import Changes
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import Review
from annotate_mcp.settings import Settings

_LONGEST_PATH = 4096
_LOOPBACK = r"\w+://(?:(?:[^/]*\.)?localhost|127(?:\.\d+){3}|\[::1\]):\w+"


class Access:
    def __init__(self, allowed_hosts: list[str], review: Review, changes: Changes) -> None:
        self.own_origins = "^(?:{})$".format("|".join([_LOOPBACK, *map(_pattern, allowed_hosts)]))
        """Matches `scheme://host:port` for the developer's own hosts, here and in the page's hooks."""
        self._listed = "(?:{})$".format("|".join(map(_pattern, allowed_hosts)))
        self._review = review
        self._changes = changes
        self._allowed_origins: set[str] = set()
        self.asked: tuple[str, ...] = ()
        """Origins that the agent was refused and the reviewer has not yet answered for."""

    def is_own(self, url: str) -> bool:
        """On loopback or an allowed host, where hooks and the debugger may run."""
        return _is_among(self.own_origins, url)

    def may_drive(self, url: str) -> bool:
        """To act on a page, or to fetch a file."""
        return self.is_own(url) or urls.origin(url) in self._allowed_origins

    def may_read(self, url: str) -> bool:
        return self.may_drive(url) or urls.origin(url) in self._review.state.reviewed_origins

    def require_drive(self, url: str) -> None:
        if not self.may_drive(url):
            raise self.ask_for(url)

    def require_listed(self, url: str) -> None:
        """For a bucket, which is not on this machine even if its name is localhost."""
        if not re.match(self._listed, urls.origin(url).lower()):
            raise AnnotateError(f"{urls.origin(url)} is not allowed. Add it to ANNOTATE_ALLOWED_HOSTS.")

    def require_read(self, url: str) -> None:
        if self.may_read(url):
            return
        if url.startswith("chrome-error:"):
            raise AnnotateError("The tab's page did not load. Check the app, then call annotate_open again.")
        if url.startswith(urls.BROWSER_PAGES):
            raise AnnotateError(
                "The tab is blank or shows the browser's own page. Call annotate_open with a url."
            )
        raise self.ask_for(url)

    def ask_for(self, url: str) -> AnnotateError:
        """Has the panel offer Allow, and returns the refusal."""
        origin = urls.origin(url)
        if origin not in self.asked:
            self.asked += (origin,)
            self._changes.announce()
        return AnnotateError(
            f"{urlsplit(origin).netloc or origin} is not allowed. The reviewer can press Allow in the "
            "review window, or add it to ANNOTATE_ALLOWED_HOSTS."
        )

    def answer(self, origin: str, *, allowed: bool) -> None:
        if allowed and origin in self.asked:
            self._allowed_origins.add(origin)
        self.asked = tuple(other for other in self.asked if other != origin)
        self._changes.announce()


class FileAccess:
    """Takes a path as people type it, or a `Path` as it stands, and gives it back with its links resolved."""

    def __init__(self, settings: Settings) -> None:
        self._project = settings.project
        self._allowed = [(settings.project / folder).resolve() for folder in settings.allowed_paths]
        self._usable = [settings.project, *self._allowed] if settings.has_project else self._allowed
        self._drives = {folder.drive.lower() for folder in self._usable}
        # The state folders hold the profiles and tokens of every project.
        self._secret = [settings.profile_folder, settings.state_folder.parent]

    def to_read(self, typed: str | Path) -> Path:
        path = self.permitted(typed)
        if not path.is_file():
            raise AnnotateError(_not_a_file(path))
        return path

    def to_upload(self, typed: str, destinations: Iterable[str]) -> Path:
        stays_here = all(_is_among(_LOOPBACK, url) for url in destinations)
        return self.to_read(typed) if stays_here else self.to_send_away(typed)

    def to_enter(self, typed: str) -> Path:
        """A file or a folder."""
        path = self.permitted(typed)
        return path if path.is_dir() else self.to_read(typed)

    def to_send_away(self, typed: str) -> Path:
        """A file for a host other than loopback. The project's own are not given out unasked."""
        path = self.to_read(typed)
        if not any(map(path.is_relative_to, self._allowed)):
            raise AnnotateError(
                f"{path} may not leave this machine. Add its folder to ANNOTATE_ALLOWED_PATHS."
            )
        return path

    def to_write(self, typed: str, *, overwrite: bool) -> Path:
        path = self.permitted(typed)
        if path.is_dir():
            raise AnnotateError(f"{path} is a folder. Name a file in it.")
        if path.exists() and not overwrite:
            raise AnnotateError(f"{path} exists. Give another name, or overwrite=true to replace it.")
        return path

    def permitted(self, typed: str | Path) -> Path:
        """Whether or not anything is there."""
        try:
            path = self._project / (typed if isinstance(typed, Path) else _path_from(typed))
            # To resolve a Windows share is to sign in at its host.
            if not path.drive.startswith("\\\\") or path.drive.lower() in self._drives:
                path = path.resolve()
        except (ValueError, RuntimeError, OSError) as error:
            raise AnnotateError(
                f"{str(typed)[:80]!r} is not a path. Give one such as shots/home.png."
            ) from error
        if not any(map(path.is_relative_to, self._usable)):
            raise AnnotateError(f"{path} is outside the project. Add its folder to ANNOTATE_ALLOWED_PATHS.")
        if sys.platform == "win32" and os.path.isreserved(path):
            raise AnnotateError(f"{path} has a name that Windows reserves. Give another.")
        if any(lies_in(path, folder) for folder in self._secret):
            raise AnnotateError(
                f"{path} is among the browser's own files, which no tool may use. Name another."
            )
        return path


def lies_in(path: Path, folder: Path) -> bool:
    """By identity, because some file systems ignore case."""
    return folder.exists() and any(part.exists() and part.samefile(folder) for part in (path, *path.parents))


def _path_from(typed: str) -> Path:
    """File managers copy a path in quotes or as a URL, and terminals with its spaces escaped."""
    name = typed.strip().strip("\"'")
    if len(name) > _LONGEST_PATH:
        raise ValueError("too long for a path")
    if name.startswith("file:"):
        return Path.from_uri(name)
    return Path(re.sub(r"\\([ ()&'])", r"\1", name) if os.name == "posix" else name).expanduser()


def _is_among(origins: str, url: str) -> bool:
    site = urlsplit(urls.origin(url))
    port = site.port or {"http": 80, "https": 443}.get(site.scheme)
    address = f"{site.scheme}://{site.netloc.removesuffix(f':{port}')}:{port}"
    return bool(site.hostname and re.fullmatch(origins, address))


def _not_a_file(path: Path) -> str:
    if path.exists():
        return f"{path} is not a file. Name one."
    near = difflib.get_close_matches(path.name, [other.name for other in path.parent.glob("*")], 1, 0.8)
    return f"There is no file {path}. " + (f"Did you mean {near[0]}?" if near else "Check the path.")


def _pattern(entry: str) -> str:
    """For an entry such as `*`, `*.example.com`, `example.com:8443` or a pasted URL."""
    scheme, _, rest = entry.lower().rpartition("://")
    site = rest.partition("/")[0]
    host = ".*" + re.escape(site[1:]) if site == "*" or site.startswith("*.") else re.escape(site)
    return rf"{re.escape(scheme) or '[a-z0-9]+'}://{host}(?::\d+)?"
