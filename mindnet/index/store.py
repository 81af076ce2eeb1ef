"""The cache: an SQLite file of blobs by key. It never raises, and a cache that fails behaves like an empty one."""

import io
import os
import pickle
import sqlite3
import sys
from _blake2 import blake2b  # What hashlib exports, without the 3 ms that it takes to load OpenSSL.
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from mindnet.model.version import VERSION

T = TypeVar("T")
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_PARSERS = ("markdown_it", "ruamel.yaml")


def cache_folder() -> Path:
    return Path(os.path.realpath(os.path.expanduser(os.environ.get("MINDNET_CACHE_DIR") or _default_folder())))


def cache_file(root: Path) -> Path | None:
    """Returns the path of a vault's cache file, or None if it would be visible among the user's notes."""
    folder = cache_folder()
    if folder.is_relative_to(root) and not any(part[0] == "." for part in folder.relative_to(root).parts):
        return None
    return folder / f"{blake2b(os.fsencode(root), digest_size=10).hexdigest()}.sqlite"


def _default_folder() -> str:
    """Returns the system's cache folder. Importing platformdirs for this would add about 9 ms to every run."""
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA") or "~", "mindnet", "Cache")
    if sys.platform == "darwin":
        return "~/Library/Caches/mindnet"
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "mindnet")


@cache
def program_identity() -> str:
    """Returns a hash that changes whenever the code of mindnet or of its parsers does."""
    package = Path(__file__).parents[1]
    # An installed wheel lists the checksums of its files here. Only in a checkout must each module be looked at.
    record = package.with_name(f"mindnet-{VERSION}.dist-info") / "RECORD"
    checksums = record.read_bytes() if record.is_file() else b""
    files = [] if checksums else list(_modules_under(str(package)))
    # The parsers' files are used, since their folders change when Python first writes bytecode there.
    files += [spec.origin for spec in map(find_spec, _PARSERS) if spec and spec.origin]
    stamps = sorted((status.st_size, status.st_mtime_ns) for status in map(os.stat, files))
    return digest(repr((sys.version, VERSION, stamps)).encode() + checksums).hex()


def _modules_under(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            yield entry.path
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _modules_under(entry.path)


def digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=12).digest()


def pack(value: object) -> bytes:
    return pickle.dumps(value, protocol=5)


class _DataOnly(pickle.Unpickler):
    """An unpickler that builds only mindnet's named tuples, so that a cache file cannot run code."""

    @staticmethod
    @cache
    def find_class(module: str, name: str) -> Any:
        if module.startswith("mindnet.") and issubclass(found := getattr(import_module(module), name), tuple):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} does not belong in the cache")


def unpack(blob: bytes) -> Any:
    return _DataOnly(io.BytesIO(blob)).load()


def pack_checked(value: object, inputs: bytes = b"") -> bytes:
    """Pickles a value with a checksum that also covers this program's code and the `inputs` of the value."""
    blob = pack(value)
    return _checksum(blob, inputs) + blob


def unpack_checked(blob: bytes | None, inputs: bytes = b"") -> Any:
    """Unpickles a blob from `pack_checked`. Returns None if it is damaged, or was made by other code or inputs."""
    return unpack(data) if blob and blob[:12] == _checksum(data := blob[12:], inputs) else None


def _checksum(blob: bytes, inputs: bytes) -> bytes:
    return digest(f"{program_identity()} {crc32(blob)} ".encode() + inputs)


class Store:
    """A key-value store in an SQLite file. `put` stages a change in memory, and `save` writes the staged changes.

    Reads see the staged changes on top of one snapshot of the file, whatever other processes write meanwhile.
    """

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._changes: dict[bytes, bytes | None] = {}
        self._unsaved = False
        self._starts_over = False
        self._reader: sqlite3.Connection | None = None
        if file and os.path.exists(file):
            try:
                self._reader = sqlite3.connect(file, timeout=0.2, isolation_level=None, check_same_thread=False)
                self._reader.execute("BEGIN")
            except sqlite3.Error:
                self._reader = None

    def get(self, key: bytes) -> bytes | None:
        if key in self._changes or self._reader is None:
            return self._changes.get(key)
        try:
            return _select(self._reader, key)
        except sqlite3.Error:
            self.close()
            return None

    def put(self, key: bytes, blob: bytes | None) -> None:
        self._changes[key] = blob
        self._unsaved = True

    def remember(self, key: bytes, inputs: object, compute: Callable[[], T]) -> T:
        """Returns the value cached under `key` for these inputs, or else computes it and stages it for `save`."""
        inputs = ascii(inputs).encode()
        value: T | None = unpack_checked(self.get(key), inputs)
        if value is None:
            value = compute()
            self.put(key, pack_checked(value, inputs))
        return value

    def start_over(self) -> None:
        """Ignores what the file holds from now on. The next save replaces all of it."""
        self.close()
        self._starts_over = True

    def save(self, guard: bytes, expected: bytes | None) -> None:
        """Writes the staged changes, or drops them if the key `guard` no longer holds `expected` in the file.

        A different value there means that another process has saved first. A damaged file is deleted.
        """
        if self._file is None or not self._unsaved:
            return
        self._unsaved = False
        with suppress(OSError, sqlite3.Error):
            try:
                self._write(self._file, guard, expected)
            except sqlite3.DatabaseError as problem:
                if not getattr(problem, "sqlite_errorname", "SQLITE_ERROR").startswith((*_DAMAGED, "SQLITE_READONLY")):
                    raise
                for suffix in ("-wal", "-shm", ""):
                    Path(f"{self._file}{suffix}").unlink(missing_ok=True)
                if self._starts_over:
                    self._write(self._file, guard, expected)
        self._changes = {}

    def save_row(self, key: bytes, blob: bytes) -> None:
        """Writes one row at once. It must carry its own checksum, since other runs may write in between."""
        if self._file and os.path.exists(self._file):
            with suppress(sqlite3.Error), closing(sqlite3.connect(self._file, timeout=0.2)) as writer, writer:
                _execute(writer, "PRAGMA synchronous = NORMAL")
                writer.execute("REPLACE INTO blobs VALUES (?, ?)", (key, blob))

    def close(self) -> None:
        if self._reader is not None:
            self._reader.close()
            self._reader = None

    def __del__(self) -> None:
        self.close()

    def _write(self, file: Path, guard: bytes, expected: bytes | None) -> None:
        # Only the owner may read the cache, since it holds headings and properties of private notes.
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            file.touch(mode=0o600, exist_ok=False)
        with closing(sqlite3.connect(file, timeout=0.2, isolation_level=None)) as writer:
            _execute(writer, "PRAGMA journal_mode = WAL")
            writer.execute("PRAGMA synchronous = NORMAL")
            writer.execute("BEGIN IMMEDIATE")
            if self._starts_over:
                writer.execute("DROP TABLE IF EXISTS blobs")
                writer.execute("CREATE TABLE blobs (key BLOB PRIMARY KEY, blob BLOB NOT NULL)")
            elif _select(writer, guard) != expected:
                return
            changes = self._changes.items()
            writer.executemany("DELETE FROM blobs WHERE key = ?", ((key,) for key, new in changes if not new))
            writer.executemany("REPLACE INTO blobs VALUES (?, ?)", ((key, new) for key, new in changes if new))
            writer.execute("COMMIT")


def _select(connection: sqlite3.Connection, key: bytes) -> bytes | None:
    row = _execute(connection, "SELECT blob FROM blobs WHERE key = ?", key)
    return row[0] if row and isinstance(row[0], bytes) else None


def _execute(connection: sqlite3.Connection, statement: str, *values: bytes) -> Any:
    """Runs a statement and returns its first row. A schema that cannot be decoded raises `DatabaseError`."""
    try:
        return connection.execute(statement, values).fetchone()
    except UnicodeDecodeError as problem:
        raise sqlite3.DatabaseError("the schema is damaged") from problem
