"""A server, its agent and a reviewer at its window, as the tests have them."""

import statistics
import tarfile
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from annotate_mcp.browser.discovery import candidates
from annotate_mcp.settings import Settings
from tests.harness.agent import connected_agent
from tests.harness.display import private_display
from tests.harness.node import npm
from tests.harness.site import serving
from tests.harness.windows import reviewer_at


def browser_path():
    return next(each for each in candidates(Settings()) if isinstance(each, Path))


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@contextmanager
def reviewing(project=None):
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        display = stack.enter_context(private_display())
        agent = stack.enter_context(connected_agent(project or scratch / "project", display))
        agent.call("annotate_open", width=1280, height=800)
        yield stack.enter_context(reviewer_at(stack.enter_context(sync_playwright()), agent))


@contextmanager
def unpacked(package):
    """The folder of a package from npm."""
    with tempfile.TemporaryDirectory() as folder:
        packed = npm("pack", "--silent", package, cwd=folder).strip()
        with tarfile.open(Path(folder, packed)) as archive:
            archive.extractall(folder, filter="data")
        yield Path(folder, "package")


@contextmanager
def third_party_site():
    with unpacked("gentelella@4.2.0") as folder, serving(folder / "dist") as site:
        yield site


def timed(work):
    """In milliseconds."""
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def turn_by_turn(rounds, *measures):
    """The median of each, taken in turns so that all meet the same machine. A first round only warms up."""
    taken = [[measure() for measure in measures] for _ in range(1 + rounds)]
    return [statistics.median(each) for each in zip(*taken[1:], strict=True)]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def spread(values):
    return f"{statistics.median(values):.0f}", f"{max(values):.0f}"
