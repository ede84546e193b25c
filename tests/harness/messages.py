"""The order in which the panel and the page side hear each other. The browser puts input ahead of both."""

from contextlib import contextmanager

from annotate_mcp.cli.scripted import AFTER_WAITING_MESSAGES

_HOLD = """() => {
    const usual = Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data");
    window.held = [];
    Object.defineProperty(MessageEvent.prototype, "data", {
        get() {
            const data = usual.get.call(this);
            if (!this.isTrusted) return data;
            held.push([this.target, data]);
        },
    });
    // What comes meanwhile joins the end of the queue, as it would on the port.
    window.deliver = async () => {
        for (const [port, data] of held) {
            port.dispatchEvent(new MessageEvent("message", { data }));
            await new Promise((resolve) => setTimeout(resolve));
        }
        Object.defineProperty(MessageEvent.prototype, "data", usual);
    };
}"""


def let_hear(frame):
    """Returns once it has had the messages that were waiting."""
    frame.evaluate(AFTER_WAITING_MESSAGES)


@contextmanager
def held_from(panel):
    """As on a busy machine, the panel hears keys, and only afterwards what the page side has said."""
    panel.evaluate(_HOLD)
    try:
        yield
    finally:
        panel.evaluate("deliver()")
