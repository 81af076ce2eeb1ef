"""Stops the watcher cleanly on SIGINT or SIGTERM, or when the reader of its output closes the pipe."""

import os
import queue
import select
import signal
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# After this long the process exits, even if its output is blocked. The broker then publishes its last will.
GRACE_SECONDS = 15


@contextmanager
def stop_on_signal(stop: Callable[[], None]) -> Iterator[None]:
    """Calls `stop` on SIGINT, SIGTERM or a closed stdout, and kills the process if the block then takes too long.

    `stop` runs in its own thread, so it cannot interrupt an event that is being written.
    """
    asked: queue.SimpleQueue[None] = queue.SimpleQueue()
    finished = threading.Event()

    def stop_when_asked() -> None:
        asked.get()
        stop()
        if not finished.wait(GRACE_SECONDS):
            os._exit(2)

    def wait_for_hang_up(descriptor: int) -> None:
        # With no event asked for, only a hang-up or an error ends the wait.
        poller = select.poll()
        poller.register(descriptor, 0)
        poller.poll()
        asked.put(None)

    threading.Thread(target=stop_when_asked, daemon=True).start()
    mode = os.fstat(sys.stdout.fileno()).st_mode
    # On Windows a closed pipe shows only at the next write.
    if sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)):
        threading.Thread(target=wait_for_hang_up, args=[os.dup(sys.stdout.fileno())], daemon=True).start()
    # The handlers are never removed, since a second signal often follows the first.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: asked.put(None))
    try:
        yield
    finally:
        finished.set()
