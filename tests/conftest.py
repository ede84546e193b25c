import os
import shlex
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.harness.agent import connected_agent
from tests.harness.display import private_display
from tests.harness.driver import Driver
from tests.harness.figures import tab_showing
from tests.harness.site import serving
from tests.harness.studio import Folder
from tests.harness.windows import SIZE, review_window, reviewer_at


@pytest.fixture(scope="session", autouse=True)
def frugal_browsers():
    """With no graphics card, looking for one and drawing the browser's own animations is a tenth of the time."""
    given = os.environ.get("ANNOTATE_BROWSER_ARGS", "")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANNOTATE_BROWSER_ARGS", f"{given} --disable-gpu --force-prefers-reduced-motion")
        yield


@pytest.fixture(scope="session")
def display():
    with private_display() as environment:
        yield environment


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def site():
    with serving(Path(__file__).with_name("pages")) as served:
        yield served


@pytest.fixture(scope="session")
def editor(tmp_path_factory):
    """Where the shared window's server looks for an editor. Nothing is there."""
    return tmp_path_factory.mktemp("editor") / "editor"


@pytest.fixture(scope="session")
def shared_window(tmp_path_factory, display, playwright, site, editor):
    hosts = f"one.test, https://secure.test,http://Two.test:{site.port}/path,*.many.test,port.test:1"
    settings = {
        "ANNOTATE_ALLOWED_HOSTS": hosts,
        "ANNOTATE_EDITOR": shlex.join([str(editor), str(editor.with_suffix(".py")), "+{line}", "{file}"]),
    }
    with review_window(playwright, tmp_path_factory.mktemp("project"), display | settings) as reviewer:
        yield reviewer


@pytest.fixture
def agent(shared_window, request):
    """The agent of a server that tests share, with no marks. Ids go on from earlier tests."""
    # Loading a page is much of a test's time, so the last one stays where a visit will replace it.
    if "visit" not in request.fixturenames and shared_window.url != "about:blank":
        shared_window.page.goto("about:blank")
    # Or it might fall asleep, and say so, in the middle of the test.
    shared_window.agent.call("annotate_wait", timeout_seconds=0)
    yield shared_window.agent
    # An open note is saved as its page goes.
    has_tabs = len(shared_window.page.context.pages) > 1
    if has_tabs or shared_window.agent.has_asked_for_access or shared_window.may_be_writing:
        shared_window.leave_all()
    # A shell that took a batch would count as working for ten minutes.
    (shared_window.agent.folder / ".agents" / "shell.json").unlink(missing_ok=True)
    shared_window.agent.call("annotate_clear", status="all")
    if shared_window.agent.store.get("status_line"):
        shared_window.agent.call("annotate_reply", text="")
    if shared_window.agent.has_asked_for_access:
        shared_window.refuse_all()


@pytest.fixture
def visit(shared_window, agent, site):
    """Has the agent open a page, given as its body or its URL, and returns the reviewer there."""

    def open_page(page, **size):
        agent.call("annotate_open", url=page if page.startswith("http") else site.page(page), **(SIZE | size))
        return shared_window

    return open_page


@pytest.fixture
def write(agent):
    """Puts a file in the shared project's `app` folder, for one test, and returns its path."""
    (folder := agent.project / "app").mkdir()

    def write_file(name, text):
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    yield write_file
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    """An agent for the page tools, with no review window. It may also drive `allowed.test`."""
    project = tmp_path_factory.mktemp("driven")
    settings = {"ANNOTATE_ALLOWED_HOSTS": "allowed.test", "ANNOTATE_ALLOWED_PATHS": "outbox"}
    with connected_agent(project, settings) as agent:
        yield Driver(agent)


@pytest.fixture
def drive(driver, site):
    """Opens a page, given as its body or its URL, in the agent's own browser."""

    def open_page(page, **options):
        url = page if page.startswith("http") else site.page(page)
        driver.call("page_open", url=url, **({"width": 1000, "height": 700, "scale": 1} | options))
        return driver

    return open_page


@pytest.fixture
def show(shared_window, agent, write):
    """Has the agent open a file, and returns the reviewer at its tab, with the tool's text as `answer`."""

    def open_file(path, **options):
        answer = agent.call("annotate_open", url=str(path.relative_to(agent.project)), **(SIZE | options))
        reviewer = tab_showing(shared_window, path.name)
        reviewer.answer = answer.text
        return reviewer

    yield open_file
    shared_window.leave_all()


@pytest.fixture
def resources():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start_agent(tmp_path, display, resources):
    """Starts a server of the test's own."""

    def start(environment=None, **options):
        project = options.pop("project", tmp_path / "project")
        agent = connected_agent(project, display | (environment or {}), **{"may_fork": True} | options)
        return resources.enter_context(agent)

    return start


@pytest.fixture
def join(playwright, resources, site):
    """Has an agent of the test's own open a page, and returns the reviewer there."""

    def open_page(agent, page):
        agent.call("annotate_open", url=page if page.startswith("http") else site.page(page), **SIZE)
        return resources.enter_context(reviewer_at(playwright, agent))

    return open_page


@pytest.fixture(scope="session")
def artist(tmp_path_factory):
    """The agent of a shared server that opens no window."""
    with connected_agent(tmp_path_factory.mktemp("pictures"), {}) as agent:
        yield agent


@pytest.fixture(scope="session")
def folder(artist):
    return Folder(artist.project)
