"""The language server's main loop and its open documents. It handles all waiting input before it checks a note."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from lsprotocol import types
from pygls import capabilities
from pygls.exceptions import FeatureRequestError, JsonRpcMethodNotFound
from pygls.lsp.server import LanguageServer

from mindnet.index.parsing import Parsed
from mindnet.lsp.diagnostics import file_diagnostic
from mindnet.lsp.find_vault import VaultLocation, file_at, locate
from mindnet.lsp.positions import NoteView, note_view
from mindnet.lsp.publish_diagnostics import Publisher
from mindnet.lsp.session import Document, Session, SessionOptions
from mindnet.lsp.transport import Inbox, PipeWriter, Protocol, take_over_stdio
from mindnet.model.note import is_note
from mindnet.model.version import VERSION

# After this long without input, the editor is told to request code lenses again.
_IDLE_SECONDS = 0.3


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self, options: SessionOptions) -> None:
        # pygls would put an incremental edit on the wrong line after U+2028.
        super().__init__("mindnet", VERSION, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)
        self.options = options
        self.inbox, self._publisher = Inbox(), Publisher(self)
        self._sessions: dict[Path, Session] = {}
        self._documents: dict[str, tuple[Session | None, Document]] = {}
        self._has_stale_lenses = self._is_shut_down = False

    def serve(self) -> None:
        incoming, outgoing = take_over_stdio()
        self.protocol.set_writer(PipeWriter(outgoing))
        self.inbox.listen(incoming, on_error=self.tell, on_end=self._exit)
        with suppress(BrokenPipeError):
            while True:
                has_work = self._publisher.has_work and not self._is_shut_down
                if events := self.inbox.take(0 if has_work else _IDLE_SECONDS if self._has_stale_lenses else None):
                    self.protocol.receive(events)
                elif has_work:
                    self._publisher.publish_next()
                else:
                    self._refresh_lenses()
        self._exit()

    @property
    def encoding(self) -> str:
        """The unit of columns that was agreed with the editor: utf-8, utf-16 or utf-32."""
        chosen = self.workspace.position_encoding
        return chosen.value if isinstance(chosen, types.PositionEncodingKind) else str(chosen)

    def can(self, capability: str) -> Any:
        """Returns the value of a client capability, given as a dotted path, or None if the editor lacks it."""
        return capabilities.get_capability(self.client_capabilities, capability)  # type: ignore[attr-defined]

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Error) -> None:
        self.window_show_message(types.ShowMessageParams(kind, f"mindnet: {message}"))

    def document(self, uri: str) -> tuple[Session, Document] | None:
        session, document = self._documents.get(uri, (None, None))
        return (session, document) if session and document else None

    def view(self, uri: str) -> NoteView | None:
        """Returns the view of an open note, or None if the buffer is no note of a readable vault."""
        session, document = self._documents.get(uri, (None, None))
        return note_view(session, document.path) if session and document else None

    def view_at(self, uri: str) -> NoteView | None:
        """Returns the view of a note that need not be open. It opens the note's vault if necessary."""
        location = self.locate(uri)
        return location and note_view(self._session_at(location), location.path)

    def view_of(self, root: Path, path: str) -> NoteView | None:
        """Returns the view of any note in an open vault, or None if there is no such note."""
        return note_view(self._sessions[root], path) if root in self._sessions else None

    def open_document(self, item: types.TextDocumentItem) -> None:
        self.close_document(item.uri)
        file, location = file_at(item.uri), self.locate(item.uri)
        document = Document(item.uri, location.path if location else "", item.language_id, item.version, item.text)
        if reason := self._why_unchecked(item, file, location):
            self._documents[item.uri] = (None, document)
            self._publisher.send(document, [file_diagnostic(f"Not checked: {reason}.")])
        elif location:
            session = self._session_at(location)
            self._documents[item.uri] = (session, document)
            session.update(document)
            self._publisher.queue(session, document)

    def change_document(self, params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        if uri not in self._documents or not params.content_changes:
            return
        session, document = self._documents[uri]
        # Also kept for a buffer outside any vault, since a folder that is added later may bring it into one.
        document.version, document.text = params.text_document.version, params.content_changes[-1].text
        if session:
            session.update(document)
            self._publisher.queue(session, document)
            self._has_stale_lenses |= len(session.documents) > 1

    def relocate_documents(self) -> None:
        """Reopens each buffer that belongs to a different vault after the workspace folders changed."""
        for uri, (session, document) in list(self._documents.items()):
            location = self.locate(uri)
            if (location and location.root.path) != (session and session.root.path):
                self.open_document(types.TextDocumentItem(uri, document.language, document.version, document.text))
                self._has_stale_lenses = True

    def close_document(self, uri: str) -> None:
        if uri in self._documents:
            session, document = self._documents.pop(uri)
            if session:
                session.remove(document.path)
                self.refresh(session)
            self._publisher.clear(document, session)

    def shut_down(self) -> None:
        self._is_shut_down = True

    def show_progress(self, parsed: Iterator[Parsed], total: int) -> Iterator[Parsed]:
        """Yields the parsed notes while it reports progress to the editor. It exits if the editor disconnects."""
        title, token, progress = f"Reading {total:,} notes", str(uuid4()), self.work_done_progress
        is_shown = self.can("window.work_done_progress")
        if is_shown:
            # The reply cannot be awaited while this thread indexes, but editors read messages in order.
            self.window_work_done_progress_create(types.WorkDoneProgressCreateParams(token))
            progress.begin(token, types.WorkDoneProgressBegin(title, percentage=0))
        else:
            self.window_log_message(types.LogMessageParams(types.MessageType.Info, title))
        try:
            for done, note in enumerate(parsed, 1):
                yield note
                if self.inbox.has_ended:
                    self._exit()
                if is_shown and done % (total // 20 + 1) == 0:
                    progress.report(token, types.WorkDoneProgressReport(percentage=100 * done // total))
        finally:
            if is_shown:
                progress.end(token, types.WorkDoneProgressEnd())

    def refresh(self, session: Session) -> None:
        """Schedules new diagnostics and code lenses for all open documents of the session."""
        self._publisher.queue(session)
        self._has_stale_lenses |= bool(session.documents)

    def report_server_error(self, error: Exception, source: object) -> None:
        """Logs an error, and shows it to the user unless the response to a request carries it."""
        if not isinstance(error, JsonRpcMethodNotFound):
            traceback.print_exc()
        if source is not FeatureRequestError:
            self.tell(f"internal error: {error}. The editor's log of this server shows where.")

    def _why_unchecked(
        self, item: types.TextDocumentItem, file: Path | None, location: VaultLocation | None
    ) -> str | None:
        if file is None:
            return "this buffer is not a file yet. Save it in a vault"
        if location is None and self.options.root:
            return f"this file is not in the vault {self.options.root.path}"
        if location is None:
            return "this file is in no vault. Open its folder in the editor, or run mindnet init there"
        if item.language_id == "markdown" and not is_note(location.path):
            return "only files that end in .md, .mdx or .markdown are notes"
        session = self._sessions.get(location.root.path)
        return "this note is open under another name too" if session and location.path in session.documents else None

    def locate(self, uri: str) -> VaultLocation | None:
        """Returns the vault that holds a file and its path there, or None if it is in no vault."""
        file = file_at(uri)
        return locate(file, self.options.root, self._workspace_folders()) if file else None

    def _workspace_folders(self) -> list[Path]:
        # The keys of `folders` are unquoted already, so that # or % in one would be misread.
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri]
        return [folder for uri in uris if uri and (folder := file_at(uri))]

    def _session_at(self, location: VaultLocation) -> Session:
        """Returns the session of a vault. Starting a new one closes those that have no open document."""
        root = location.root
        if root.path not in self._sessions:
            for idle in [session for session in self._sessions.values() if not session.documents]:
                self._sessions.pop(idle.root.path).close()
                self._publisher.forget(idle)
            self._sessions[root.path] = Session(root, location.shown_root, self)
        return self._sessions[root.path]

    def _refresh_lenses(self) -> None:
        self._has_stale_lenses = False
        if self.can("workspace.code_lens.refresh_support") and not self._is_shut_down:
            self.workspace_code_lens_refresh(None)

    def _exit(self) -> None:
        """Ends the process: with 0 after a shutdown request and with 1 without, as the protocol requires."""
        sys.exit(0 if self._is_shut_down else 1)
