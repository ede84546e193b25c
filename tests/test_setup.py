"""`init` and `doctor`."""

import codecs
import json
import subprocess
import sys
import tomllib

import pytest

from tests.harness.agent import command_line


@pytest.fixture
def shell(tmp_path):
    return lambda *arguments, **environment: command_line(*arguments, cwd=tmp_path, **environment)


@pytest.mark.parametrize(
    ("client", "file", "key", "settings"),
    [
        ("claude", ".mcp.json", "mcpServers", {"timeout": 29_100_000}),
        ("codex", ".codex/config.toml", "mcp_servers", {"tool_timeout_sec": 29_100}),
        ("Cursor", ".cursor/mcp.json", "mcpServers", {"env": {"ANNOTATE_PROJECT": "${workspaceFolder}"}}),
        ("VS Code", ".vscode/mcp.json", "servers", {"type": "stdio"}),
        ("gemini-cli", ".gemini/settings.json", "mcpServers", {"timeout": 29_100_000}),
        ("opencode", "opencode.json", "mcp", {"type": "local"}),
    ],
)
def test_init_adds_a_server_that_starts_and_can_run_twice(shell, tmp_path, client, file, key, settings):
    assert shell("init", client).returncode == 0
    written = (tmp_path / file).read_text()
    entry = (tomllib if file.endswith("toml") else json).loads(written)[key]["annotate"]
    assert settings.items() <= entry.items()
    command = entry["command"] if client == "opencode" else [entry["command"], *entry["args"]]
    assert b"MCP server" in subprocess.check_output([*command, "--help"])
    assert "already" in shell("init", client).stdout
    assert (tmp_path / file).read_text() == written


def test_init_keeps_all_else_and_how_the_file_was_saved(shell, tmp_path):
    ours = {"command": "uv", "args": ["run", "annotate-mcp"], "env": {"A": "é"}, "timeout": 1000}
    before = {"$schema": "http://localhost//x", "mcpServers": {"other": {"command": "x"}, "review": ours}}
    text = json.dumps(before, indent="\t", ensure_ascii=False) + "\n"
    (tmp_path / ".mcp.json").write_bytes(codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode())
    expected = (tmp_path / ".mcp.json").read_bytes().replace(b"1000", b"29100000")
    shell("init", "claude-code")
    assert (tmp_path / ".mcp.json").read_bytes() == expected


def test_init_keeps_the_comments_of_toml(shell, tmp_path):
    path = tmp_path / ".codex" / "config.toml"
    path.parent.mkdir()
    path.write_text(before := '# Ours\nmodel = "x"  # why\n\n[mcp_servers.other]\ncommand = "y"\n')
    shell("init", "codex")
    assert path.read_text().startswith(before)
    assert "DISPLAY" in tomllib.loads(path.read_text())["mcp_servers"]["annotate"]["env_vars"]


def test_init_adds_to_the_variables_that_codex_passes(shell, tmp_path):
    path = tmp_path / ".codex" / "config.toml"
    path.parent.mkdir()
    path.write_text('[mcp_servers.annotate]\ncommand = "annotate-mcp"\nenv_vars = ["MINE"]\n')
    shell("init", "codex")
    assert tomllib.loads(path.read_text())["mcp_servers"]["annotate"]["env_vars"][:2] == ["MINE", "DISPLAY"]


def test_init_takes_no_other_server_for_ours(shell, tmp_path):
    others = {"files": {"command": "serve", "args": ["/code/annotate-mcp"]}, "annotate": {"command": "label"}}
    (tmp_path / ".mcp.json").write_text(json.dumps({"mcpServers": others}))
    shell("init", "claude-code")
    servers = json.loads((tmp_path / ".mcp.json").read_text())["mcpServers"]
    assert servers == others | {"annotate-mcp": servers["annotate-mcp"]}


def test_init_follows_the_nesting_of_opencode_2(shell, tmp_path):
    (tmp_path / "opencode.jsonc").write_text('{"mcp": {"servers": {"other": {"type": "remote"}}}}')
    shell("init", "opencode")
    assert list(json.loads((tmp_path / "opencode.jsonc").read_text())["mcp"]["servers"]) == [
        "other",
        "annotate",
    ]


@pytest.mark.parametrize(
    "content",
    [
        '{\n  // Ours\n  "mcpServers": {},\n}',
        "// Nothing yet",
        '{"mcpServers": {',
        "[1]",
        '{"a": 1, "a": 2}',
        '{"mcpServers": [1]}',
    ],
)
def test_a_file_that_init_would_spoil_is_left_alone_and_the_lines_printed(shell, tmp_path, content):
    (tmp_path / ".mcp.json").write_text(content)
    done = shell("init", "claude-code")
    assert (done.returncode, (tmp_path / ".mcp.json").read_text()) == (1, content)
    assert "command" in json.loads(done.stderr.partition("\n\n")[2])["mcpServers"]["annotate"]


def test_doctor_finds_all_well_and_changes_nothing(shell, tmp_path, display):
    shell("init", "claude-code")
    done = shell("doctor", **display)
    assert [line.split()[:2] for line in done.stdout.splitlines()] == [
        ["ok", subject] for subject in ("Browser", "Display", "Folder", "Configuration")
    ]
    assert (done.returncode, [path.name for path in tmp_path.iterdir()]) == (0, [".mcp.json"])


def test_doctor_names_each_fix(shell, tmp_path):
    (tmp_path / ".mcp.json").write_text('{"mcpServers": {"annotate": {"command": "annotate-mcp"}}} // Ours')
    (tmp_path / "opencode.json").write_text(
        '{"mcp": {"annotate": {"type": "local", "command": ["gone/annotate-mcp"]}}}'
    )
    (tmp_path / "marks").mkdir()
    (tmp_path / "marks" / "store.json").write_text("{")
    done = shell("doctor", ANNOTATE_BROWSER="gone", ANNOTATE_DIR="marks", ANNOTATE_HEADLES="1")
    fixes = [
        "Correct ANNOTATE_BROWSER",
        "is damaged",
        "init claude-code",
        "starts gone",
        "mean ANNOTATE_HEADLESS?",
    ]
    assert [fix for fix in fixes if fix not in done.stdout] == []
    assert (done.returncode, (tmp_path / "marks" / "store.json").read_text()) == (1, "{")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_doctor_tells_a_missing_display_from_a_missing_browser(shell):
    lines = shell("doctor", DISPLAY="", WAYLAND_DISPLAY="").stdout.splitlines()
    assert [line.split()[:2] for line in lines[:2]] == [["ok", "Browser"], ["FIX", "Display"]]
