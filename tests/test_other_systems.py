"""What Windows does differently, as far as it can be staged on any system."""

import os
from pathlib import Path, PureWindowsPath

import pytest

from annotate_mcp import urls
from annotate_mcp.changes import Changes
from annotate_mcp.errors import AnnotateError
from annotate_mcp.review import Store
from annotate_mcp.source.editors import open_line
from annotate_mcp.source.project import Project
from tests.harness.agent import command_line
from tests.harness.stores import send


def test_a_note_is_saved_while_another_process_reads_the_store(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, os.replace

    def replace_unless_open(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", replace_unless_open)
    send(tmp_path, "Kept")
    assert (refusals, [mark.note for mark in Store(tmp_path, Changes()).read().marks]) == ([], ["Kept"])


@pytest.mark.parametrize("name", ["C:/My plots/a.svg", "//server/share/a.svg", "plots/a.svg", "@fs/a.svg"])
def test_a_files_address_gives_its_name_back(monkeypatch, name):
    monkeypatch.setattr(urls, "PurePath", PureWindowsPath)
    assert urls.file_of(urls.of_file(name)) == name


def test_a_drives_letter_may_be_in_either_case():
    project = Project(Path("C:/shop"))
    assert not project.is_elsewhere(r"c:\shop\src\App.vue")
    assert project.is_elsewhere(r"d:\shop\src\App.vue")


def test_an_editor_is_never_taken_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "code").touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.curdir)
    with pytest.raises(AnnotateError, match="was not found"):
        open_line(["code"], tmp_path / "a.js", 1)


def test_a_briefing_is_printed_whatever_the_code_page(tmp_path):
    send(tmp_path / ".annotations", "もっと大きく →")
    assert (
        "もっと大きく →"
        in command_line("wait", cwd=tmp_path, PYTHONIOENCODING="cp1252", PYTHONUTF8="0").stdout
    )
