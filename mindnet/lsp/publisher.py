"""Decides which diagnostics are sent, and when. Only open notes get any, and files that break the settings."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mindnet.lsp import diagnostics
from mindnet.lsp.document import Document
from mindnet.lsp.positions import Positions
from mindnet.lsp.session import Session
from mindnet.model.note import is_note
from mindnet.reports.control_characters import visible


class Publisher:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        # The documents whose diagnostics may be out of date. The last is the next.
        self._due: dict[str, tuple[Session, Document]] = {}
        self._problems: dict[Session, str] = {}
        # The URIs of the closed files that a session's problem is shown in.
        self._blamed: dict[Session, set[str]] = {}
        self._logged: set[str] = set()

    @property
    def has_work(self) -> bool:
        return bool(self._due)

    def queue(self, session: Session, first: Document | None = None) -> None:
        """Any change can bear on any note. The engine knows which it does, so asking about the others is cheap."""
        for document in session.documents.values():
            self._due.setdefault(document.uri, (session, document))
        if first:
            self._due[first.uri] = self._due.pop(first.uri)

    def next_session(self) -> Session:
        return next(reversed(self._due.values()))[0]

    def step(self, encoding: str) -> None:
        """One document at a time, so that a key press never waits for more than one."""
        _, (session, document) = self._due.popitem()
        snapshot = session.snapshot()
        self._tell_of(session)
        found = [diagnostic for path, diagnostic in diagnostics.of_problem(session) if path == document.path]
        if snapshot and snapshot.vault.has_note(document.path):
            found += diagnostics.of_note(Positions(session, snapshot, document.path, encoding))
        elif is_note(document.path) and snapshot:
            is_attachment = document.path in snapshot.vault.attachments
            why = "Obsidian reads only .md files" if is_attachment else "its folder is no part of the vault"
            found.append(diagnostics.remark(f"Not checked: {why}."))
        elif is_note(document.path) and not found:
            found.append(diagnostics.remark(f"Not checked. {session.problem}", types.DiagnosticSeverity.Error))
        self.send(document, found)

    def send(self, document: Document, found: list[types.Diagnostic]) -> None:
        if document.told != (document.version, found):
            document.told = (document.version, found)
            self._publish(document.uri, found, document.version)

    def withdraw(self, document: Document, session: Session | None) -> None:
        self._due.pop(document.uri, None)
        self._publish(document.uri, [])
        if session and session.problem:
            self._blame(session)

    def forget(self, session: Session) -> None:
        self._problems.pop(session, None)
        for uri in self._blamed.pop(session, ()):
            self._publish(uri, [])

    def _tell_of(self, session: Session) -> None:
        for notice in session.notices:
            if notice not in self._logged:
                self._logged.add(notice)
                self._server.window_log_message(types.LogMessageParams(types.MessageType.Warning, visible(notice)))
        problem = str(session.problem or "")
        if problem == self._problems.get(session, ""):
            return
        self._problems[session] = problem
        self._blame(session)
        # Whoever is typing in the file sees the diagnostic, and wants no message at every key.
        if problem and not any(path in session.documents for path, _ in diagnostics.of_problem(session)):
            first = visible(problem.partition("\n")[0])
            self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"mindnet: {first}"))

    def _blame(self, session: Session) -> None:
        blamed: dict[str, list[types.Diagnostic]] = {}
        for path, diagnostic in diagnostics.of_problem(session):
            if path not in session.documents:
                blamed.setdefault((session.shown_root / path).as_uri(), []).append(diagnostic)
        still_open = {document.uri for document in session.documents.values()}
        for uri in sorted(blamed.keys() | (self._blamed.get(session, set()) - still_open)):
            self._publish(uri, blamed.get(uri, []))
        self._blamed[session] = set(blamed)

    def _publish(self, uri: str, found: list[types.Diagnostic], version: int | None = None) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))
