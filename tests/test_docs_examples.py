"""Every fenced block of the README and docs/, read out of its page and run.

Only what is particular to a machine is replaced: ports, paths, and programs that are not ours.
"""

import ast
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
import tomllib
from contextlib import contextmanager, suppress

import httpx2
import numpy as np
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from PIL import Image

from annotate_mcp.cli.demo import SAMPLE_APP
from annotate_mcp.settings import Settings
from annotate_mcp.source.editors import open_line
from tests.harness import figures, stores
from tests.harness.agent import OFFLINE, Agent, server_environment
from tests.harness.docs import BLOCKS, PAGES, ROOT, runs
from tests.harness.driver import PATIENT
from tests.harness.media import write_sound, write_video
from tests.harness.node import node
from tests.harness.site import serving
from tests.harness.waiting import until

DIAGRAMS = ["architecture#architecture:text"]

LOGIN = """<form action="/orders">
<input id="password" type="password" aria-label="Password"> <label>Email <input></label>
<button class="btn">Sign in</button></form>"""
ORDERS = "<table><tr><th>Order<th>Action<tr><td>1045<td><button>Refund</button></table>"
CHECKOUT = """<form aria-label="Card"><p class="card-number" style="width:200px">4242 4242</p><button>Pay</button></form>"""

PLOT = """\
import numpy as np
from matplotlib.figure import Figure

x = np.linspace(0, 10, 200)
figure = Figure(figsize=(9, 4))
axes = figure.add_subplot()
axes.set_xlabel("Time (s)")

axes.plot(x, np.sin(x), label="control")
axes.plot(x, np.cos(x), label="treated")
axes.legend(loc="lower left")
figure.savefig("figure.svg")
"""

REACT_APP = {
    "src/Cart.jsx": """\
export function Cart() {
  return <span className="total p-4">Total 42</span>;
}""",
    "src/Checkout.jsx": """\
import { Cart } from "./Cart.jsx";

export function Checkout() {
  return <section aria-label="Checkout"><h1>Checkout</h1><Cart /></section>;
}""",
    "src/main.jsx": """\
import { createRoot } from "react-dom/client";
import { Checkout } from "./Checkout.jsx";

createRoot(document.querySelector("main")).render(<Checkout />);""",
    "src/shop.css": ".total { font-size: 20px; }",
}


class Terminal:
    """`sh` in a project, with `annotate-mcp` and the test's stand-ins on its path."""

    def __init__(self, folder):
        self.project, self.programs = folder / "your-project", folder / "bin"
        self.project.mkdir()
        self.programs.mkdir()
        path = [self.programs, sysconfig.get_path("scripts"), os.environ["PATH"]]
        self.environment = server_environment(
            {"PATH": os.pathsep.join(map(str, path)), "ANNOTATE_PROFILE": str(folder / "profile")}
        )

    def stand_in(self, name, script=r"""printf '%s\n' "$*" >> "$0.told" """):
        """Returns what reads the arguments of each call so far."""
        (self.programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.programs / name).chmod(0o755)
        told = self.programs / f"{name}.told"
        return lambda: told.read_text().splitlines() if told.exists() else []

    @contextmanager
    def start(self, script, cwd=None, **variables):
        with subprocess.Popen(
            ["sh", "-ec", f"{script}\nwait"],
            cwd=cwd or self.project,
            env=self.environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        ) as shell:
            try:
                yield shell
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGTERM)

    def run(self, script, status=0, **options):
        with self.start(script, **options) as shell:
            output, _ = shell.communicate(timeout=90)
        assert shell.returncode == status, output
        return output


@pytest.fixture
def terminal(tmp_path):
    if sys.platform == "win32":
        pytest.skip("The examples are for a POSIX shell.")
    return Terminal(tmp_path)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The app that the docs have at localhost:3000. `here` points an example at it."""
    with serving(tmp_path_factory.mktemp("shop")) as site:
        for path, body in {"/login": LOGIN, "/orders": ORDERS, "/": CHECKOUT}.items():
            site.page(body, path=path)
        site.here = lambda example: example.replace("localhost:3000", f"localhost:{site.port}")
        yield site


def call_in(text):
    """The tool, and the arguments, of a call that is written as Python's."""
    call = ast.parse(text, mode="eval").body
    return call.func.id, {each.arg: ast.literal_eval(each.value) for each in call.keywords}


def shape_of(text):
    """Without what differs by machine or by earlier tests: places, sizes, numbers of marks, and `write`'s folder."""
    text = re.sub(r"[\d.]+[,×][\d.]+", "X,Y", text.replace("app/", ""))
    return re.sub(r"(Batch |## |shots/|^e)\d+", r"\1N", text, flags=re.MULTILINE)


def briefing_on(reviewer, target, words="Change this", **place):
    reviewer.pin(target, words, **place)
    reviewer.send()
    return reviewer.agent.call("annotate_wait").text


def test_every_fenced_block_is_run():
    tests = (each for name, each in globals().items() if name.startswith("test_"))
    claimed = [name for test in tests for name in getattr(test, "blocks", [])]
    assert sorted(BLOCKS) == sorted([*claimed, *DIAGRAMS]), "Give each block to a test, with @runs."


@runs(commands="README#annotate:sh")
def test_the_two_commands_reach_the_demo_and_the_tests(terminal, commands):
    """They install things, and one runs this suite, so a stand-in for uv takes down what they ask of it."""
    asked = terminal.stand_in("uv")
    for installer in ("apt-get", "npm"):
        terminal.stand_in(installer)
    terminal.run(commands, cwd=ROOT)
    assert "run --no-sync annotate-mcp demo" in asked()
    assert "run --no-sync python scripts/reference.py --check" in asked()
    assert any(each.startswith("run --no-sync pytest") for each in asked())


@runs(commands="README#connect-an-agent:sh")
def test_connecting_an_agent(terminal, display, commands):
    """Installing needs the network, so uv is a stand-in, and the command is the one that is installed here."""
    asked = terminal.stand_in("uv")
    commands = commands.replace("/path/to/this/clone", shlex.quote(str(ROOT)))
    output = terminal.run(commands, cwd=terminal.project.parent, **display)
    assert asked() == [f"tool install {ROOT}"]
    package = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert ([*package["scripts"]], [*package["optional-dependencies"]]) == (["annotate-mcp"], ["media"])
    assert re.findall(r"^ok +(\w+)", output, re.MULTILINE) == [
        "Browser",
        "Display",
        "Folder",
        "Configuration",
    ]


@runs(briefing="README#connect-an-agent:markdown")
def test_the_briefing_of_a_pin(visit, briefing):
    with serving(SAMPLE_APP) as app:
        reviewer = visit(app.url())
        refund = reviewer.page.get_by_role("row", name="#1045").get_by_role("button")
        assert shape_of(briefing) in shape_of(briefing_on(reviewer, refund, "Ask before refunding"))


@runs(settings="setup#waking-an-idle-agent:json")
def test_the_hook_wakes_the_agent(terminal, settings):
    [hook] = json.loads(settings)["hooks"]["Stop"][0]["hooks"]
    stores.send(terminal.project / ".annotations", "Wake up")
    assert "Call annotate_wait" in terminal.run(hook["command"], status=2)
    assert hook["timeout"] > int(re.search(r"--timeout (\d+)", hook["command"])[1])


@runs(commands="setup#your-own-browser:sh", log_line="page-tools#metrics-and-logs:json")
def test_a_server_opens_a_tab_in_your_own_browser_and_logs_the_call(
    terminal, shared_window, shop, resources, tmp_path, commands, log_line
):
    """Chrome is whichever browser the tests use, unseen, on a free port."""
    running = (each.cmdline() for each in shared_window.agent.process().children(recursive=True))
    browser = next(words[0].split(" --")[0] for words in running if "--user-data-dir" in " ".join(words))
    flags = ["--headless", "--no-sandbox", "--password-store=basic", *OFFLINE]
    terminal.stand_in("google-chrome", f'exec {shlex.join([browser, *flags])} "$@" 2>/dev/null')
    chrome, server = commands.splitlines()
    resources.enter_context(terminal.start(chrome.replace("9222", "0"), HOME=str(tmp_path)))
    ready = tmp_path / "review-browser/DevToolsActivePort"
    port = until(lambda: ready.exists() and ready.read_text(), 60).split()[0]

    shell = StdioServerParameters(
        command="sh",
        args=["-c", server.replace("9222", port)],
        env=terminal.environment,
        cwd=terminal.project,
    )
    with (
        (tmp_path / "log").open("w") as log,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(shell, log))) as client,
    ):
        Agent(portal, client, terminal.project).call("annotate_open", url=shop.url())
        tabs = httpx2.get(f"http://127.0.0.1:{port}/json/list", trust_env=False, timeout=60).json()
        assert shop.url() in [tab["url"] for tab in tabs]

    documented = json.loads(log_line)
    logged = json.loads(
        next(line for line in (tmp_path / "log").read_text().splitlines() if '"call"' in line)
    )
    assert logged == documented | {"time": logged["time"], "ms": logged["ms"]}
    assert logged.keys() == documented.keys()


@pytest.mark.skipif(not shutil.which("ssh"), reason="It needs OpenSSH's client.")
@runs(command="setup#an-agent-behind-ssh:sh")
def test_ssh_forwards_each_port_the_right_way(terminal, command):
    """With -G, ssh says what it would do, and connects to nothing."""
    said = terminal.run(command.replace("ssh", "ssh -G -F none", 1)).splitlines()
    assert {"remoteforward 9222 [localhost]:9222", "localforward 3000 [localhost]:3000"} <= {*said}


@runs(commands="handoff#from-a-shell:sh")
def test_the_hand_off_from_a_shell(terminal, shop, commands):
    window, rest = shop.here(commands).split("\n", 1)
    folder = terminal.project / ".annotations"
    stores.fill(folder, 2, status="resolved")
    with terminal.start(window, ANNOTATE_HEADLESS="1") as opened:
        assert any("Marks go to" in line for line in opened.stdout)
        stores.send(folder, "Too far left", "Too low")
        assert "> Too low\n" in opened.stdout
        assert "## 4 · pin\n> Too low\n" in terminal.run(rest)
    assert (terminal.project / "review.html").read_text(encoding="utf-8").count("Aligned to the grid") == 2


@runs(briefing="figures#what-the-agent-gets:markdown")
def test_the_briefing_on_a_figure(write, show, briefing):
    figures.run(script := write("plot.py", PLOT))
    tool, arguments = call_in(PAGES["figures"].span("annotate_open("))
    assert tool == "annotate_open"
    reviewer = show(script.with_name(arguments["url"]), source_script=f"app/{arguments['source_script']}")
    assert shape_of(briefing) in shape_of(briefing_on(reviewer, "#legend_1", "move it up", across=0.02))


@runs(line="sources#source-lines:markdown", styles="sources#styles:markdown")
def test_the_line_and_the_styles_of_a_react_element(visit, agent, site, write, line, styles):
    for name, text in REACT_APP.items():
        write(name, text)
    options = {
        "entryPoints": ["app/src/main.jsx"],
        "absWorkingDir": str(agent.project),
        "nodePaths": [str(ROOT / "tests/apps/node_modules")],
        "bundle": True,
        "jsx": "automatic",
        "jsxDev": True,
        "sourcemap": "inline",
        "sourcesContent": False,
    }
    build = "require('esbuild').build(JSON.parse(process.argv[1]))"
    bundle = node("--eval", build, json.dumps(options), cwd=ROOT / "tests/apps")
    script = site.respond(bundle.encode(), headers={"Content-Type": "text/javascript"})
    sheet = site.respond(
        REACT_APP["src/shop.css"].encode(), "/app/src/shop.css", headers={"Content-Type": "text/css"}
    )
    # As Tailwind's utilities are, `.p-4` is in none of the project's files.
    head = f'<link rel="stylesheet" href="{sheet}"><style>.p-4 {{ padding: 16px; }}</style>'
    mark = visit(f'{head}<main></main><script src="{script}"></script>').pin(".total")
    tool, arguments = call_in(PAGES["sources"].span("annotate_list("))
    listed = agent.call(tool, **dict.fromkeys(arguments, mark["id"])).text
    assert line in shape_of(listed)
    assert {*styles.splitlines()} - {*shape_of(listed).splitlines()} == set()


@runs(line="sources#guesses:markdown")
def test_a_guess_with_a_tie(visit, agent, write, line):
    link = '<a class="edit-link" href="/items/{{ item.id }}/edit">Edit</a>'
    write("templates/item.html", "\n" * 3 + link)
    write("templates/list.html", "\n" * 17 + link)
    visit(link.replace("{{ item.id }}", "7")).pin("a")
    assert line in shape_of(agent.call("annotate_list").text)


@runs(assignments="sources#the-editor:sh")
def test_each_editor_is_given_the_line(terminal, monkeypatch, assignments):
    zed, emacs = terminal.stand_in("zed"), terminal.stand_in("emacsclient")
    monkeypatch.setenv("PATH", terminal.environment["PATH"])
    file = terminal.project / "cart.js"
    for assignment in assignments.splitlines():
        editor = terminal.run(f'{assignment}; printf %s "$ANNOTATE_EDITOR"')
        open_line(Settings(editor=editor).editor, file, 7)
    assert (until(zed), until(emacs)) == ([f"{file}:7"], [f"-n +7 {file}"])


@runs(transcript="page-tools#page-tools:text")
def test_signing_in_with_the_page_tools(driver, shop, transcript):
    latest_id = None
    for line in shop.here(transcript).splitlines():
        call, _, said = line.partition("  ")
        tool, arguments = call_in(call)
        # A server gives no id twice, and this one has given some.
        if re.fullmatch(r"e\d+", arguments.get("target", "")):
            arguments["target"] = latest_id
        answer = driver.call(tool, **arguments, **(PATIENT if tool == "page_act" else {})).text
        assert shape_of(said.strip()) in shape_of(answer)
        latest_id = next(iter(re.findall(r"^e\d+", answer, re.MULTILINE)), latest_id)


@runs(arguments="page-tools#page_screenshot:json")
def test_an_annotated_and_redacted_screenshot(drive, shop, arguments):
    pixels = np.asarray(drive(shop.url()).picture(**json.loads(arguments), **PATIENT)).astype(int)
    is_black = (pixels == 0).all(axis=2)
    is_red = pixels[..., 0] - pixels[..., 1] > 150
    assert is_black.sum(axis=1).max() > 50  # A bar, which no letter is.
    assert is_red.any()


@runs(command="flows#flows:sh", flow="flows#flows:json")
def test_the_flow_signs_in_and_highlights(terminal, shop, command, flow):
    (terminal.project / "sign-in.json").write_text(shop.here(flow))
    assert "1045" in terminal.run(command)
    assert [each.name for each in terminal.project.glob("shots/*")] == ["step-7.png"]


@runs(spec="screens#screen-specs:mdx", commands="screens#drift:sh")
def test_the_spec_agrees_with_its_page_and_takes_a_snapshot(terminal, shop, spec, commands):
    (terminal.project / "docs").mkdir()
    (file := terminal.project / "docs/checkout.mdx").write_text(spec, encoding="utf-8")
    assert "0 errors, 0 warnings" in terminal.run(shop.here(commands))
    stored = file.read_text(encoding="utf-8").removeprefix(spec)
    assert re.search(r'annot:snapshot.*button "Pay"', stored, re.DOTALL)


@runs(pictures="imaging#the-library:python", media="imaging#the-library:python:2")
def test_the_library_prints_what_its_examples_say(tmp_path, monkeypatch, capsys, pictures, media):
    monkeypatch.chdir(tmp_path)
    picture = Image.new("RGB", (640, 400), "white")
    picture.save("before.png")
    picture.paste("navy", (100, 80, 160, 100))
    picture.save("after.png")
    write_video("demo.mp4", [picture] * 30)
    write_sound("talk.flac", np.zeros((24_000, 1), np.int16), 8000, "flac")
    for example in (pictures, media):
        exec(example, {})
        assert capsys.readouterr().out.splitlines() == re.findall("^# (.*)", example, re.MULTILINE)
