"""Wait on state. The limit is only there to end a test that would hang."""

import time

PATIENCE = 90


def wait_until(condition, what="the condition"):
    """Ask until `condition()` gives something true, and return that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result
