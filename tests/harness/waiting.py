import time

from anyio.from_thread import start_blocking_portal


def until(condition, seconds=10):
    """Return the condition's first true value."""
    deadline, pause = time.monotonic() + seconds, 0.005
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still {value!r} after {seconds} s"
        time.sleep(pause)
        pause = min(pause * 1.3, 0.05)
    return value


def run(function):
    """In a thread of its own, because Playwright's loop holds this one."""
    with start_blocking_portal() as portal:
        return portal.call(function)
