"""What the window works with."""

from dataclasses import dataclass

from anyio.abc import TaskGroup

from annotate_mcp.access import Access
from annotate_mcp.changes import Changes
from annotate_mcp.review import Briefings, Handoff, Presence, Publisher, Review, Store


@dataclass(frozen=True)
class Services:
    tasks: TaskGroup
    changes: Changes
    store: Store
    review: Review
    presence: Presence
    handoff: Handoff
    briefings: Briefings
    publisher: Publisher
    access: Access
