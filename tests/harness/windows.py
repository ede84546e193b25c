"""Puts a reviewer at a server's review window."""

from contextlib import contextmanager

from tests.harness.agent import connected_agent
from tests.harness.reviewer import Reviewer

SIZE = {"width": 1000, "height": 700}


@contextmanager
def reviewer_at(playwright, agent):
    """Join the window that the agent has opened, changing none of its settings."""
    port = (agent.profile / "DevToolsActivePort").read_text().split()[0]
    browser = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}", no_defaults=True)
    try:
        [context] = browser.contexts
        context.on("dialog", lambda _dialog: None)
        yield Reviewer(context.pages[0], agent)
    finally:
        browser.close()


@contextmanager
def review_window(playwright, project, environment, browser_args=()):
    """Start a server, have it open its window, and join that."""
    with connected_agent(project, environment, browser_args) as agent:
        agent.call("annotate_open", **SIZE)
        with reviewer_at(playwright, agent) as reviewer:
            yield reviewer
