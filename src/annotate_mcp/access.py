"""The one rule for which pages the agent may see."""

from urllib.parse import urlsplit

from annotate_mcp import urls
from annotate_mcp.changes import Changes
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import Review


class Access:
    def __init__(self, allowed_hosts: list[str], review: Review, changes: Changes) -> None:
        self._allowed_hosts = allowed_hosts
        self._review = review
        self._changes = changes
        self._allowed_origins: set[str] = set()
        self.asked: tuple[str, ...] = ()
        """Origins that the agent was refused and the reviewer has not yet answered for."""

    def may_read(self, url: str) -> bool:
        origin = urls.origin(url)
        return (
            urls.is_loopback(urlsplit(origin).hostname or "")
            or any(_covers(entry, origin) for entry in self._allowed_hosts)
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


def _covers(entry: str, origin: str) -> bool:
    """Whether an entry (`*`, `*.example.com`, `example.com:8443`, a pasted URL) covers a web origin."""
    site = urlsplit(origin)
    if not site.hostname:
        return False
    scheme, _, rest = entry.lower().rpartition("://")
    pattern = rest.partition("/")[0]
    port = site.port or {"http": 80, "https": 443}.get(site.scheme)
    host = site.netloc.removesuffix(f":{port}")
    return scheme in ("", site.scheme) and any(
        pattern in ("*", name) or (pattern.startswith("*.") and name.endswith(pattern[1:]))
        for name in (host, f"{host}:{port}")
    )
