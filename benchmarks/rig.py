"""A server, its agent and a reviewer at its window, as the tests have them."""

import statistics
import tarfile
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.harness.agent import connected_agent
from tests.harness.display import private_display
from tests.harness.node import npm
from tests.harness.reviewer import reviewer_at
from tests.harness.site import serving


@contextmanager
def reviewing(project=None):
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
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


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    row(*cells)
    row(*["---"] * len(cells))


def spread(values):
    return f"{statistics.median(values):.0f}", f"{max(values):.0f}"
