"""Sends diagnostics to the editor, for open notes and for broken settings, dictionary and baseline files."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mindnet.lsp import diagnostics
from mindnet.lsp.positions import NoteView
from mindnet.lsp.session import Document, Session
from mindnet.model.grouping import grouped
from mindnet.model.note import is_note
from mindnet.reports.control_characters import visible


class Publisher:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        # The documents whose diagnostics may be out of date. The last is the next.
        self._stale: dict[str, tuple[Session, Document]] = {}
        self._problems: dict[Session, str] = {}
        # The URIs of the closed files that a session's problem is shown in.
        self._problem_files: dict[Session, set[str]] = {}
        self._logged: set[str] = set()

    @property
    def has_work(self) -> bool:
        return bool(self._stale)

    def queue(self, session: Session, first: Document | None = None) -> None:
        """Marks all open documents of the session as needing new diagnostics, and puts `first` at the front."""
        for document in session.documents.values():
            self._stale.setdefault(document.uri, (session, document))
        if first:
            self._stale[first.uri] = self._stale.pop(first.uri)

    def publish_next(self) -> None:
        """Checks one queued document and sends its diagnostics. Only one, so that new input never waits long."""
        _, (session, document) = self._stale.popitem()
        try:
            self._check(session, document)
        except BrokenPipeError:
            raise
        except Exception as error:
            # The engine may have been halfway through a change.
            session.close()
            session.server.report_server_error(error, None)

    def _check(self, session: Session, document: Document) -> None:
        snapshot = session.snapshot()
        self._report_problems(session)
        found = [diagnostic for path, diagnostic in diagnostics.problem_diagnostics(session) if path == document.path]
        if snapshot and snapshot.vault.has_note(document.path):
            found += diagnostics.note_diagnostics(NoteView(session, snapshot, document.path))
        elif is_note(document.path) and snapshot:
            is_attachment = document.path in snapshot.vault.attachments
            cause = "Obsidian reads only .md files" if is_attachment else "its folder is no part of the vault"
            found.append(diagnostics.file_diagnostic(f"Not checked: {cause}."))
        elif is_note(document.path) and not found:
            found.append(diagnostics.file_diagnostic(f"Not checked. {session.problem}", types.DiagnosticSeverity.Error))
        self.send(document, found)

    def send(self, document: Document, found: list[types.Diagnostic]) -> None:
        """Sends the diagnostics, unless the editor already has the same for this version."""
        if document.published != (document.version, found):
            document.published = (document.version, found)
            self._publish(document.uri, found, document.version)

    def clear(self, document: Document, session: Session | None) -> None:
        """Removes the diagnostics of a document that was closed."""
        self._stale.pop(document.uri, None)
        self._publish(document.uri, [])
        if session and session.problem:
            self._publish_in_closed_files(session)

    def forget(self, session: Session) -> None:
        """Drops what is stored about a closed session, and clears its diagnostics in files such as broken settings."""
        self._problems.pop(session, None)
        for uri in self._problem_files.pop(session, ()):
            self._publish(uri, [])

    def _report_problems(self, session: Session) -> None:
        """Logs the session's new notices, and shows its error if that has changed."""
        for notice in session.notices:
            if notice not in self._logged:
                self._logged.add(notice)
                self._server.window_log_message(types.LogMessageParams(types.MessageType.Warning, visible(notice)))
        problem = str(session.problem or "")
        if problem == self._problems.get(session, ""):
            return
        self._problems[session] = problem
        self._publish_in_closed_files(session)
        # If the broken file is open, its diagnostic is enough. A message would pop up at every key.
        if problem and not any(path in session.documents for path, _ in diagnostics.problem_diagnostics(session)):
            session.server.tell(visible(problem.partition("\n")[0]))

    def _publish_in_closed_files(self, session: Session) -> None:
        closed = (pair for pair in diagnostics.problem_diagnostics(session) if pair[0] not in session.documents)
        by_uri = grouped(((session.shown_root / path).as_uri(), diagnostic) for path, diagnostic in closed)
        still_open = {document.uri for document in session.documents.values()}
        for uri in sorted(by_uri.keys() | (self._problem_files.get(session, set()) - still_open)):
            self._publish(uri, by_uri.get(uri, []))
        self._problem_files[session] = set(by_uri)

    def _publish(self, uri: str, found: list[types.Diagnostic], version: int | None = None) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))
