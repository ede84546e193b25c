"""What the agent can do to a page. Each waits until it can, and returns what it did, never what it typed."""

import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from playwright.async_api import Error
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from annotate_mcp.browser.driving.facts import Changes, Fact, Summary
from annotate_mcp.browser.driving.keys import chord_of
from annotate_mcp.browser.driving.options import Button, OptionKey
from annotate_mcp.browser.driving.page import LivePage, Match, went_away
from annotate_mcp.browser.driving.probe import Unanswered
from annotate_mcp.browser.driving.targets import Target, named
from annotate_mcp.browser.driving.waiting import NotYet, reason_for, was_interrupted
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review.markdown import clipped, inline, quoted

_DIRECTIONS = ("down", "up", "left", "right", "top", "bottom")
_MOST_OPTIONS_NAMED = 20


class _Option(Fact):
    value: str
    label: str
    disabled: bool


class _Typing(Fact):
    """Whether a field is ready for a text."""

    state: str
    value: str = ""
    """All that it is to hold."""
    type: str = ""
    max_length: int = 0
    range: tuple[str, str, str] | None = None

    def refusal(self) -> str | None:
        """What no waiting would mend."""
        if self.range:
            least, most, step = map(inline, self.range)
            return f"goes from {least} to {most} in steps of {step}. Give such a number."
        return {
            "no field": "takes no text. Fill a text field, or use select, check or upload.",
            "too long": f"takes {self.max_length} characters at most, with any that it keeps. Give fewer.",
            "one line": "takes one line. Leave out the line breaks, and use press for Enter.",
            "unreadable": f"is a {inline(self.type)} field, and does not take that. Write the whole value as "
            "HTML does, such as 12.5, 2030-12-31, 18:30 or #ff8800.",
        }.get(self.state)


async def click(page: LivePage, target: Target, button: Button = "left", *, double: bool = False) -> str:
    match = await _face_of(page, target)
    press = match.locator.dblclick if double else match.locator.click
    await _once_actionable(page, match, lambda timeout: press(button=button, timeout=timeout))
    verb = "double-clicked" if double else "clicked" if button == "left" else f"{button}-clicked"
    return f"{verb.capitalize()} {match}."


async def hover(page: LivePage, target: Target) -> str:
    match = await _face_of(page, target)
    await _once_actionable(page, match, lambda timeout: match.locator.hover(timeout=timeout))
    return f"Hovering over {match}."


async def fill(page: LivePage, target: Target, text: str, *, append: bool = False) -> str:
    async def take_caret() -> tuple[Match, _Typing]:
        match = await page.locate(target)
        if not (typing := await match.ask(_Typing | None, "beginTyping", text, append)):
            raise Unanswered
        if refusal := typing.refusal():
            raise AnnotateError(f"{match} {refusal}")
        if (state := typing.state) not in ("ready", "picked"):
            raise NotYet(_obstacle(match.element, state if state in ("disabled", "read-only") else None))
        return match, typing

    match, typing = await page.patience.until(take_caret)
    if match.element.is_password:
        page.passwords.add(typing.value)
    if typing.state == "picked":
        await match.locator.fill(typing.value, timeout=page.patience.milliseconds)
    elif text:
        await page.tab.page.keyboard.insert_text(text)
    elif not append:
        await page.tab.page.keyboard.press("Delete")
    return f"{'Appended to' if append else 'Filled' if text else 'Cleared'} {match}."


async def select(page: LivePage, target: Target, wanted: Sequence[str], by: OptionKey | None = None) -> str:
    """Without `by`, each is a value, or else a label."""

    async def choose() -> tuple[Match, dict[int, _Option]]:
        match = await page.locate(target)
        if (options := await match.ask(list[_Option] | str | None, "options")) is None:
            raise Unanswered
        if isinstance(options, str):
            raise AnnotateError(f"{match} is not a select. Click it, and then click the option.")
        if len(wanted) > 1 and await match.locator.get_attribute("multiple") is None:
            raise AnnotateError(f"{match} takes one option. Give one.")
        return match, dict(_option(options, each, by, match) for each in wanted)

    match, chosen = await page.patience.until(choose)
    await _once_actionable(
        page, match, lambda timeout: match.locator.select_option(index=[*chosen], timeout=timeout)
    )
    return f"Selected {', '.join(quoted(clipped(each.label, 80)) for each in chosen.values())} in {match}."


async def set_checked(page: LivePage, target: Target, *, checked: bool) -> str:
    match = await _face_of(page, target)
    try:
        await _once_actionable(
            page, match, lambda timeout: match.locator.set_checked(checked, timeout=timeout)
        )
    except Error as error:
        raise AnnotateError(
            f"{match} was not {'checked' if checked else 'unchecked'}: {reason_for(error)}."
        ) from None
    return f"{'Checked' if checked else 'Unchecked'} {match}."


async def submit(page: LivePage, target: Target | None) -> str:
    async def send() -> Match:
        match = await page.locate(target or named("form"))
        outcome = await match.ask(str | None, "submit")
        if outcome == "no form":
            raise AnnotateError(f"{match} is in no form. Click the button that sends it.")
        if outcome == "invalid":
            objections = (await match.pane.ask(Changes, "changes")).objected()
            raise AnnotateError(" ".join(["The form was not sent.", *objections, "Correct that first."]))
        if outcome != "sent":
            raise NotYet(f"The submit button of {match} is disabled. Fill in what it needs first.")
        return match

    match = await page.patience.until(send)
    return f"Submitted {'' if match.element.tag.startswith('form') else 'the form of '}{match}."


async def upload(page: LivePage, target: Target, typed_paths: Sequence[str]) -> str:
    """To a file field, which may be hidden, or to a button that asks for a file."""
    files = page.services.files
    for typed in typed_paths:
        files.to_read(typed)
    match = await page.locate(target, hidden_too=True)
    destinations = [page.tab.url, match.pane.url, *filter(None, [match.element.sent_to])]
    paths = [files.to_upload(typed, destinations) for typed in typed_paths]
    if match.element.field_type == "file":
        await match.locator.set_input_files(paths, timeout=page.patience.milliseconds)
    else:
        try:
            async with page.tab.page.expect_file_chooser(timeout=page.patience.milliseconds) as asking:
                await click(page, target)
        except PlaywrightTimeoutError:
            raise AnnotateError(f"{match} was clicked, and asked for no file. Give the file field.") from None
        await (await asking.value).set_files(paths)
    return f"Gave {', '.join(path.name for path in paths)} to {match}."


async def press(page: LivePage, target: Target | None, keys: str, hold_ms: float = 0) -> str:
    chord = chord_of(keys)
    if match := target and await page.locate(target):
        await match.locator.focus(timeout=page.patience.milliseconds)
    try:
        await page.tab.page.keyboard.press(chord, delay=hold_ms)
    except Error as error:
        if "Unknown key" not in error.message:
            raise
        # Those before the unknown one are still down.
        with suppress(Error):
            for key in chord.split("+"):
                await page.tab.page.keyboard.up(key)
        raise AnnotateError(
            "That is not a key. Give one such as Enter, ArrowDown or ControlOrMeta+a. For text, use fill."
        ) from None
    return f"Pressed {chord if len(chord) > 1 else 'the key'}{f' in {match}' if match else ''}."


async def scroll(page: LivePage, target: Target | None, how: str) -> str:
    """To the target; or, given a direction or pixels, within it or the page."""
    how = how.strip().lower()
    if how and how not in _DIRECTIONS and not re.fullmatch(r"[+-]?\d{1,8}", how):
        raise AnnotateError(f"Scroll by a number of pixels, or give one of {', '.join(_DIRECTIONS)}.")
    match = target and await page.locate(target)
    if match and not how:
        await _once_actionable(
            page, match, lambda timeout: match.locator.scroll_into_view_if_needed(timeout=timeout)
        )
        return f"Scrolled to {match}."
    position, most = await (match or page.top).ask(tuple[int, int], "scroll", how or "down")
    return f"Scrolled to {position} of {most} px." if most else "There is nothing to scroll that way."


async def _face_of(page: LivePage, target: Target) -> Match:
    """The match, or for a field that is hidden behind its label, the label."""

    async def attempt() -> Match:
        match = await page.locate(target, hidden_too=True)
        may_hide = match.element.field_type in ("checkbox", "radio", "file")
        if may_hide and (label := await match.ask(int | None, "standIn")) is not None:
            return replace(match, locator=match.pane.element(label))
        return match if match.is_visible else await page.find(target)

    return await page.patience.until(attempt)


async def _once_actionable(page: LivePage, match: Match, act: Callable[[float], Awaitable[object]]) -> None:
    try:
        await act(page.patience.milliseconds)
    except Error as error:
        # It was done, and closed its own tab or frame, or leads to a page that is slow.
        if "action done" in error.message or (was_interrupted(error) and "performing" in error.message):
            return
        if not isinstance(error, PlaywrightTimeoutError):
            raise
        if not (element := await match.pane.ask(Summary | None, "summary", about=match.locator)):
            raise went_away(match) from None
        complaints = {
            "not stable": "still moving",
            "outside of the viewport": "out of reach",
            "not visible": "hidden",
        }
        state = next((state for logged, state in complaints.items() if logged in error.message), None)
        raise AnnotateError(_obstacle(element, "disabled" if element.disabled else state)) from None


def _obstacle(element: Summary, state: str | None) -> str:
    if element.cover and state != "disabled":
        return f'{element} is covered by {element.cover}. Remove that first, such as with action="dismiss".'
    return f"{element} is {state or 'not taking input'}. Do what the page needs first, or wait longer."


def _option(options: list[_Option], wanted: str, by: str | None, match: Match) -> tuple[int, _Option]:
    for way in [by] if by else ["value", "label"]:
        for index, option in enumerate(options):
            if wanted == (str(index) if way == "index" else getattr(option, way)):
                if option.disabled:
                    raise NotYet(
                        f"The option {quoted(clipped(option.label, 80))} is disabled. Choose another."
                    )
                return index, option
    known = [
        f"{index} {quoted(clipped(option.label, 80))} (value {quoted(clipped(option.value, 80))})"
        for index, option in enumerate(options[:_MOST_OPTIONS_NAMED])
    ]
    more = f", and {len(options) - len(known)} more" if len(options) > len(known) else ""
    raise NotYet(f"{match} has no such option. It has: {', '.join(known) or 'none'}{more}.")
