"""Code actions. Each is an edit for the editor to apply."""

import os
from datetime import date

from lsprotocol import types

from mindnet.lsp.diagnostics import as_diagnostic
from mindnet.lsp.find_vault import file_at
from mindnet.lsp.positions import Positions
from mindnet.lsp.server import Server
from mindnet.model.finding import Finding
from mindnet.reports.control_characters import visible
from mindnet.rules.registry import RULES
from mindnet.rules.spans import Span
from mindnet.text.edits import Edit
from mindnet.writers.code_actions.choosing import Offers
from mindnet.writers.code_actions.fixes import all_safe_fixes
from mindnet.writers.code_actions.offer import Offer

_QUICK_FIX, _REWRITE, _FIX_ALL = "quickfix", "refactor.rewrite", "source.fixAll.mindnet"
OPTIONS = types.CodeActionOptions(code_action_kinds=[_QUICK_FIX, _REWRITE, _FIX_ALL], resolve_provider=True)
# Each offer is proved by reading its note again, and a menu of hundreds helps nobody.
_MOST_FINDINGS = 10


def code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction] | None:
    if not (view := server.view(params.text_document.uri)) or view.vault.is_excluded(view.path):
        return None
    only, offers = params.context.only, Offers(view.spans, view.path, date.today())

    def is_asked(kind: str) -> bool:
        return any(f"{kind}.".startswith(f"{getattr(asked, 'value', asked)}.") for asked in only or ())

    found: list[tuple[Offer | None, str, Finding | None]] = []
    if not only or is_asked(_QUICK_FIX):
        findings = _findings_in(view, params.range)
        found += [(offer, _QUICK_FIX, finding) for finding in findings for offer in offers.remedies(finding)]
        found += [(offers.ignore(finding), _QUICK_FIX, finding) for finding in findings]
    if not only or is_asked(_REWRITE):
        found += [(offer, _REWRITE, None) for offer in offers.fixes.promotions(params.range.start.line + 1)]
    if is_asked(_FIX_ALL):
        found.append((all_safe_fixes(view.snapshot, view.path, date.today()), _FIX_ALL, None))
    actions: dict[Offer, types.CodeAction] = {}
    for offer, kind, finding in found:
        if offer and offer not in actions and (edit := _workspace_edit(server, view, offer)):
            diagnostics = [as_diagnostic(view, finding)] if finding else None
            actions[offer] = types.CodeAction(visible(offer.title), kind, diagnostics, offer.is_safe or None, edit=edit)
    can_wait = server.can("text_document.code_action.data_support") and "edit" in (
        server.can("text_document.code_action.resolve_support.properties") or ()
    )
    for offer, action in actions.items():
        if offer.creates and can_wait:
            action.edit, action.data = None, {"uri": view.uri(offer.path), "text": offer.edits[0].new}
    return list(actions.values())


def resolve_action(server: Server, action: types.CodeAction) -> types.CodeAction:
    """Gives a chosen "Create" its edit, unless the file has come while the menu was open."""
    if action.data:
        uri, start = action.data["uri"], types.Position(0, 0)
        if (file := file_at(uri)) and os.path.lexists(file):
            message = f"mindnet: {visible(file.name)} exists by now, and is left as it is."
            server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))
            return action
        edit = types.TextEdit(types.Range(start, start), action.data["text"])
        action.edit = _creation(types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), [edit]))
    return action


def _creation(change: types.TextDocumentEdit) -> types.WorkspaceEdit:
    """Without `ignore_if_exists`, Neovim empties a file that is there."""
    create = types.CreateFile(change.text_document.uri, options=types.CreateFileOptions(ignore_if_exists=True))
    return types.WorkspaceEdit(document_changes=[create, change])


def _findings_in(view: Positions, asked: types.Range) -> list[Finding]:
    """Those under the cursor or the selection, or else those on its lines."""
    start, end = view.place(asked.start)[1:], view.place(asked.end)[1:]
    findings = view.session.findings(view.snapshot, view.path)
    spans = [(found, RULES[found.code].span(view.spans, found)) for found in findings]
    near = [(found, span) for found, span in spans if span.line <= end[0] and span.end_line >= start[0]]
    under = [(found, span) for found, span in near if span[1:3] <= end and span[3:] >= start]
    return [finding for finding, _ in (under or near)[:_MOST_FINDINGS]]


def _workspace_edit(server: Server, view: Positions, offer: Offer) -> types.WorkspaceEdit | None:
    uri, document = view.uri(offer.path), view.session.documents.get(offer.path)
    edits = [_text_edit(view, offer.path, edit) for edit in offer.edits]
    if offer.creates and "create" not in (server.can("workspace.workspace_edit.resource_operations") or ()):
        return None
    if not offer.creates and not server.can("workspace.workspace_edit.document_changes"):
        return types.WorkspaceEdit(changes={uri: edits})
    # With the version, an editor refuses an edit to a text that has moved on.
    name = types.OptionalVersionedTextDocumentIdentifier(uri, document.version if document else None)
    change = types.TextDocumentEdit(name, edits)
    return _creation(change) if offer.creates else types.WorkspaceEdit(document_changes=[change])


def _text_edit(view: Positions, path: str, edit: Edit) -> types.TextEdit:
    *ended, last = edit.old.split("\n")
    span = Span(path, edit.line, edit.column, edit.line + len(ended), len(last) + (0 if ended else edit.column))
    return types.TextEdit(view.range(span), edit.new.replace("\n", view.spans.line_end(path)))
