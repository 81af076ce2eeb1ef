"""`mindnet lsp`, the language server: its entry point, and the list of requests that it handles."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lsprotocol import types

from mindnet.engine.snapshot import RunOptions
from mindnet.lsp import call_hierarchy, code_actions, code_lenses, completion, hover, navigation, rename
from mindnet.lsp.positions import NoteView
from mindnet.lsp.server import Server
from mindnet.lsp.session import SessionOptions
from mindnet.sources.vault_root import named_root


def _in_note(handler: Callable[[NoteView, Any], object]) -> Callable[[Server, Any], object]:
    """Wraps a handler to pass it the `NoteView` of the request's document, or to answer null if that is no note."""
    return lambda ls, params: (view := ls.view(params.text_document.uri)) and handler(view, params)


def _register(server: Server) -> None:
    """Registers a handler for each LSP method that the server supports.

    pygls passes the server to a handler whose first parameter is named `ls` or is annotated as a server.
    """
    for method, handler, options in (
        (types.TEXT_DOCUMENT_DID_OPEN, lambda ls, params: ls.open_document(params.text_document), None),
        (types.TEXT_DOCUMENT_DID_CHANGE, lambda ls, params: ls.change_document(params), None),
        (types.TEXT_DOCUMENT_DID_CLOSE, lambda ls, params: ls.close_document(params.text_document.uri), None),
        (types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, lambda ls, _: ls.relocate_documents(), None),
        (types.SHUTDOWN, lambda ls, _: ls.shut_down(), None),
        (types.TEXT_DOCUMENT_CODE_ACTION, _in_note(code_actions.code_actions), code_actions.OPTIONS),
        (types.CODE_ACTION_RESOLVE, code_actions.resolve_action, None),
        (types.TEXT_DOCUMENT_COMPLETION, completion.complete, completion.OPTIONS),
        (types.TEXT_DOCUMENT_HOVER, _in_note(hover.hover), None),
        (types.TEXT_DOCUMENT_CODE_LENS, _in_note(code_lenses.code_lenses), None),
        (types.TEXT_DOCUMENT_DEFINITION, _in_note(navigation.definition), None),
        (types.TEXT_DOCUMENT_REFERENCES, _in_note(navigation.references), None),
        (types.TEXT_DOCUMENT_PREPARE_RENAME, _in_note(rename.prepare), None),
        (types.TEXT_DOCUMENT_RENAME, _in_note(rename.rename), None),
        (types.WORKSPACE_WILL_RENAME_FILES, rename.before_files_are_renamed, rename.FILE_OPTIONS),
        (types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, _in_note(call_hierarchy.prepare), None),
        (types.CALL_HIERARCHY_INCOMING_CALLS, call_hierarchy.dependants, None),
        (types.CALL_HIERARCHY_OUTGOING_CALLS, call_hierarchy.premises, None),
    ):
        server.feature(method, options)(handler)


def serve(vault: Path | None, dictionary: Path | None, run: RunOptions, *, cache: bool) -> None:
    """Runs the server on standard input and output, and ends the process when the editor disconnects."""
    server = Server(SessionOptions(named_root(vault), run, dictionary, cache))
    _register(server)
    # lsprotocol creates many long-lived objects, which the garbage collector need not scan again.
    gc.freeze()
    server.serve()
