"""Works out which marks a panel has yet to hear about."""

from urllib.parse import urlsplit

from annotate_mcp import urls
from annotate_mcp.browser.protocol import MarkView
from annotate_mcp.review.models import Mark, Shape, Words


class Feed:
    def __init__(self) -> None:
        self._known: dict[int, Mark] = {}
        self.route: str | None = None

    def advance(self, marks: list[Mark], url: str) -> tuple[list[MarkView], list[int]]:
        """The marks that are new or changed for a tab at `url`, and the ids of those that have gone."""
        route = urls.route(url)
        routes_left_or_entered = {route, self.route} if route != self.route else set()
        changed = [
            _view(mark, url)
            for mark in marks
            if self._known.get(mark.id) is not mark or urls.route(mark.url) in routes_left_or_entered
        ]
        known = {mark.id: mark for mark in marks}
        removed = list(self._known.keys() - known.keys())
        self._known, self.route = known, route
        return changed, removed


def _view(mark: Mark, tab_url: str) -> MarkView:
    is_here = urls.route(mark.url) == urls.route(tab_url)
    element = mark.elements[0]
    page = urlsplit(urls.route(mark.url))
    host = "" if urls.origin(mark.url) == urls.origin(tab_url) else page.netloc
    return MarkView(
        id=mark.id,
        token=mark.anchor.token,
        kind=mark.kind,
        status=mark.status,
        author=mark.author,
        words=Words(**{name: getattr(mark, name) for name in Words.model_fields}),
        group=mark.group,
        subject=mark.quote
        or element.name
        or element.text
        or (element.within and element.within.name)
        or (element.part and ("empty space" if element.part.is_space else element.id))
        or element.tag,
        page=urls.file_of(mark.url) or host + (page._replace(scheme="", netloc="").geturl() or "/"),
        replies=mark.replies,
        unread=mark.unread,
        accepted=mark.accepted,
        retired=bool(mark.retired),
        awaits_agent=mark.awaits_agent,
        after=mark.after,
        shape=Shape(kind=mark.kind, box=mark.box, strokes=mark.strokes, anchor=mark.anchor, frame=mark.frame)
        if is_here
        else None,
    )
