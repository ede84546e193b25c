"""What the window works with."""

from dataclasses import dataclass

from anyio.abc import TaskGroup

from annotate_mcp.access import Access, FileAccess
from annotate_mcp.browser.desk import Desk
from annotate_mcp.browser.lookups import Lookups
from annotate_mcp.browser.shots import Shots
from annotate_mcp.changes import Changes
from annotate_mcp.review import (
    Briefings,
    Conversation,
    Editor,
    Errands,
    Handoff,
    Presence,
    Publisher,
    Review,
    Store,
    Trash,
)


@dataclass(frozen=True)
class Services:
    tasks: TaskGroup
    changes: Changes
    store: Store
    review: Review
    editor: Editor
    trash: Trash
    conversation: Conversation
    errands: Errands
    presence: Presence
    handoff: Handoff
    briefings: Briefings
    publisher: Publisher
    access: Access
    files: FileAccess
    shots: Shots
    lookups: Lookups
    desk: Desk
