"""The parsed notes of one state of a vault, and a reverse index of which notes mention which name.

A row depends only on one file's bytes. Links are resolved, and the dictionary and settings applied, at query time, so a
rename, a new file or a changed setting cannot leave a row stale.
"""

import marshal
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Collection, Iterator
from copy import copy
from importlib.util import source_hash
from typing import Any, TypeVar
from zlib import crc32

from mindnet.index.parsing import Content, Mention, Progress, mention, mentions_of, parse_all, unpack_note
from mindnet.index.store import Store, pack, pack_checked, unpack, unpack_checked
from mindnet.model.note import Note
from mindnet.sources.source import Source, Stamp, content_id
from mindnet.text.decoding import Unreadable

K = TypeVar("K")
T = TypeVar("T")
_MANIFEST = b"manifest"
# The notes' paths and stamps. They are large, and a run needs them only if a file has changed.
_STAMPS = b"stamps"
# Mentions are grouped into this many rows. The manifest has their checksums, so damage cannot look like "no mentions".
_BUCKETS = 256
# Unpacked notes would be most of a large vault's memory, and the graph keeps what it needs of them.
_MOST_UNPACKED = 2000


class _Damaged(Exception):
    """A cached row is missing, or does not match its checksum."""


class Index:
    """Gives the parsed notes of one state of a vault, and finds the notes that mention a name.

    It parses only the notes that changed since they were cached. Only the index that was opened on the store writes to
    it. Those from `next_state`, as for an editor's buffers or a git ref, stay in memory.
    """

    def __init__(self, source: Source, stamps: dict[str, Stamp], store: Store, progress: Progress | None) -> None:
        self._source, self.store, self._progress = source, store, progress
        self.is_stored = True
        # A hash of the notes' paths in the order of `paths`, as a cache key for what depends only on them.
        self.paths_digest = _digest_of(stamps)
        self._clear()
        self._stored_manifest = store.get(_MANIFEST)
        try:
            if (manifest := unpack_checked(self._stored_manifest)) is None:
                raise _Damaged
            self._adopt(manifest, stamps)
            self._update(stamps, None)
        except _Damaged:
            self._rebuild(stamps)

    def _clear(self) -> None:
        self._stamps: dict[str, Stamp] = {}
        # The content id of each note, which is the key of its row.
        self.ids: dict[str, bytes] = {}
        self._checksums: dict[bytes, int] = {}
        self._rows: dict[str, bytes] = {}
        self._notes: OrderedDict[str, Note] = OrderedDict()
        self._buckets: dict[bytes, dict[str, list[str]]] = {}
        # The ids of the previous state, and the notes in which this one differs from it.
        self._previous: tuple[dict[str, bytes], set[str]] | None = None

    def _adopt(self, manifest: Any, stamps: dict[str, Stamp]) -> None:
        """Loads each note's cached stamp and content id from the manifest. `stamps` are the files' current stamps."""
        digest, ids, self._checksums = manifest
        known = stamps if digest == self._stamps_digest(stamps) else self.load(_STAMPS, digest)
        if known is None:
            raise _Damaged
        self._stamps, self.ids = known, dict(zip(known, ids, strict=True))

    def _stamps_digest(self, stamps: dict[str, Stamp]) -> bytes:
        return self.paths_digest + _digest_of(stamps.values())

    @property
    def paths(self) -> list[str]:
        """The paths of the notes, in the order in which the source listed them."""
        return list(self._stamps)

    def next_state(
        self, source: Source, stamps: dict[str, Stamp], changed: Collection[str] | None, *, only_changed: bool
    ) -> "Index":
        """Returns a new in-memory index for a changed state of the vault, reusing the notes that did not change.

        A note whose stamp is None is read again, unless `changed` is given and does not list it. `only_changed`
        promises that only the notes in `changed` have new stamps, which saves comparing all the others.
        """
        after = copy(self)
        after._source, after.is_stored = source, False
        after.ids, after._rows, after._notes = dict(self.ids), dict(self._rows), self._notes.copy()
        after._buckets = dict(self._buckets)
        after.paths_digest = self.paths_digest if only_changed else _digest_of(stamps)
        try:
            after._previous = self.ids, after._update(stamps, changed, among=changed if only_changed else None)
        except _Damaged:
            after.store = Store(None)
            after._rebuild(stamps)
        return after

    def changed_since(self, ids: dict[str, bytes]) -> set[str]:
        """Returns the notes that were added, removed or edited since a state with these content ids."""
        if self._previous and self._previous[0] is ids:
            return set(self._previous[1])
        return set() if ids == self.ids else {path for path, _ in self.ids.items() ^ ids.items()}

    def note(self, path: str) -> Note:
        if path in self._notes:
            self._notes.move_to_end(path)
            return self._notes[path]
        note = self._notes[path] = self._rebuilding_if_damaged(self._parsed, path)
        if len(self._notes) > _MOST_UNPACKED:
            self._notes.popitem(last=False)
        return note

    def mentioning(self, kind: Mention, name: str) -> list[str]:
        """Returns the paths of the notes that have this kind of mention of `name`, such as a link to it, unordered.

        If `name` is a path, only its last part is compared.
        """
        key = mention(kind, name)
        return self._rebuilding_if_damaged(self._bucket, _bucket_row(key)).get(key, [])

    def load(self, key: bytes, inputs: bytes) -> Any:
        """Returns the value that was saved under `key` for these inputs, or None."""
        return unpack_checked(self.store.get(key), inputs)

    def save(self, key: bytes, inputs: bytes, value: object) -> None:
        """Caches a value under `key` for later runs. Does nothing if this index is held only in memory."""
        if self.is_stored:
            self.store.save_row(key, pack_checked(value, inputs))

    def remember(self, key: bytes, inputs: bytes, compute: Callable[[], T]) -> T:
        """Returns the value cached under `key` for these inputs, or else computes and saves it."""
        value: T | None = self.load(key, inputs)
        if value is None:
            value = compute()
            self.save(key, inputs, value)
        return value

    def detach(self) -> None:
        """Loads all rows into memory and closes the store, since an open reader keeps SQLite's log from shrinking."""
        try:
            self._rows = {path: self._row(path) for path in self.ids}
            for row in self._checksums:
                self._bucket(row)
        except _Damaged:
            self._rebuild(self._stamps)
        self.store.close()
        self.is_stored = False

    def _rebuilding_if_damaged(self, load: Callable[[K], T], key: K) -> T:
        try:
            return load(key)
        except _Damaged:
            self._rebuild(self._stamps)
            return load(key)

    def _rebuild(self, stamps: dict[str, Stamp]) -> None:
        if self.is_stored:
            self.store.start_over()
        self._clear()
        self._update(stamps, None, must_save=True)

    def _stored_row(self, content: bytes) -> bytes | None:
        blob = self.store.get(content)
        return blob[4:] if blob and blob[:4] == _checksum(content, blob[4:]) else None

    def _row(self, path: str) -> bytes:
        if (row := self._rows.get(path) or self._stored_row(self.ids[path])) is None:
            raise _Damaged
        return row

    def _parsed(self, path: str) -> Note:
        return unpack_note(self._row(path))

    def _bucket(self, row: bytes) -> dict[str, list[str]]:
        if row not in self._buckets:
            blob = self.store.get(row) if row in self._checksums else None
            if row in self._checksums and (blob is None or crc32(blob) != self._checksums[row]):
                raise _Damaged
            self._buckets[row] = unpack(blob) if blob else {}
        return self._buckets[row]

    def _update(
        self,
        stamps: dict[str, Stamp],
        changed: Collection[str] | None,
        *,
        among: Collection[str] | None = None,
        must_save: bool = False,
    ) -> set[str]:
        """Parses what has changed according to the stamps, and returns the notes that were added, removed or edited."""
        known, ids = self._stamps, self.ids
        if among is None and (stamps is known or stamps == known) and all(stamps.values()):
            among = ()
        maybe_changed = sorted(
            path
            for path, stamp in (stamps if among is None else {path: stamps[path] for path in among}).items()
            if (stamp != known.get(path, b"") and stamp != ids.get(path, b""))
            or (stamp is None and (changed is None or path in changed))
        )
        stamps = self._stamps = dict(stamps)
        kept = len(stamps) - sum(path not in ids for path in maybe_changed)
        gone = ids.keys() - stamps.keys() if kept < len(ids) else set()
        new_ids, rows, added = self._read(maybe_changed)
        replaced = [*gone, *(path for path in new_ids if path in ids)]
        buckets = self._update_mentions(replaced, added)
        old_ids = {ids.pop(path) for path in replaced}
        for path in replaced:
            self._rows.pop(path, None)
            self._notes.pop(path, None)
        ids.update(new_ids)
        self._rows.update(rows)
        if self.is_stored:
            if must_save or new_ids or gone or any(stamps[path] != known[path] for path in maybe_changed):
                self._put(rows, old_ids, buckets)
            self.store.save(_MANIFEST, self._stored_manifest)
        return {*gone, *new_ids}

    def _read(self, maybe_changed: list[str]) -> tuple[dict[str, bytes], dict[str, bytes], dict[str, list[str]]]:
        """Reads these notes, and parses those whose content is new to the cache.

        Returns the content id and the packed note by path, and the paths by mention key, for the notes that changed.
        """
        ids: dict[str, bytes] = {}
        rows: dict[str, bytes] = {}
        added: dict[str, list[str]] = defaultdict(list)
        unparsed: list[str] = []

        def take(path: str, row: bytes, mentions: set[str]) -> None:
            rows[path] = row
            for key in mentions:
                added[key].append(path)

        def contents() -> Iterator[Content]:
            for path in maybe_changed:
                content = self._content(path)
                name = content_id(content if isinstance(content, bytes) else b"\0" + content.encode())
                if name != self.ids.get(path):
                    ids[path] = name
                    if row := self._stored_row(name):
                        take(path, row, mentions_of(unpack_note(row)))
                    else:
                        unparsed.append(path)
                        yield content

        for number, parsed in enumerate(parse_all(contents(), len(maybe_changed), self._progress)):
            take(unparsed[number], *parsed)
        return ids, rows, added

    def _content(self, path: str) -> Content:
        try:
            return self._source.read(path)
        except Unreadable as problem:
            self._stamps[path] = None  # So that it is tried again.
            return str(problem)

    def _update_mentions(self, replaced: list[str], added: dict[str, list[str]]) -> set[bytes]:
        """Removes the `replaced` notes from the reverse index, adds `added`, and returns the changed buckets' keys.

        A bucket is copied before it is changed, because earlier indexes share it.
        """
        withdrawn: dict[str, set[str]] = defaultdict(set)
        for path in replaced:
            for key in mentions_of(self._notes.get(path) or self._parsed(path)):
                withdrawn[key].add(path)
        copied = set()
        for key in withdrawn.keys() | added.keys():
            leaving, coming = withdrawn.get(key, set()), added.get(key, [])
            if leaving and leaving == set(coming):
                continue
            if (row := _bucket_row(key)) not in copied:
                copied.add(row)
                self._buckets[row] = dict(self._bucket(row))
            bucket = self._buckets[row]
            if sources := [path for path in bucket.pop(key, ()) if path not in leaving] + coming:
                bucket[key] = sources
        return copied

    def _put(self, rows: dict[str, bytes], old_ids: set[bytes], buckets: set[bytes]) -> None:
        for content in old_ids.difference(self.ids.values()) if old_ids else ():
            self.store.put(content, None)
        for path, row in rows.items():
            self.store.put(self.ids[path], _checksum(self.ids[path], row) + row)
        for row in buckets:
            blob = pack(self._buckets[row])
            self._checksums[row] = crc32(blob)
            self.store.put(row, blob)
        digest, ids = self._stamps_digest(self._stamps), [self.ids[path] for path in self._stamps]
        self.store.put(_STAMPS, pack_checked(self._stamps, digest))
        self.store.put(_MANIFEST, pack_checked((digest, ids, self._checksums)))


def _digest_of(values: Collection[str] | Collection[Stamp]) -> bytes:
    # The fastest hash in the standard library. Later formats of `marshal` can give other bytes for an equal list.
    return source_hash(marshal.dumps(list(values), 2))


def _bucket_row(key: str) -> bytes:
    return b"mentions %d" % (crc32(key.encode("utf-8", "surrogatepass")) % _BUCKETS)


def _checksum(content: bytes, row: bytes) -> bytes:
    return crc32(row, crc32(content)).to_bytes(4)
