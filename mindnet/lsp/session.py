"""One vault while an editor has it open. Changes pile up, and reach the engine together when it is next asked."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from mindnet.engine.baseline import BaselineEntry, not_accepted, read_baseline
from mindnet.engine.engine import Engine, open_snapshot
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.index.parsing import Parsed
from mindnet.lsp.document import Document, as_bytes
from mindnet.lsp.file_listener import DiskListener
from mindnet.model.errors import MindnetError
from mindnet.model.finding import Finding
from mindnet.model.note import is_note
from mindnet.sources.file_watcher import Batch
from mindnet.sources.vault_root import Root
from mindnet.vault.config.files_to_watch import linked_paths, named_files


class SessionOptions(NamedTuple):
    root: Root | None
    question: RunOptions
    dictionary: Path | None
    cache: bool


class Host(Protocol):
    def show_progress(self, parsed: Iterator[Parsed], total: int) -> Iterator[Parsed]: ...

    def later(self, action: Callable[[], None]) -> None:
        """Any thread may call it."""

    def look_again(self, session: "Session") -> None: ...


class Session:
    def __init__(self, root: Root, shown_root: Path, options: SessionOptions, host: Host) -> None:
        self.root, self.shown_root, self._options, self._host = root, shown_root, options, host
        self.documents: dict[str, Document] = {}
        self._engine: Engine | None = None
        self._listener: DiskListener | None = None
        # What the engine has not been told: texts that came or went, and what happened on disk.
        self._texts: dict[str, str | None] = {}
        self._batch: Batch = frozenset()
        self._baseline: dict[tuple[str, tuple[str, ...]], list[BaselineEntry]] = {}
        self._not_opened: MindnetError | None = None
        self._bad_baseline: MindnetError | None = None

    @property
    def problem(self) -> MindnetError | None:
        """Why the vault cannot be read, or is read with the last good settings."""
        return (self._engine.problem or self._bad_baseline) if self._engine else self._not_opened

    @property
    def notices(self) -> list[str]:
        polling = [self._listener.notice] if self._listener and self._listener.notice else []
        return [*polling, *(self._engine.snapshot.basis.notices if self._engine else ())]

    def take(self, document: Document) -> None:
        self.documents[document.path] = document
        self._texts[document.path] = document.text

    def drop(self, path: str) -> None:
        del self.documents[path]
        self._texts[path] = None

    def snapshot(self) -> Snapshot | None:
        """None until the settings have once been good."""
        if self._engine is None and (self._not_opened is None or self._batch != frozenset() or not self._listener):
            self._open()
        engine = self._engine
        if engine is None:
            return None
        (batch, self._batch), (texts, self._texts) = (self._batch, frozenset()), (self._texts, {})
        if batch is None or batch:
            engine.update(batch)
        if texts:
            engine.edit({path: None if text is None else as_bytes(text) for path, text in texts.items()})
        if batch is None or not all(map(is_note, (*batch, *texts))):
            self._read_other_files(engine.snapshot)
        if self._listener:
            self._listener.expect(partial(linked_paths, engine.snapshot.vault))
        return engine.snapshot

    def supposing(self, path: str, text: str) -> Snapshot | None:
        """As if an open buffer held another text. The next snapshot has the real one again."""
        self._texts[path] = text
        try:
            return self.snapshot()
        finally:
            self._texts[path] = self.documents[path].text

    def findings(self, snapshot: Snapshot, path: str) -> list[Finding]:
        """What `mindnet check` says when it is given this one note."""
        if not snapshot.vault.has_note(path) or snapshot.vault.is_excluded(path):
            return []
        found = snapshot.findings([path]).reported
        keys = {each.key for finding in found for each in (finding, *finding.parts)}
        return not_accepted(found, [entry for key in keys for entry in self._baseline.get(key, ())])

    def close(self) -> None:
        """If it is asked again, it starts over."""
        if self._listener:
            self._listener.stop()
        self._engine = self._listener = self._not_opened = None

    def _open(self) -> None:
        host, options = self._host, self._options
        self._batch = frozenset()
        try:
            # It also waits for a folder that is missing.
            self._listener = self._listener or DiskListener(
                self.root.path,
                changed=lambda batch: host.later(partial(self._hear, batch)),
                lost=lambda: host.later(self._start_over),
            )
            if not self.root.path.is_dir():
                raise MindnetError(f"The vault {self.root.path} was moved or removed.")
            snapshot = open_snapshot(
                self.root,
                options.question,
                dictionary=options.dictionary,
                cache=options.cache,
                progress=host.show_progress,
            )
            # An unknown profile shows only here.
            snapshot.context()
        except MindnetError as problem:
            self._not_opened = problem
            return
        self._engine = Engine(snapshot)
        self._texts = {path: document.text for path, document in self.documents.items()} | self._texts
        self._read_other_files(snapshot)

    def _read_other_files(self, snapshot: Snapshot) -> None:
        if self._listener:
            self._listener.include(named_files(snapshot.vault, self._options.dictionary))
        try:
            entries = read_baseline(snapshot.vault.source)
        except MindnetError as problem:
            self._bad_baseline = problem
            return
        self._baseline, self._bad_baseline = {}, None
        for entry in entries:
            self._baseline.setdefault((entry.code, entry.about), []).append(entry)

    def _hear(self, batch: Batch) -> None:
        self._batch = None if batch is None or self._batch is None else self._batch | batch
        self._host.look_again(self)

    def _start_over(self) -> None:
        self.close()
        self._host.look_again(self)
