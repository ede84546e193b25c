"""Puts questions to the script in `overlay/src/probe`. Its answers are checked, as page data."""

import secrets
from functools import cache
from typing import Any, TypeForm, cast

from playwright.async_api import ElementHandle, Frame, Locator
from pydantic import NonNegativeInt, TypeAdapter, ValidationError

from annotate_mcp.browser.bundles import code_of
from annotate_mcp.browser.driving.typed_passwords import TypedPasswords
from annotate_mcp.errors import AnnotateError
lazy from annotate_mcp.browser.tab import Tab

ID_ENGINE_NAME = "annotate-id"
ID_ENGINE = """({
    queryAll(_root, selector) {
        const [key, numbering, id] = selector.split(":");
        return [globalThis[Symbol.for(key)]?.element(Number(id), Number(numbering)) ?? []].flat();
    },
})"""

_ASK_OF_MATCHES = "(matches, [key, ...question]) => globalThis[Symbol.for(key)]?.answer(matches, ...question)"
_ASK = "([about, key, ...question]) => globalThis[Symbol.for(key)]?.answer(about, ...question)"
_ASK_OF_HANDLE = "(one, [key, ...question]) => globalThis[Symbol.for(key)]?.answer([one], ...question)"


type Subject = Locator | ElementHandle | list[ElementHandle] | float | None
"""What a question is about: some matches, one element or several, a match by its grip, or nothing."""


class Probe:
    """One serves all pages, so that no element id is given twice."""

    def __init__(self, passwords: TypedPasswords) -> None:
        self._passwords = passwords
        self.snapshot_tab: Tab | None = None
        self._key = secrets.token_hex(8)
        self._numbering = 0
        self._ids_ever_given = 0
        self._is_reusing_ids = False
        self.ids = range(0)
        """Those of the present numbering that have been given."""

    def number_from_zero(self) -> None:
        """For a flow, which must call `retire_reused_ids` when it ends."""
        self._is_reusing_ids = True
        self._renumber(0)

    def retire_reused_ids(self) -> None:
        """Each may have meant two elements, so it is to mean neither."""
        if self._is_reusing_ids:
            self._is_reusing_ids = False
            self._renumber(self._ids_ever_given)

    def _renumber(self, first: int) -> None:
        self._numbering += 1
        self.ids = range(first, first)

    def locator(self, frame: Frame, element_id: int) -> Locator:
        return frame.locator(f"{ID_ENGINE_NAME}={self._key}:{self._numbering}:{element_id}")

    async def ask[Answer](
        self,
        frame: Frame,
        about: Subject,
        shape: TypeForm[Answer],
        question: str,
        *given: object,
    ) -> Answer:
        answer, values_read = await self._exchange(frame, about, shape, question, given)
        # A page is told only of passwords that it holds already, because its scripts can listen in.
        if shown := self._passwords.among(values_read):
            await self._exchange(frame, None, None, "conceal", (shown,))
            answer, values_read = await self._exchange(frame, about, shape, question, given)
            if self._passwords.among(values_read):
                raise Unanswered
        return answer

    async def _exchange[Answer](
        self, frame: Frame, about: Subject, shape: TypeForm[Answer], question: str, given: tuple[object, ...]
    ) -> tuple[Answer, list[str]]:
        """With the values of the fields that the answer may show."""
        numbering = self._numbering
        message = [self._key, question, given, numbering, self.ids.stop]
        if (reply := await _put(message, frame, about)) is None:
            await frame.evaluate(
                f"(key) => {{ {code_of('probe')}; globalThis[Symbol.for(key)] ??= probe.create() }}",
                self._key,
            )
            reply = await _put(message, frame, about)
        try:
            answer, next_id, values_read = _reader(cast(Any, shape)).validate_json(reply or "")
        except ValidationError:
            raise Unanswered from None
        self._ids_ever_given = max(self._ids_ever_given, next_id)
        if numbering == self._numbering:
            self.ids = range(self.ids.start, max(self.ids.stop, next_id))
        return cast(Answer, answer), values_read


class Unanswered(AnnotateError):  # noqa: N818
    def __init__(self) -> None:
        super().__init__("The page changed while it was being read, or its scripts prevent that. Try again.")


async def _put(message: list[object], frame: Frame, about: Subject) -> Any:
    match about:
        case Locator():
            return await about.evaluate_all(_ASK_OF_MATCHES, message)
        case ElementHandle():
            return await about.evaluate(_ASK_OF_HANDLE, message)
        case _:
            return await frame.evaluate(_ASK, [[] if about is None else about, *message])


@cache
def _reader(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(tuple[shape, NonNegativeInt, list[str]])
