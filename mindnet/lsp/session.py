"""Keeps one vault up to date for the language server, from the editor's unsaved text and from changes on disk."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lsprotocol import types

from mindnet.engine.background_watcher import BackgroundWatcher
from mindnet.engine.engine import open_snapshot
from mindnet.engine.live_vault import LiveVault
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.model.errors import MindnetError
from mindnet.model.finding import Finding
from mindnet.sources.file_watcher import Batch
from mindnet.sources.vault_root import Root

if TYPE_CHECKING:
    from mindnet.lsp.server import Server

# An editor's buffer can hold one. It is replaced with U+FFFD, which keeps every column in place.
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class Document:
    """A buffer that the editor has open."""

    uri: str
    # The path in its vault, or empty if it is in none.
    path: str
    language: str
    version: int
    text: str
    # The diagnostics that were last sent, with the version that they were for.
    published: tuple[int, list[types.Diagnostic]] | None = None


class SessionOptions(NamedTuple):
    root: Root | None
    run: RunOptions
    dictionary: Path | None
    cache: bool


class Session:
    def __init__(self, root: Root, shown_root: Path, server: "Server") -> None:
        self.root, self.shown_root, self.server = root, shown_root, server
        self.documents: dict[str, Document] = {}
        # The old and new path of the latest move that the editor was asked to make.
        self.last_rename: tuple[str, str] | None = None
        self._live: LiveVault | None = None
        # Some editors report no changes on disk, so the server watches the files itself.
        self._watcher: BackgroundWatcher | None = None
        self._open_error: MindnetError | None = None
        self._should_open = True

    @property
    def problem(self) -> MindnetError | None:
        """The current error, if any: the vault cannot be opened, or its settings or baseline file is broken."""
        return (self._live.settings_error or self._live.baseline_error) if self._live else self._open_error

    @property
    def notices(self) -> list[str]:
        polling = self._watcher.notices if self._watcher else []
        return [*polling, *(self._live.last_snapshot.basis.notices if self._live else ())]

    def update(self, document: Document) -> None:
        self.documents[document.path] = document
        self._set_buffer(document.path, document.text)

    def remove(self, path: str) -> None:
        del self.documents[path]
        self._set_buffer(path, None)

    def snapshot(self) -> Snapshot | None:
        """Returns the vault with the editor's unsaved text, or None if it cannot be opened."""
        if self._live is None and (self._should_open or not self._watcher):
            self._open()
        return self._live.snapshot() if self._live else None

    def snapshot_with(self, path: str, text: str) -> Snapshot | None:
        """Returns the vault as if this open file held `text`. The next snapshot has the real text again."""
        if self._live is None:
            self.snapshot()
        self._set_buffer(path, text)
        try:
            return self.snapshot()
        finally:
            self.update(self.documents[path])

    def findings(self, path: str) -> list[Finding]:
        return self._live.findings(path) if self._live else []

    def close(self) -> None:
        """Stops watching and frees the vault. The next call of `snapshot` opens it again."""
        if self._watcher:
            self._watcher.close()
        self._live = self._watcher = self._open_error = None

    def _set_buffer(self, path: str, text: str | None) -> None:
        if self._live:
            self._live.set_buffer(path, None if text is None else _LONE_SURROGATE.sub("\ufffd", text).encode())

    def _open(self) -> None:
        server, options = self.server, self.server.options
        self._should_open = False
        try:
            # Started first, so that it also reports when a missing folder comes back.
            self._watcher = self._watcher or BackgroundWatcher(
                self.root.path,
                on_change=lambda batch: server.inbox.post(partial(self._files_changed, batch)),
                on_lost=lambda: server.inbox.post(self._restart),
            )
            if not self.root.path.is_dir():
                raise MindnetError(f"The vault {self.root.path} was moved or removed.")
            snapshot = open_snapshot(
                self.root,
                options.run,
                dictionary=options.dictionary,
                cache=options.cache,
                progress=server.show_progress,
            )
            # Raises for an unknown profile.
            snapshot.context()
        except MindnetError as error:
            self._open_error = error
            return
        self._live = LiveVault(snapshot, self._watcher, options.dictionary)
        for document in self.documents.values():
            self._set_buffer(document.path, document.text)

    def _files_changed(self, batch: Batch) -> None:
        if self._live:
            self._live.files_changed(batch)
        else:
            self._should_open = True
        self.server.refresh(self)

    def _restart(self) -> None:
        self.close()
        self.server.refresh(self)
