"""Reaches a frame's document, and the elements in it, over the DevTools protocol."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from playwright.async_api import CDPSession, Frame, Page

Attach = Callable[[Page | Frame], Awaitable[CDPSession]]

# The element at a path through shadow roots, and those that it is shown inside, innermost first.
_LINEAGE = """function (path) {
    const found = [];
    let node = path.reduce((host, step) => (host?.shadowRoot ?? host)?.querySelector(step), this);
    for (; node?.localName; node = node.assignedSlot ?? node.parentElement ?? node.parentNode.host) {
        found.push(node);
    }
    return found;
}"""


@dataclass(frozen=True)
class Document:
    frame: Frame
    session: CDPSession
    object_id: str

    async def lineage(self, path: list[str]) -> list[str]:
        """As objects of the session."""
        call = {"objectId": self.object_id, "functionDeclaration": _LINEAGE, "arguments": [{"value": path}]}
        found = (await self.session.send("Runtime.callFunctionOn", call))["result"]
        listed = await self.session.send(
            "Runtime.getProperties", {"objectId": found["objectId"], "ownProperties": True}
        )
        values = (each.get("value", {}) for each in listed["result"])
        return [value["objectId"] for value in values if value.get("subtype") == "node"]

    async def inner(self, frames: list[str], attach: Attach) -> Document:
        """`frames` has a selector for each frame on the way. One that finds nothing is a LookupError."""
        if not frames:
            return self
        selector, *further = frames
        element = (await self.lineage(selector.split(" >> ")))[0]
        node = (await self.session.send("DOM.describeNode", {"objectId": element}))["node"]
        handle = await self.frame.query_selector(f"css={selector}")
        if not (frame := handle and await handle.content_frame()):
            raise LookupError(selector)
        # A frame of another site runs in a process of its own.
        if content := node.get("contentDocument"):
            resolved = await self.session.send("DOM.resolveNode", {"backendNodeId": content["backendNodeId"]})
            document = Document(frame, self.session, resolved["object"]["objectId"])
        else:
            document = await top_document(frame, attach)
        return await document.inner(further, attach)


async def top_document(target: Page | Frame, attach: Attach) -> Document:
    session = await attach(target)
    found = await session.send("Runtime.evaluate", {"expression": "document"})
    frame = target.main_frame if isinstance(target, Page) else target
    return Document(frame, session, found["result"]["objectId"])
