"""Marks, their store, the hand-off to the agent and its briefings. No browser, no MCP."""

from annotate_mcp.review.briefing import Briefings
from annotate_mcp.review.conversation import Conversation
from annotate_mcp.review.editor import Editor
from annotate_mcp.review.errands import Errands
from annotate_mcp.review.handoff import Handoff, NoBatch, Offer
from annotate_mcp.review.operations import Review, StatusFilter
from annotate_mcp.review.presence import Presence
from annotate_mcp.review.publisher import Publisher
from annotate_mcp.review.roster import AgentState, Roster
from annotate_mcp.review.store import Store
from annotate_mcp.review.trash import Trash

__all__ = [
    "AgentState",
    "Briefings",
    "Conversation",
    "Editor",
    "Errands",
    "Handoff",
    "NoBatch",
    "Offer",
    "Presence",
    "Publisher",
    "Review",
    "Roster",
    "StatusFilter",
    "Store",
    "Trash",
]
