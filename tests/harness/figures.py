import runpy
from contextlib import chdir

from tests.harness.reviewer import Reviewer


def svg(content, root='viewBox="0 0 400 300"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {root}>\n{content}\n</svg>'


def run(script):
    """As the agent would, in the script's folder."""
    with chdir(script.parent):
        runpy.run_path(script.name)


def tab_showing(window, name):
    [page] = window.until(lambda: [each for each in window.page.context.pages if each.url.endswith(name)])
    reviewer = Reviewer(page, window.agent)
    reviewer.come_to_front()
    return reviewer


def pin_at(reviewer, point, words="Change this"):
    reviewer.take("Comment")
    reviewer.mouse.click(*point)
    reviewer.write(words)
    return reviewer.save()


def hover_label(reviewer, point):
    """The name and the words on the outline, or None if there is none."""
    reviewer.mouse.move(*point, steps=2)
    return reviewer.on_page("""function () {
        const label = this.querySelector('.outline:not([hidden]) .label');
        return label && [label.dataset.tag, label.textContent];
    }""")


def zoom_in(reviewer, steps):
    for _ in range(steps):
        reviewer.click(reviewer.page.get_by_role("button", name="Zoom in"))
