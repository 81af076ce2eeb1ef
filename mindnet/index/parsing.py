"""Parses notes for the index, on all cores when there are many."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice, repeat, tee
from typing import Literal, NamedTuple, TypeAlias

from mindnet.index.store import pack, unpack
from mindnet.model.names import as_name, name_key, undecorated, value_name
from mindnet.model.note import DISCOURSE_ID, SUCCESSOR_EDGE, Link, Note, Section

# Starting the workers costs about as much as parsing this many notes.
POOL_THRESHOLD = 800
_BATCH = 100
# Wraps the results of a large job, given their count, to show a progress bar.
Progress: TypeAlias = Callable[[Iterator["Parsed"], int], Iterable["Parsed"]]
# The kinds of entry in the reverse index: the target of a "typed" or a "plain" link, a note's own "alias", the edge
# type that a link is labelled with ("claim"), and a "status". "system" and "discourse" go with the name "", and mark
# the notes that are excluded by their status and the nodes of Discourse Graphs. A "claim" of "" marks any claim.
Mention: TypeAlias = Literal["typed", "plain", "alias", "claim", "status", "system", "discourse"]
# The name that a link such as `../` is indexed under.
UNNAMED_FOLDER = "."
# A file's bytes, or the reason why it cannot be read.
Content: TypeAlias = bytes | str


class Parsed(NamedTuple):
    """A note as the index stores it: packed into bytes, with the keys under which the reverse index lists it."""

    row: bytes
    mentions: set[str]


def pack_note(note: Note) -> bytes:
    """Serializes a note for the cache. Sections and links become plain tuples, which pickle several times faster."""
    properties, tags, sections, blocks, links, *rest = note
    return pack((properties, tags, list(map(tuple, sections)), blocks, list(map(tuple, links)), rest))


def unpack_note(row: bytes) -> Note:
    properties, tags, sections, blocks, links, rest = unpack(row)
    sections = tuple(map(tuple.__new__, repeat(Section), sections))
    links = tuple(map(tuple.__new__, repeat(Link), links))
    return Note(properties, tags, sections, blocks, links, *rest)


def mention(kind: Mention, name: str) -> str:
    """Returns the key under which the reverse index lists the notes with this kind of mention of `name`."""
    return f"{kind} {name_key(name)}"


def mentions_of(note: Note) -> set[str]:
    written = (*note.links, *(form for link in note.github_links or () for form in (link, link.in_obsidian)))
    links = {mention("typed" if link.type_labels else "plain", _last_name(link.path)) for link in written if link.path}
    system = {mention("system", "")} if note.is_system else set()
    discourse = {mention("discourse", "")} if DISCOURSE_ID in note.properties else set()
    spelled = {text for link in written for _, text in link.type_labels}
    claims = {mention("claim", as_name(form)) for text in spelled for form in (text, undecorated(text))}
    statuses = {mention("status", value_name(field.value)) for field in note.fields if field.key == "status"}
    if places := {place for field in note.fields for place in field.successors}:
        links |= {mention("typed", _last_name(link.path)) for link in written if (link.line, link.column) in places}
        claims.add(mention("claim", SUCCESSOR_EDGE))
    if claims:
        claims.add(mention("claim", ""))
    return links | claims | statuses | system | discourse | {mention("alias", name) for name in note.other_names}


def _last_name(path: str) -> str:
    name = path.rstrip("/").rpartition("/")[2]
    return UNNAMED_FOLDER if name in ("", ".", "..") else name


def parse_all(contents: Iterator[Content], max_count: int, progress: Progress | None) -> Iterable[Parsed]:
    """Parses and packs the notes in order, in worker processes if there are many.

    Without `progress` no workers are used, since mindnet must not start processes when it is used as a library.
    """
    first = list(islice(contents, POOL_THRESHOLD))
    if progress and len(first) >= POOL_THRESHOLD:
        return progress(_parse_in_parallel(chain(first, contents), max_count), max_count)
    return map(_parse, chain(first, contents))


def _parse_in_parallel(contents: Iterator[Content], max_count: int) -> Iterator[Parsed]:
    for_the_pool, again = tee(contents)
    for parsed in _in_pool(for_the_pool, max_count):
        next(again)
        yield parsed
    yield from map(_parse, again)


def _parse(content: Content) -> Parsed:
    from mindnet.notes.reader import read_note, unreadable_note

    note = read_note(content) if isinstance(content, bytes) else unreadable_note(content)
    return Parsed(pack_note(note), mentions_of(note))


def _in_pool(contents: Iterator[Content], max_count: int) -> Iterator[Parsed]:
    """Parses in worker processes. It stops early if they cannot start or one dies, and the caller does the rest."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Windows allows no more than 61.
    workers = min(cores, 61, max_count // (2 * _BATCH))
    if workers < 2:
        return
    with suppress(OSError, NotImplementedError, BrokenExecutor):
        # Spawned everywhere, so that every system runs the code that macOS and Windows must.
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_worker)
        try:
            with _interrupts_ignored():
                results = pool.map(_parse, contents, chunksize=_BATCH)
            yield from results
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """Ignores Ctrl-C inside the block. Workers started there inherit this, so Ctrl-C prints no traceback in them."""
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
