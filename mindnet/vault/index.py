"""Every note in parsed form, and which notes mention which name.

A row depends on one file's bytes alone. Links are resolved, and the dictionary and settings applied, only when a
question is asked, so a rename, a new namesake or a changed setting cannot leave anything stale.
"""

import os
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from mindnet.files.text import Unreadable, read_bytes
from mindnet.model.note import Note
from mindnet.vault.parsing import Mention, Progress, mention, mentions_of, parse_files
from mindnet.vault.store import Store, digest, pack, sealed, unpack, unsealed
from mindnet.vault.walk import Listing

_MANIFEST = "manifest"
# Mentions share a few rows, each with a checksum in the manifest, so that damage cannot pass for "no mentions".
_BUCKETS = 256


class _Damaged(Exception):
    """A row is not what the manifest says."""


class _Manifest(NamedTuple):
    stamps: dict[str, int | None]
    # For each row its checksum, followed for a note by the digest of the file that it was parsed from.
    seals: dict[str, bytes]


class Index:
    def __init__(self, root: Path, listing: Listing, store: Store, progress: Progress | None) -> None:
        self._root = str(root)
        self._listing = listing
        self._store = store
        self._progress = progress
        self._notes: dict[str, Note] = {}
        self._buckets: dict[str, dict[str, list[str]]] = {}
        self._stored_manifest = store.get(_MANIFEST)
        try:
            if (stored := unsealed(self._stored_manifest)) is None:
                raise _Damaged
            self._manifest = _Manifest(*stored)
            self._refresh()
        except _Damaged:
            self._rebuild()

    def note(self, path: str) -> Note:
        note = self._notes.get(path)
        if note is None:
            try:
                note = self._row(path)
            except _Damaged:
                self._rebuild()
                note = self._row(path)
            self._notes[path] = note
        return note

    def mentioning(self, kind: Mention, name: str) -> list[str]:
        """The notes that mention this name or one with the same last part, in no particular order."""
        key = mention(kind, name)
        try:
            return self._bucket(key).get(key, [])
        except _Damaged:
            self._rebuild()
            return self._bucket(key).get(key, [])

    def file_of(self, path: str) -> str:
        return os.path.join(self._root, self._listing.disk_names.get(path, path))

    def _row(self, key: str) -> Any:
        blob = self._store.get(key)
        if blob is None or _checksum(blob) != self._manifest.seals[key][:4]:
            raise _Damaged
        return unpack(blob)

    def _put(self, key: str, blob: bytes, content_digest: bytes = b"") -> None:
        self._store.put(key, blob)
        self._manifest.seals[key] = _checksum(blob) + content_digest

    def _bucket(self, key: str) -> dict[str, list[str]]:
        row = _bucket_row(key)
        if row not in self._buckets:
            self._buckets[row] = self._row(row) if row in self._manifest.seals else {}
        return self._buckets[row]

    def _rebuild(self) -> None:
        self._store.start_over()
        self._manifest = _Manifest({}, {})
        self._buckets = {}
        self._store.put(_MANIFEST, sealed(tuple(self._manifest)))
        self._refresh()

    def _refresh(self) -> None:
        stamps, known = self._listing.stamps, self._manifest.stamps
        suspects = [path for path, stamp in stamps.items() if stamp is None or stamp != known.get(path)]
        changed = sorted(path for path in suspects if path not in known or not self._has_same_content(path))
        kept = len(stamps) - sum(path not in known for path in changed)
        gone = known.keys() - stamps.keys() if kept < len(known) else set()
        if changed or gone:
            self._update(changed, gone)
        if changed or gone or any(stamps[path] != known[path] for path in suspects):
            self._store.put(_MANIFEST, sealed((stamps, self._manifest.seals)))
        self._store.save(_MANIFEST, self._stored_manifest)

    def _has_same_content(self, path: str) -> bool:
        try:
            return digest(read_bytes(self.file_of(path))) == self._manifest.seals[path][4:]
        except Unreadable:
            return False

    def _update(self, changed: list[str], gone: set[str]) -> None:
        withdrawn: dict[str, set[str]] = defaultdict(set)
        for path in [*gone, *(path for path in changed if path in self._manifest.stamps)]:
            for key in mentions_of(self._row(path)):
                withdrawn[key].add(path)
        for key, paths in withdrawn.items():
            bucket = self._bucket(key)
            bucket[key] = [path for path in bucket[key] if path not in paths]
            if not bucket[key]:
                del bucket[key]
        for path in gone:
            self._store.put(path, None)
            del self._manifest.seals[path]
        added: dict[str, list[str]] = defaultdict(list)
        for parsed, path in zip(
            parse_files([self.file_of(path) for path in changed], self._progress), changed, strict=True
        ):
            self._put(path, parsed.blob, parsed.content_digest or b"")
            if parsed.content_digest is None:
                self._listing.stamps[path] = None
            for key in parsed.mentions:
                added[key].append(path)
        for key, sources in added.items():
            self._bucket(key).setdefault(key, []).extend(sources)
        for row in {_bucket_row(key) for key in [*withdrawn, *added]}:
            self._put(row, pack(self._buckets[row]))


def _bucket_row(key: str) -> str:
    """No note's row can have this key, since a note's path ends in `.md`."""
    return f"mentions {crc32(key.encode('utf-8', 'surrogatepass')) % _BUCKETS}"


def _checksum(blob: bytes) -> bytes:
    return crc32(blob).to_bytes(4)
