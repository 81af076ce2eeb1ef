"""Registers a handler for each request and notification that the server supports."""

from lsprotocol import types

from mindnet.lsp import call_hierarchy, code_actions, code_lenses, completion, hover, navigation
from mindnet.lsp.server import Server


def register(server: Server) -> None:
    """Adds the handlers. pygls passes the server to each one whose first parameter is annotated as a server."""
    for method, handler, options in (
        (types.TEXT_DOCUMENT_DID_OPEN, _opened, None),
        (types.TEXT_DOCUMENT_DID_CHANGE, _changed, None),
        (types.TEXT_DOCUMENT_DID_CLOSE, _closed, None),
        (types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, _folders_changed, None),
        (types.SHUTDOWN, _shut_down, None),
        (types.TEXT_DOCUMENT_CODE_ACTION, code_actions.code_actions, code_actions.OPTIONS),
        (types.CODE_ACTION_RESOLVE, code_actions.resolve_action, None),
        (types.TEXT_DOCUMENT_COMPLETION, completion.complete, completion.OPTIONS),
        (types.TEXT_DOCUMENT_HOVER, hover.hover, None),
        (types.TEXT_DOCUMENT_CODE_LENS, code_lenses.code_lenses, None),
        (types.TEXT_DOCUMENT_DEFINITION, navigation.definition, None),
        (types.TEXT_DOCUMENT_REFERENCES, navigation.references, None),
        (types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, call_hierarchy.prepare, None),
        (types.CALL_HIERARCHY_INCOMING_CALLS, call_hierarchy.dependants, None),
        (types.CALL_HIERARCHY_OUTGOING_CALLS, call_hierarchy.premises, None),
    ):
        server.feature(method, options)(handler)


def _opened(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    server.open_document(params.text_document)


def _changed(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    for change in params.content_changes[-1:]:
        server.change_document(params.text_document.uri, params.text_document.version, change.text)


def _closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.close_document(params.text_document.uri)


def _folders_changed(server: Server, _: types.DidChangeWorkspaceFoldersParams) -> None:
    server.relocate_documents()


def _shut_down(server: Server, _: None) -> None:
    server.shut_down()
