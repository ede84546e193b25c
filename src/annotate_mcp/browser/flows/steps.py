"""The flow format's actions: the fields of each, and what it hands them to."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, model_validator

from annotate_mcp import urls
from annotate_mcp.browser.driving import actions, checks, dismissing, readings, targets
from annotate_mcp.browser.driving.addresses import AddressPattern
from annotate_mcp.browser.driving.browser import AgentBrowser
from annotate_mcp.browser.driving.markings import PageAnnotation
from annotate_mcp.browser.driving.options import (
    USUAL_CONTEXT,
    USUAL_PADDING,
    Button,
    ControlCount,
    LoadState,
    OptionKey,
    Padding,
    Scale,
    Side,
    Text,
)
from annotate_mcp.browser.driving.page import LivePage
from annotate_mcp.browser.driving.screenshots import screenshot
from annotate_mcp.browser.flows.step import (
    Acts,
    Looks,
    Outcome,
    Step,
    Targeted,
    Waits,
    Words,
)
from annotate_mcp.imaging.fields import CssColor

_SIDES = {"top": "above", "bottom": "below", "left": "left", "right": "right"}


class Navigate(Step):
    url: str
    wait_until: LoadState = "load"
    width: Side | None = None
    height: Side | None = None
    scale: Scale | None = None

    @model_validator(mode="after")
    def _is_an_address(self) -> Self:
        urls.from_typed(self.url)
        return self

    async def run(self, browser: AgentBrowser) -> Outcome:
        return await browser.open(
            self.url, width=self.width, height=self.height, scale=self.scale, wait_until=self.wait_until
        )


class Click(Acts, Targeted):
    button: Button = "left"

    async def act(self, page: LivePage) -> str:
        return await actions.click(page, self.target, self.button)


class ClickByRole(Acts):
    role: Words
    name: Text | None = None
    exact: bool = False

    async def act(self, page: LivePage) -> str:
        return await actions.click(page, targets.by_role(self.role, self.name, exact=self.exact))


class ClickByText(Acts):
    text: Words
    exact: bool = False
    case_sensitive: bool = False

    async def act(self, page: LivePage) -> str:
        target = targets.by_text(self.text, exact=self.exact, case_sensitive=self.case_sensitive)
        return await actions.click(page, target)


class Fill(Acts, Targeted):
    is_quiet = True
    text: Text
    clear_first: bool = True

    async def act(self, page: LivePage) -> str:
        return await actions.fill(page, self.target, self.text, append=not self.clear_first)


class FillByLabel(Acts):
    is_quiet = True
    label: Words
    text: Text
    clear_first: bool = True
    exact: bool = False

    async def act(self, page: LivePage) -> str:
        target = targets.by_label(self.label, exact=self.exact)
        return await actions.fill(page, target, self.text, append=not self.clear_first)


class SelectOption(Acts, Targeted):
    value: Text | None = None
    label: Text | None = None
    index: NonNegativeInt | None = None

    @property
    def ways(self) -> list[OptionKey]:
        return [way for way in ("value", "label", "index") if getattr(self, way) is not None]

    @model_validator(mode="after")
    def _names_one_option(self) -> Self:
        if len(self.ways) != 1:
            raise ValueError("give one of value, label and index")
        return self

    async def act(self, page: LivePage) -> str:
        [way] = self.ways
        return await actions.select(page, self.target, [str(getattr(self, way))], way)


class CheckUncheck(Acts, Targeted):
    checked: bool = True

    async def act(self, page: LivePage) -> str:
        return await actions.set_checked(page, self.target, checked=self.checked)


class SubmitForm(Acts, Targeted):
    needs_target = False

    async def act(self, page: LivePage) -> str:
        return await actions.submit(page, self.scope)


class UploadFile(Acts, Targeted):
    file_path: Words

    async def act(self, page: LivePage) -> str:
        return await actions.upload(page, self.target, [self.file_path])


class PressKey(Acts, Targeted):
    needs_target = False
    key: Annotated[Text, Field(min_length=1)]
    delay_ms: float = Field(0, ge=0, le=10_000)

    async def act(self, page: LivePage) -> str:
        return await actions.press(page, self.scope, self.key, self.delay_ms)


class DismissCommonPopups(Acts):
    max_clicks: int = Field(3, ge=0, le=10)

    async def act(self, page: LivePage) -> str:
        return await dismissing.dismiss_several(page, self.max_clicks)


class DismissOverlay(Acts, Targeted):
    needs_target = False
    strategy: dismissing.Strategy = "auto"

    async def act(self, page: LivePage) -> str:
        return await dismissing.dismiss(page, self.scope, self.strategy)


class CloseCookieBanner(Acts):
    async def act(self, page: LivePage) -> str:
        return await dismissing.dismiss_cookie_banner(page)


class WaitForUrl(Waits):
    url_contains: Words
    wait_until: LoadState = "load"

    async def look(self, page: LivePage) -> Outcome:
        return await checks.url(page, self.url_contains, loaded=self.wait_until)


class WaitForSelector(Waits, Targeted):
    state: Literal["visible", "attached", "detached", "hidden"] = "visible"

    async def look(self, page: LivePage) -> Outcome:
        condition = {"attached": "exists", "detached": "gone"}.get(self.state, self.state)
        return await checks.OF_TARGET[condition](page, self.target)


class WaitForText(Waits, Targeted):
    needs_target = False
    text: Words
    exact: bool = False

    async def look(self, page: LivePage) -> Outcome:
        if not self.exact:
            return await checks.text(page, self.scope, self.text)
        whole = targets.by_text(self.text, exact=True, case_sensitive=True)
        return await checks.visible(page, await page.narrowed(whole, self.scope))


class AssertElementExists(Looks, Targeted):
    async def look(self, page: LivePage) -> Outcome:
        return await checks.exists(page, self.target)


class AssertElementVisible(Looks, Targeted):
    async def look(self, page: LivePage) -> Outcome:
        return await checks.visible(page, self.target)


class AssertTextContains(Looks, Targeted):
    needs_target = False
    text: Words
    case_sensitive: bool = False

    async def look(self, page: LivePage) -> Outcome:
        return await checks.text(page, self.scope, self.text, case_sensitive=self.case_sensitive)


class AssertUrlMatches(Looks):
    pattern: Words
    regex: bool = False

    @model_validator(mode="after")
    def _compiles(self) -> Self:
        AddressPattern(self.pattern, regex=self.regex)
        return self

    async def look(self, page: LivePage) -> Outcome:
        return await checks.url(page, self.pattern, regex=self.regex)


class InspectElements(Looks):
    async def look(self, page: LivePage) -> Outcome:
        # A file that says `e3` means the fourth of this listing.
        page.probe.number_from_zero()
        return await readings.elements(page)


class DetectBlockers(Looks):
    max_candidates: int = Field(8, ge=1)
    min_area_ratio: float = Field(dismissing.LEAST_SHARE, ge=0, le=1)

    async def look(self, page: LivePage) -> Outcome:
        return await readings.blockers(page, self.max_candidates, self.min_area_ratio)


class ExtractElement(Looks, Targeted):
    attributes: list[str] | None = None
    include_text: bool = True

    async def look(self, page: LivePage) -> Outcome:
        return await readings.element(page, self.target, self.attributes, with_text=self.include_text)


class ExtractFormData(Looks, Targeted):
    needs_target = False

    async def look(self, page: LivePage) -> Outcome:
        return await readings.form(page, self.scope)


class ExtractTable(Looks, Targeted):
    needs_target = False

    async def look(self, page: LivePage) -> Outcome:
        return await readings.table(page, self.scope)


class ExtractPageModel(Looks):
    async def look(self, page: LivePage) -> Outcome:
        return await readings.outline(page)


class ScreenshotViewport(Looks):
    full_page: bool = False

    async def look(self, page: LivePage) -> Outcome:
        return await screenshot(page, full_page=self.full_page)


class ScreenshotElement(Looks, Targeted):
    async def look(self, page: LivePage) -> Outcome:
        return await screenshot(page, self.target)


class HighlightElement(Looks, Targeted):
    style: Literal["circle", "ellipse", "rectangle", "arrow", "text"] = "circle"
    padding: Padding = USUAL_PADDING
    min_context: ControlCount = USUAL_CONTEXT
    color: Annotated[CssColor | None, BeforeValidator(lambda color: None if color == "auto" else color)] = (
        None
    )
    prefer_color: CssColor = "red"
    min_contrast: float = Field(140, ge=0)
    label: Annotated[Text, Field(max_length=1000)] = ""
    label_position: Literal["auto", "top", "bottom", "left", "right"] = "auto"
    blur_background: bool = False
    stroke_width: float = Field(4, ge=0, le=50)

    @model_validator(mode="after")
    def _has_something_to_draw(self) -> Self:
        if self.style == "text" and not self.label.strip():
            raise ValueError('the style "text" needs a label')
        return self

    async def look(self, page: LivePage) -> Outcome:
        shape = self.model_dump(
            include={"color", "prefer_color", "min_contrast", "label", "stroke_width"}
        ) | {
            # In this format a circle, too, takes the proportions of its element.
            "type": {"circle": "ellipse", "rectangle": "rect"}.get(self.style, self.style),
            "label_position": _SIDES.get(self.label_position),
        }
        shapes = [{"type": "focusMask", "blur": True}, shape] if self.blur_background else [shape]
        annotations = [PageAnnotation.model_validate(each) for each in shapes]
        return await screenshot(
            page, self.target, annotations=annotations, min_context=self.min_context, padding=self.padding
        )


STEPS: dict[str, type[Step]] = {
    "navigate": Navigate,
    "click_element": Click,
    "click_by_selector": Click,
    "click_by_role": ClickByRole,
    "click_by_text": ClickByText,
    "fill_element": Fill,
    "fill_by_selector": Fill,
    "fill_by_label": FillByLabel,
    "select_option": SelectOption,
    "check_uncheck": CheckUncheck,
    "submit_form": SubmitForm,
    "upload_file": UploadFile,
    "press_key": PressKey,
    "dismiss_common_popups": DismissCommonPopups,
    "dismiss_overlay": DismissOverlay,
    "close_cookie_banner": CloseCookieBanner,
    "wait_for_url": WaitForUrl,
    "wait_for_selector": WaitForSelector,
    "wait_for_text": WaitForText,
    "assert_element_exists": AssertElementExists,
    "assert_element_visible": AssertElementVisible,
    "assert_text_contains": AssertTextContains,
    "assert_url_matches": AssertUrlMatches,
    "inspect_elements": InspectElements,
    "detect_blockers": DetectBlockers,
    "extract_element": ExtractElement,
    "extract_form_data": ExtractFormData,
    "extract_table": ExtractTable,
    "extract_page_model": ExtractPageModel,
    "screenshot_viewport": ScreenshotViewport,
    "screenshot_element": ScreenshotElement,
    "highlight_element": HighlightElement,
}
