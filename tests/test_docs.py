"""The docs' links, pictures, and the names that they use. `test_docs_examples.py` runs their examples."""

import ast
import re
import runpy
import shlex
import sys
from urllib.parse import urlsplit

import pytest
import typer
from typer.core import TyperGroup, TyperOption

from annotate_mcp import imaging
from annotate_mcp.browser.driving.markings import PageAnnotation
from annotate_mcp.browser.flows.steps import STEPS
from annotate_mcp.cli import app
from annotate_mcp.review.models import Batch, Element, Mark, State
from annotate_mcp.settings import Settings
from tests.harness.docs import PAGES, ROOT

VARIABLES = {f"ANNOTATE_{name.upper()}" for name in Settings.model_fields}
TOOL_CALL = re.compile(r"(annotate|page|image|screen|video|audio)_(?!mcp|tools)[a-z]+(\(.*\))?")


@pytest.fixture(scope="module")
def schemas(artist):
    return {tool.name: tool.input_schema["properties"] for tool in artist.tools()}


def is_call(span, schemas):
    """Whether it names a tool, with parameters and choices that the tool has: `page_act(target, action="fill")`."""
    name = span.partition("(")[0]
    if name not in schemas or name == span:
        return name in schemas
    call, known = ast.parse(span.replace("…", "..."), mode="eval").body, schemas[name]
    named = {each.id for each in call.args if isinstance(each, ast.Name)}
    given = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
    return {*named, *given} <= known.keys() and all(
        value in known[key].get("enum", [value]) for key, value in given.items()
    )


def is_command(span):
    """Whether the command line has its subcommands and flags."""
    command, words = typer.main.get_command(app), iter(shlex.split(span)[1:])
    for word in words:
        if word.startswith("--"):
            options = (each for each in command.params if isinstance(each, TyperOption))
            if not (option := next((each for each in options if word in each.opts), None)):
                return False
            if not option.is_flag:
                next(words, None)
        elif isinstance(command, TyperGroup) and not (command := command.commands.get(word)):
            return False
    return True


def test_every_link_leads_somewhere():
    pages = {page.path: page for page in PAGES.values()}

    def is_broken(page, link):
        address = urlsplit(link)
        target = (page.path.parent / address.path).resolve() if address.path else page.path
        has_anchor = not address.fragment or (target in pages and address.fragment in pages[target].anchors)
        return not (address.scheme or (target.exists() and has_anchor))

    assert [
        (name, link) for name, page in PAGES.items() for link in page.links if is_broken(page, link)
    ] == []


def test_the_readme_lists_every_page():
    assert {f"docs/{name}.md" for name in PAGES if name != "README"} - {*PAGES["README"].links} == set()


def test_the_tools_commands_and_variables_in_running_text_exist(schemas):
    # That page has other projects' names too, and a test of its own.
    spans = {span for name, page in PAGES.items() if name != "coming-from" for span in page.spans}
    calls = {span for span in spans if TOOL_CALL.fullmatch(span)}
    commands = {span for span in spans if span.startswith("annotate-mcp ")}
    assert calls
    assert commands
    assert {span for span in calls if not is_call(span, schemas)} == set()
    assert {span for span in commands if not is_command(span)} == set()
    assert {name for span in spans for name in re.findall(r"\bANNOTATE_[A-Z_]+", span)} == VARIABLES


def test_every_name_offered_to_users_of_other_tools_exists(schemas):
    fields = {field.alias for field in PageAnnotation.model_fields.values()}
    names = VARIABLES | fields | {f"imaging.{name}" for name in imaging.__all__}

    def exists(span):
        return (
            is_command(span) if span.startswith("annotate-mcp") else span in names or is_call(span, schemas)
        )

    ours = [span for _, (_, here, _) in PAGES["coming-from"].rows for span in here]
    assert ours
    assert [span for span in ours if not exists(span)] == []


def test_the_page_of_flows_has_every_action():
    listed = [span for section, (names, _) in PAGES["flows"].rows if section == "actions" for span in names]
    assert sorted(listed) == sorted(STEPS)


def test_the_page_of_the_folder_has_every_stored_field():
    stored = {name for model in (State, Mark, Element, Batch) for name in model.model_fields}
    assert stored - {*PAGES["files"].spans} == set()


def test_the_gallery_is_current(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["gallery.py", str(tmp_path)])
    runpy.run_path(ROOT / "scripts/gallery.py", run_name="__main__")
    kept = sorted((ROOT / "docs/gallery").iterdir())
    assert [each.name for each in kept] == sorted(each.name for each in tmp_path.iterdir())
    # Lossy, and encoders differ a little between processors.
    assert [imaging.compare(each, tmp_path / each.name, 0.3).regions for each in kept] == [[]] * len(kept)
