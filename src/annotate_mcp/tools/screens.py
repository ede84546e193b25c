"""The tools for screen specs."""

from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver.tools import Tool
from mcp.types import CallToolResult
from pydantic import BeforeValidator, Field

from annotate_mcp import imaging
from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging.fields import plainly
from annotate_mcp.review.briefing import ANSWER_BYTES
from annotate_mcp.review.wording import count_of
from annotate_mcp.session import Session
from annotate_mcp.settings import Settings
from annotate_mcp.tools import results
from annotate_mcp.tools.plain import JsonText, Output, tool
lazy from annotate_mcp.browser import screens
lazy from annotate_mcp.screens import drafting, files, report, snapshot, their_lint, translating


def _by_number(given: Any) -> Any:
    return dict(enumerate(given, 1)) if isinstance(given, list) else given


Translations = Annotated[
    dict[int, str], BeforeValidator(_by_number), plainly("object", description="By number")
]


def screens_tools(session: Session, settings: Settings) -> list[Tool]:
    studio, browser = session.studio, session.browser

    async def screen_draft(
        id: str,  # noqa: A002
        title: str = "",
        url: str | None = None,
        aria_snapshot: str | None = None,
        output: Output = None,
        overwrite: bool = False,
    ) -> CallToolResult:
        """Write a starter screen spec (MDX) with an overlay for each control of `aria_snapshot`, or of `url`
        or your open page, with its numbered picture."""
        path = new_spec(output, overwrite)
        if aria_snapshot is not None:
            if url:
                raise AnnotateError("Give a url or an aria_snapshot, and not both.")
            made = drafting.Draft.of(id, title, snapshot.Snapshot(aria_snapshot))
            return await delivered(made.text(), path, _about(made))
        made, text, shot = await screens.draft(browser, id, title, url)
        beside = str(path.parent / made.picture_name) if path else None
        destination = studio.destination(beside, None, "png", overwrite=overwrite)
        result = await delivered(text, path, _about(made))
        shown = await studio.deliver(await studio.run(lambda: imaging.load(shot.picture)), destination)
        result.content.append(results.attachment(shown))
        return result

    async def screen_drift(
        path: Annotated[str, Field(description="A spec or a folder")] = "docs",
        url: str | None = None,
        screen: str | None = None,
        lint_json: Annotated[
            JsonText | None, Field(description="From annot-docs lint, in place of a page")
        ] = None,
        fix: bool = False,
    ) -> CallToolResult:
        """Compare screen specs with the app at `url`, or one `screen` with your open page, and get an exact
        edit for each finding. `fix` makes those of warnings and info."""
        if lint_json is not None:
            if fix:
                raise AnnotateError(
                    "fix needs the live page. Leave out lint_json, or make the edits yourself."
                )
            proposals = their_lint.proposals_for(lint_json, read)
        else:
            specs = files.specs_in(session.files.to_enter(path), settings.project, session.files.to_read)
            proposals = await screens.lint(browser, specs, url, only=screen, fix=fix)
        return results.with_facts([], report.as_data(proposals, ANSWER_BYTES))

    async def screen_translate(
        path: str,
        locale: str,
        translations: Translations | None = None,
        offset: Annotated[int, Field(ge=0), plainly("integer")] = 0,
        output: Output = None,
        overwrite: bool = False,
    ) -> CallToolResult:
        """Get a spec's numbered strings; call again with all their translations to get the translated MDX."""
        target, file = new_spec(output, overwrite), read(path)
        if translations is None:
            return results.text(translating.request(file.spec, locale, offset, ANSWER_BYTES))
        with files.naming(file.name):
            text = translating.translated(file.spec, translations)
        return await delivered(text, target, f"It has {count_of(len(translations), 'string')} in {locale}.")

    def read(typed: str) -> files.SpecFile:
        return files.SpecFile.read(session.files.to_read(typed), settings.project, session.files.to_read)

    def new_spec(output: str | None, overwrite: bool) -> Path | None:
        path = session.files.to_write(output, overwrite=overwrite) if output else None
        if path and path.suffix.lower() != ".mdx":
            raise AnnotateError(f"A spec is MDX. End {path.name} in .mdx.")
        return path

    async def delivered(text: str, path: Path | None, about: str) -> CallToolResult:
        if path:
            await studio.save(path, text.encode())
            return results.text(f"Wrote {path}. {about}")
        if len(text.encode()) > ANSWER_BYTES:
            raise AnnotateError("The spec is too long for an answer. Give an output.")
        return results.verbatim(text)

    return [tool(screen_draft), tool(screen_drift), tool(screen_translate)]


def _about(draft: drafting.Draft) -> str:
    left_out = f" {count_of(draft.left_out, 'control')} that no name tells apart got none." * bool(
        draft.left_out
    )
    return f"It has {count_of(len(draft.controls), 'overlay')}, each with a TODO to fill in.{left_out}"
