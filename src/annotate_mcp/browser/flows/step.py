"""What all steps of a flow have, and the two ways in which one uses the page."""

from abc import abstractmethod
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, InstanceOf, JsonValue, model_validator

from annotate_mcp.browser.driving import targets
from annotate_mcp.browser.driving.browser import AgentBrowser
from annotate_mcp.browser.driving.options import Milliseconds, Text
from annotate_mcp.browser.driving.page import LivePage
from annotate_mcp.browser.driving.readings import Reading
from annotate_mcp.browser.driving.screenshots import Screenshot
from annotate_mcp.imaging.fields import Description

type Outcome = str | Reading | Screenshot

Words = Annotated[Text, Field(pattern=r"\S")]


class Retry(Description):
    max_attempts: int = Field(1, ge=1, le=10)
    backoff_ms: Milliseconds = 0


class Step(Description):
    action: str
    store_as: Words | None = None
    if_var: Words | None = None
    equals: JsonValue = None
    retry: Retry = Retry()
    on_error: Literal["fail", "skip", "fallback_action"] | None = None
    fallback_action: InstanceOf[Step] | None = None
    wait_timeout_ms: Milliseconds = 8000
    post_wait_ms: Milliseconds = 0

    @abstractmethod
    async def run(self, browser: AgentBrowser) -> Outcome: ...

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.on_error == "fallback_action" and not self.fallback_action:
            raise ValueError('on_error is "fallback_action", and there is no fallback_action')
        if self.equals is not None and not self.if_var:
            raise ValueError("equals needs if_var")
        return self


class Targeted(Step):
    """A step that may name an element."""

    needs_target: ClassVar[bool] = True

    selector: Words | None = None
    element_id: Annotated[str, Field(pattern=r"^(f\d+)?e\d+$")] | None = None

    @property
    def scope(self) -> targets.Target | None:
        return targets.optional(self.element_id or self.selector)

    @property
    def target(self) -> targets.Target:
        assert self.scope is not None
        return self.scope

    @model_validator(mode="after")
    def _has_one_target(self) -> Self:
        if self.selector and self.element_id:
            raise ValueError("give a selector or an element_id, and not both")
        if not self.scope and self.needs_target:
            raise ValueError("it needs a selector or an element_id")
        return self


class Acts(Step):
    is_quiet: ClassVar[bool] = False

    confirm: bool = False

    @abstractmethod
    async def act(self, page: LivePage) -> str: ...

    async def run(self, browser: AgentBrowser) -> Outcome:
        return await browser.act(self.act, self.wait_timeout_ms, confirm=self.confirm, is_quiet=self.is_quiet)


class Looks(Step):
    @property
    def wait_ms(self) -> float:
        return self.wait_timeout_ms

    @abstractmethod
    async def look(self, page: LivePage) -> Outcome: ...

    async def run(self, browser: AgentBrowser) -> Outcome:
        async with browser.page("agent", self.wait_ms) as page:
            return await self.look(page)


class Waits(Looks):
    timeout_ms: Milliseconds = 10_000

    @property
    def wait_ms(self) -> float:
        is_only_general = self.model_fields_set & {"timeout_ms", "wait_timeout_ms"} == {"wait_timeout_ms"}
        return self.wait_timeout_ms if is_only_general else self.timeout_ms
