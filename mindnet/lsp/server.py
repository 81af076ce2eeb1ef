"""The server's one thread: it takes in all that has come, and works only when nothing is waiting."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls import capabilities
from pygls.exceptions import FeatureRequestError, JsonRpcMethodNotFound
from pygls.lsp.server import LanguageServer

from mindnet.index.parsing import Parsed
from mindnet.lsp.diagnostics import remark
from mindnet.lsp.document import Document
from mindnet.lsp.find_vault import VaultLocation, file_at, locate
from mindnet.lsp.positions import Positions
from mindnet.lsp.progress import with_progress
from mindnet.lsp.publisher import Publisher
from mindnet.lsp.session import Session, SessionOptions
from mindnet.lsp.transport import Inbox, PipeWriter, Protocol, claim_stdio
from mindnet.model.note import is_note
from mindnet.model.version import VERSION

# Code lenses of other notes are asked for again after this much rest.
_REST_SECONDS = 0.3


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self, options: SessionOptions) -> None:
        # pygls would put an incremental edit on the wrong line after U+2028.
        super().__init__("mindnet", VERSION, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)
        self._options = options
        self._inbox, self._publisher = Inbox(), Publisher(self)
        self._sessions: dict[Path, Session] = {}
        self._open: dict[str, tuple[Session | None, Document]] = {}
        self._languages: dict[str, str] = {}
        self._has_stale_lenses = self._is_ending = False

    def serve(self) -> None:
        incoming, outgoing = claim_stdio()
        self.protocol.set_writer(PipeWriter(outgoing))
        self._inbox.listen(incoming, refuse=self._complain, end=self._end)
        with suppress(BrokenPipeError):
            while True:
                has_work = self._publisher.has_work and not self._is_ending
                if events := self._inbox.take(0 if has_work else _REST_SECONDS if self._has_stale_lenses else None):
                    self.protocol.receive(events)
                elif has_work:
                    self._step()
                else:
                    self._refresh_lenses()
        self._end()

    @property
    def encoding(self) -> str:
        chosen = self.workspace.position_encoding
        return chosen.value if isinstance(chosen, types.PositionEncodingKind) else str(chosen)

    def can(self, capability: str) -> Any:
        return capabilities.get_capability(self.client_capabilities, capability)  # type: ignore[attr-defined]

    def document(self, uri: str) -> tuple[Session, Document] | None:
        session, document = self._open.get(uri, (None, None))
        return (session, document) if session and document else None

    def view(self, uri: str) -> Positions | None:
        """Of an open note of a vault that can be read."""
        if not (found := self.document(uri)):
            return None
        session, document = found
        snapshot = session.snapshot()
        is_read = snapshot and snapshot.vault.has_note(document.path)
        return Positions(session, snapshot, document.path, self.encoding) if snapshot and is_read else None

    def view_of(self, root: str, path: str) -> Positions | None:
        """Of a note that need not be open."""
        session = self._sessions.get(Path(root))
        snapshot = session.snapshot() if session else None
        is_read = snapshot and snapshot.vault.has_note(path)
        return Positions(session, snapshot, path, self.encoding) if session and snapshot and is_read else None

    def open_document(self, item: types.TextDocumentItem) -> None:
        self.close_document(item.uri)
        self._languages[item.uri] = item.language_id
        file, location = file_at(item.uri), self._locate(item.uri)
        document = Document(item.uri, location.path if location else "", item.version, item.text)
        if reason := self._why_unchecked(item, file, location):
            self._open[item.uri] = (None, document)
            self._publisher.send(document, [remark(f"Not checked: {reason}.")])
        elif location:
            session = self._session_at(location)
            self._open[item.uri] = (session, document)
            session.take(document)
            self._publisher.queue(session, document)

    def change_document(self, uri: str, version: int, text: str) -> None:
        if found := self.document(uri):
            session, document = found
            document.version, document.text = version, text
            session.take(document)
            self._publisher.queue(session, document)
            self._has_stale_lenses |= len(session.documents) > 1
        elif uri in self._open:
            # A folder that is added later may bring it into a vault.
            _, document = self._open[uri]
            document.version, document.text = version, text

    def relocate_documents(self) -> None:
        """Opens each buffer again whose vault is another, now that the editor's folders have changed."""
        for uri, (session, document) in list(self._open.items()):
            location = self._locate(uri)
            if (location and location.root.path) != (session and session.root.path):
                self.open_document(types.TextDocumentItem(uri, self._languages[uri], document.version, document.text))
                self._has_stale_lenses = True

    def close_document(self, uri: str) -> None:
        if uri in self._open:
            session, document = self._open.pop(uri)
            del self._languages[uri]
            if session:
                session.drop(document.path)
                self.look_again(session)
            self._publisher.withdraw(document, session)

    def wind_down(self) -> None:
        self._is_ending = True

    def show_progress(self, parsed: Iterator[Parsed], total: int) -> Iterator[Parsed]:
        return with_progress(self, self._go_on, parsed, total)

    def later(self, action: Callable[[], None]) -> None:
        self._inbox.post(action)

    def look_again(self, session: Session) -> None:
        self._publisher.queue(session)
        self._has_stale_lenses |= bool(session.documents)

    def report_server_error(self, error: Exception, source: object) -> None:
        """The answer to a request carries its own error."""
        if not isinstance(error, JsonRpcMethodNotFound):
            traceback.print_exc()
        if source is not FeatureRequestError:
            self._complain(f"internal error: {error}. The editor's log of this server shows where.")

    def _why_unchecked(
        self, item: types.TextDocumentItem, file: Path | None, location: VaultLocation | None
    ) -> str | None:
        if file is None:
            return "this buffer is not a file yet. Save it in a vault"
        if location is None and self._options.root:
            return f"this file is not in the vault {self._options.root.path}"
        if location is None:
            return "this file is in no vault. Open its folder in the editor, or run mindnet init there"
        if item.language_id == "markdown" and not is_note(location.path):
            return "only files that end in .md, .mdx or .markdown are notes"
        session = self._sessions.get(location.root.path)
        return "this note is open under another name too" if session and location.path in session.documents else None

    def _locate(self, uri: str) -> VaultLocation | None:
        file = file_at(uri)
        return locate(file, self._options.root, self._folders()) if file else None

    def _folders(self) -> list[Path]:
        # The keys of `folders` are unquoted already, so that # or % in one would be misread.
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri]
        return [folder for uri in uris if uri and (folder := file_at(uri))]

    def _session_at(self, location: VaultLocation) -> Session:
        """A vault with no open note is kept, since the next one is likely to be in it, until another is needed."""
        root = location.root
        if root.path not in self._sessions:
            for idle in [session for session in self._sessions.values() if not session.documents]:
                self._sessions.pop(idle.root.path).close()
                self._publisher.forget(idle)
            self._sessions[root.path] = Session(root, location.shown_root, self._options, self)
        return self._sessions[root.path]

    def _step(self) -> None:
        session = self._publisher.next_session()
        try:
            self._publisher.step(self.encoding)
        except BrokenPipeError:
            raise
        except Exception as error:
            # The engine may have been halfway through a change.
            session.close()
            self.report_server_error(error, None)

    def _refresh_lenses(self) -> None:
        self._has_stale_lenses = False
        if self.can("workspace.code_lens.refresh_support") and not self._is_ending:
            self.workspace_code_lens_refresh(None)

    def _complain(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"mindnet: {message}"))

    def _go_on(self) -> None:
        if self._inbox.has_ended:
            self._end()

    def _end(self) -> None:
        """The protocol wants 1 from a server that was not shut down first."""
        sys.exit(0 if self._is_ending else 1)
