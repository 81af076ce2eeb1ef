"""Reads and parses notes for the index, on all cores when there are many."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple, TypeAlias

from mindnet.files.text import Unreadable, read_bytes
from mindnet.model.note import Note
from mindnet.vault.resolver import name_key
from mindnet.vault.store import digest, pack

# Starting the workers costs about as much as parsing this many notes.
POOL_THRESHOLD = 800
_BATCH = 100
# Passes on the results of a large job, whose size it is told, and may show how far it has come.
Progress: TypeAlias = Callable[[Iterator["Parsed"], int], Iterable["Parsed"]]
# A name in a link that claims a type, in one that claims none, or among the note's own other names.
Mention: TypeAlias = Literal["typed", "plain", "alias"]


class Parsed(NamedTuple):
    # None for a file that could not be read, which is tried again on the next run.
    content_digest: bytes | None
    blob: bytes
    mentions: set[str]


def mention(kind: Mention, name: str) -> str:
    return f"{kind} {name_key(name)}"


def mentions_of(note: Note) -> set[str]:
    links = {mention("typed" if link.claims else "plain", link.path) for link in note.links if link.path}
    return links | {mention("alias", name) for name in note.other_names}


def parse_files(files: list[str], progress: Progress | None) -> Iterable[Parsed]:
    """In the order given. Only a caller that takes progress gets a pool: a library must not start processes."""
    if progress and len(files) >= POOL_THRESHOLD:
        return progress(_parse_in_parallel(files), len(files))
    return map(_parse_file, files)


def _parse_in_parallel(files: list[str]) -> Iterator[Parsed]:
    done = 0
    for parsed in _in_pool(files):
        done += 1
        yield parsed
    yield from map(_parse_file, files[done:])


def _parse_file(file: str) -> Parsed:
    from mindnet.notes.reader import read_note, unreadable_note

    try:
        data = read_bytes(file)
    except Unreadable as problem:
        return Parsed(None, pack(unreadable_note(str(problem))), set())
    note = read_note(data)
    return Parsed(digest(data), pack(note), mentions_of(note))


def _in_pool(files: list[str]) -> Iterator[Parsed]:
    """Stops early where processes cannot be had or one dies; the caller then does the rest itself."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Windows allows no more than 61.
    workers = min(cores, 61, len(files) // (2 * _BATCH))
    if workers < 2:
        return
    with suppress(OSError, NotImplementedError, BrokenExecutor):
        # Spawned everywhere, so that every system runs the code that macOS and Windows must.
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_worker)
        try:
            with _interrupts_ignored():
                results = pool.map(_parse_file, files, chunksize=_BATCH)
            yield from results
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """Workers inherit the ignored signal, so Ctrl-C cannot make one print a traceback while it starts."""
    import signal

    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _prepare_worker() -> None:
    import gc
    import multiprocessing
    import signal
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(20_000)
    threading.Thread(target=follow_parent, daemon=True).start()
