"""Carries out what the reviewer does in one panel."""

import base64

import anyio

from annotate_mcp.browser import protocol
from annotate_mcp.browser.comparison import centred
from annotate_mcp.browser.drafts import Drafts
from annotate_mcp.browser.protocol import Outcome
from annotate_mcp.browser.services import Services
from annotate_mcp.browser.shots import Capture
from annotate_mcp.browser.tab import Tab
from annotate_mcp.imaging import encode_png, fitted, load

_THUMBNAIL_SIZE = (160, 120)
_SLIDER_SIZE = (720, 480)


async def carry_out(command: protocol.Action, tab: Tab, drafts: Drafts, services: Services) -> Outcome:
    match command:
        case protocol.Place():
            await drafts.place(command.draft, command.placement, capture=command.capture)
        case protocol.Attach():
            return Outcome(text=await drafts.attach(command.draft, command.data))
        case protocol.Save():
            return Outcome(ids=[mark.id for mark in drafts.save(command.draft, command.edit)])
        case protocol.Discard():
            drafts.discard(command.draft)
        case protocol.Move():
            await services.shots.finish([command.id])
            await services.lookups.finish([command.id])
            capture = Capture()
            lookup = services.lookups.start(tab, command.placement)
            moved = services.trash.drag(command.id, lookup.found, tab)
            services.shots.store_soon(moved, capture)
            services.lookups.store_soon(moved, lookup)
            await services.shots.fill(capture, tab, command.placement.viewport.box)
        case protocol.FindSource():
            source = await drafts.source(command.draft, command.subject)
            return Outcome(text=source and f"{source}{' (a guess)' if source.is_guess else ''}")
        case protocol.OpenSource():
            services.lookups.open(await drafts.source(command.draft, command.subject))
        case protocol.Unlink():
            services.editor.unlink(command.id)
        case protocol.Erase():
            await services.shots.finish(command.ids)
            await services.lookups.finish(command.ids)
            services.trash.delete(command.ids, tab)
        case protocol.Undo():
            return Outcome(ids=services.trash.undo(tab))
        case protocol.Hold():
            services.editor.hold(command.ids, held=command.held)
        case protocol.DescribeBatch():
            services.editor.describe_batch(command.note)
        case protocol.Send():
            await services.lookups.hear_problems(tab, services.review.state.with_groups(command.ids))
            # An agent in another process has not seen the files as they were.
            services.lookups.follow_edits()
            batch = services.editor.send(command.ids, command.note, services.lookups.take_problems)
            return Outcome(ids=batch.marks)
        case protocol.Resend():
            services.handoff.resend(command.batches)
        case protocol.Brief():
            await services.shots.finish(command.ids)
            await services.lookups.finish(command.ids)
            services.lookups.follow_edits()
            marks = services.review.state.with_groups(command.ids)
            return Outcome(text=services.briefings.to_paste(marks, command.note.strip()))
        case protocol.Thumbnail():
            return Outcome(text=await _thumbnail(command, drafts, services))
        case protocol.Read():
            services.conversation.read([command.id])
        case protocol.Accept():
            services.conversation.accept(command.id)
        case protocol.DismissStatus():
            services.conversation.set_status("")
        case protocol.Resize():
            await tab.resize(command.width, None)
        case protocol.Prefer():
            services.desk.prefer(command.preferences)
        case protocol.Answer():
            services.access.answer(command.origin, allowed=command.allowed)
    return Outcome()


async def _thumbnail(command: protocol.Thumbnail, drafts: Drafts, services: Services) -> str | None:
    """A PNG, in base64, of one of a mark's shots or of a reference picture."""
    store, subject, view = services.store, command.of, command.view
    if isinstance(subject, int):
        await services.shots.finish([subject])
        path = store.after_shot(subject) if view == "after" else store.shot(subject, inked=view == "small")
        unsaved = None
    else:
        path, unsaved = store.reference(subject), drafts.reference(subject)

    def shrink() -> bytes:
        size = _THUMBNAIL_SIZE if view == "small" else _SLIDER_SIZE
        picture = load(unsaved or path.read_bytes())
        if view == "before" and isinstance(subject, int):
            # The after picture is larger if the element has grown, and the two must line up.
            picture = centred(picture, load(store.after_shot(subject).read_bytes()).size)
        return encode_png(fitted(picture, *size))

    try:
        return base64.b64encode(await anyio.to_thread.run_sync(shrink)).decode()
    except FileNotFoundError:
        return None
