"""Answers completion requests: it finds the suggestions at the cursor and converts them to LSP completion items."""

from functools import partial

from lsprotocol import types

from mindnet.lsp.positions import column_at, units_in
from mindnet.lsp.server import Server
from mindnet.model.finding import Place
from mindnet.model.names import fold
from mindnet.queries.editing.completion import suggest
from mindnet.queries.editing.suggestion import Suggestion
from mindnet.reports.control_characters import visible
from mindnet.text.decoding import with_lf

OPTIONS = types.CompletionOptions(trigger_characters=["[", "(", "#", "^", "|", ":", " "])
_KINDS = {
    "edge_type": types.CompletionItemKind.Keyword,
    "value": types.CompletionItemKind.EnumMember,
    "note": types.CompletionItemKind.File,
    "file": types.CompletionItemKind.File,
    "heading": types.CompletionItemKind.Reference,
}


def complete(server: Server, params: types.CompletionParams) -> types.CompletionList | None:
    if not (found := server.document(params.text_document.uri)):
        return None
    (session, document), number, encoding = found, params.position.line, server.encoding
    lines = with_lf(document.text).split("\n")
    if number >= len(lines):
        return None
    line = lines[number]
    column = column_at(line, params.position.character, encoding)
    suggestions = suggest(
        lines, Place(document.path, number + 1, column), partial(session.snapshot_with, document.path)
    )

    def item(rank: int, suggestion: Suggestion) -> types.CompletionItem:
        ends = (types.Position(number, units_in(line[:end], encoding)) for end in (suggestion.start, suggestion.end))
        return types.CompletionItem(
            label=visible(suggestion.label),
            kind=_KINDS[suggestion.kind],
            detail=visible(suggestion.detail) or None,
            preselect=(suggestion.fills and not rank and can_preselect) or None,
            sort_text=f"{rank:03}",
            filter_text=_filter_text(line[suggestion.start : column], suggestion.label),
            text_edit=types.TextEdit(types.Range(*ends), suggestion.text),
        )

    can_preselect = bool(server.can("text_document.completion.completion_item.preselect_support"))
    return types.CompletionList(True, [item(*ranked) for ranked in enumerate(suggestions)]) if suggestions else None


def _filter_text(typed: str, label: str) -> str:
    """Returns a filter text that starts with what was typed, so that the editor keeps our items and order."""
    return typed + (label[len(typed) :] if fold(label).startswith(fold(typed)) else label)
