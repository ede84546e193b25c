"""The one rule for which pages the agent may see."""

import re
from urllib.parse import urlsplit

from annotate_mcp import urls
from annotate_mcp.changes import Changes
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import Review

_LOOPBACK = r"\w+://(?:(?:[^/]*\.)?localhost|127(?:\.\d+){3}|\[::1\]):\w+"


class Access:
    def __init__(self, allowed_hosts: list[str], review: Review, changes: Changes) -> None:
        self.own_origins = "^(?:{})$".format("|".join([_LOOPBACK, *map(_pattern, allowed_hosts)]))
        """Matches `scheme://host:port` for the developer's own hosts, here and in the page's hooks."""
        self._review = review
        self._changes = changes
        self._allowed_origins: set[str] = set()
        self.asked: tuple[str, ...] = ()
        """Origins that the agent was refused and the reviewer has not yet answered for."""

    def is_own(self, url: str) -> bool:
        """On loopback or an allowed host, where hooks and the debugger may run."""
        site = urlsplit(urls.origin(url))
        port = site.port or {"http": 80, "https": 443}.get(site.scheme)
        address = f"{site.scheme}://{site.netloc.removesuffix(f':{port}')}:{port}"
        return bool(site.hostname and re.match(self.own_origins, address))

    def may_read(self, url: str) -> bool:
        origin = urls.origin(url)
        return (
            self.is_own(url)
            or origin in self._allowed_origins
            or origin in self._review.state.reviewed_origins
        )

    def require_read(self, url: str) -> None:
        """Refuse unless the agent may see `url`, and have the panel offer Allow."""
        if self.may_read(url):
            return
        if url.startswith("chrome-error:"):
            raise AnnotateError("The tab's page did not load. Check the app, then call annotate_open again.")
        if url.startswith(urls.BROWSER_PAGES):
            raise AnnotateError(
                "The tab is blank or shows the browser's own page. Call annotate_open with a url."
            )
        origin = urls.origin(url)
        if origin not in self.asked:
            self.asked += (origin,)
            self._changes.announce()
        raise AnnotateError(
            f"{urlsplit(origin).netloc or origin} is not allowed. The reviewer can press Allow in the "
            "review window, or add it to ANNOTATE_ALLOWED_HOSTS."
        )

    def answer(self, origin: str, *, allowed: bool) -> None:
        if allowed and origin in self.asked:
            self._allowed_origins.add(origin)
        self.asked = tuple(other for other in self.asked if other != origin)
        self._changes.announce()


def _pattern(entry: str) -> str:
    """For an entry such as `*`, `*.example.com`, `example.com:8443` or a pasted URL."""
    scheme, _, rest = entry.lower().rpartition("://")
    site = rest.partition("/")[0]
    host = ".*" + re.escape(site[1:]) if site == "*" or site.startswith("*.") else re.escape(site)
    return rf"{re.escape(scheme) or '[a-z]+'}://{host}(?::\d+)?"
