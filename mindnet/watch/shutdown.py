"""What ends the watcher: SIGINT, SIGTERM, or the end of whoever reads its output."""

import os
import queue
import select
import signal
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Then the process ends as it is, even if its output is blocked. The broker still gets the will.
GRACE_SECONDS = 15


@contextmanager
def stopped_from_outside(stop: Callable[[], None]) -> Iterator[None]:
    """`stop` runs in a thread of its own, so that no signal can cut an event in half, or wait for a lock it holds."""
    asked: queue.SimpleQueue[None] = queue.SimpleQueue()
    finished = threading.Event()

    def see_to_it() -> None:
        asked.get()
        stop()
        if not finished.wait(GRACE_SECONDS):
            os._exit(2)

    def await_the_reader(descriptor: int) -> None:
        # With no event asked for, only a hang-up or an error ends the wait.
        poller = select.poll()
        poller.register(descriptor, 0)
        poller.poll()
        asked.put(None)

    threading.Thread(target=see_to_it, daemon=True).start()
    mode = os.fstat(sys.stdout.fileno()).st_mode
    # On Windows a closed pipe shows only at the next write.
    if sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)):
        threading.Thread(target=await_the_reader, args=[os.dup(sys.stdout.fileno())], daemon=True).start()
    # They stay to the end of the process, since a second signal often follows the first.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: asked.put(None))
    try:
        yield
    finally:
        finished.set()
