"""Answers requests for code actions: quick fixes, promotion of candidates, a new status, and all safe fixes at once."""

import os
from contextlib import suppress
from datetime import date

from lsprotocol import types

from mindnet.edits.change import Change, ChangeRefused
from mindnet.graph.select_nodes import section_number
from mindnet.lsp.diagnostics import as_diagnostic
from mindnet.lsp.find_vault import file_at
from mindnet.lsp.positions import NoteView
from mindnet.lsp.server import Server
from mindnet.lsp.workspace_edit import creation_steps, workspace_edit
from mindnet.model.finding import Finding
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.wording import capitalised
from mindnet.queries.fix_plan import all_safe_fixes
from mindnet.reports.control_characters import visible
from mindnet.rules.fixes.candidate_edges import promote_candidates
from mindnet.rules.fixes.context import FixContext
from mindnet.rules.fixes.ignores import add_ignore
from mindnet.rules.fixes.statuses import status_changes
from mindnet.rules.registry import RULES

_QUICK_FIX, _REWRITE, _FIX_ALL = "quickfix", "refactor.rewrite", "source.fixAll.mindnet"
OPTIONS = types.CodeActionOptions(code_action_kinds=[_QUICK_FIX, _REWRITE, _FIX_ALL], resolve_provider=True)
# Each change is verified by parsing its note again, and a menu of hundreds helps nobody.
_MOST_FINDINGS = 10


def code_actions(view: NoteView, params: types.CodeActionParams) -> list[types.CodeAction] | None:
    if view.vault.is_excluded(view.path):
        return None
    only, context = params.context.only, FixContext(view.snapshot.graph, date.today())

    def is_asked(kind: str) -> bool:
        return any(f"{kind}.".startswith(f"{getattr(asked, 'value', asked)}.") for asked in only or ())

    found: list[tuple[Change | None, str, Finding | None]] = []
    # A note that has changed since it was read gets no actions until the next request.
    with suppress(ChangeRefused):
        if not only or is_asked(_QUICK_FIX):
            findings = _findings_in(view, params.range)
            found += [(change, _QUICK_FIX, finding) for finding in findings for change in context.changes_for(finding)]
            found += [(add_ignore(finding, context), _QUICK_FIX, finding) for finding in findings]
        if not only or is_asked(_REWRITE):
            promotions = promote_candidates(context.verifier.draft(view.path), params.range.start.line + 1)
            found += [(change, _REWRITE, None) for change in filter(context.verifier.accepts, promotions)]
            is_wanted = bool(only) or params.context.trigger_kind == types.CodeActionTriggerKind.Invoked
            if node := _node_to_mark(view, params.range.start.line + 1, anywhere=is_wanted):
                found += [(change, _REWRITE, None) for change in status_changes(context, node)]
        if is_asked(_FIX_ALL):
            found.append((all_safe_fixes(view.snapshot, view.path, context.today), _FIX_ALL, None))
    actions: dict[Change, types.CodeAction] = {}
    for change, kind, finding in found:
        if change and change not in actions and (edit := workspace_edit(view, change)):
            title = visible(capitalised(change.title))
            diagnostics = [as_diagnostic(view, finding)] if finding else None
            actions[change] = types.CodeAction(title, kind, diagnostics, change.is_safe or None, edit=edit)
    resolvable = view.server.can("text_document.code_action.resolve_support.properties") or ()
    can_wait = view.server.can("text_document.code_action.data_support") and "edit" in resolvable
    for change, action in actions.items():
        if can_wait and len(change.new_files) == 1 and not (change.edits or change.moves):
            (file,) = change.new_files
            action.edit, action.data = None, {"uri": view.uri(file.path), "text": file.text}
    return list(actions.values())


def resolve_action(server: Server, action: types.CodeAction) -> types.CodeAction:
    """Fills in the edit of a "Create" action once the user picks it, unless the file exists by then."""
    if action.data:
        uri = action.data["uri"]
        if (file := file_at(uri)) and os.path.lexists(file):
            server.tell(f"{visible(file.name)} exists by now, and is left as it is.", types.MessageType.Warning)
            return action
        action.edit = types.WorkspaceEdit(document_changes=creation_steps(uri, action.data["text"]))
    return action


def _node_to_mark(view: NoteView, line: int, *, anywhere: bool) -> Node | None:
    """Returns the node at this line for which to offer a new status, or None if it has neither a type nor a status.

    Unless `anywhere` is set, the line must be the node's heading or status line.
    """
    outline, note = view.snapshot.graph.outline(view.path), view.vault.note(view.path)
    node = outline.owners[section_number(view.vault, view.path, None, line)]
    status, heading = outline.own_statuses.get(node.id), node.section or note.title
    is_at_head = line in (status and status.line, heading and note.sections[heading].line)
    return node if (status or node.type != UNKNOWN_TYPE) and (anywhere or is_at_head) else None


def _findings_in(view: NoteView, asked: types.Range) -> list[Finding]:
    """Returns the findings under the cursor or selection, or else those on its lines."""
    start, end = view.place(asked.start)[1:], view.place(asked.end)[1:]
    findings = view.session.findings(view.path)
    spans = [(found, RULES[found.code].span(view.spans, found)) for found in findings]
    near = [(found, span) for found, span in spans if span.line <= end[0] and span.end_line >= start[0]]
    under = [(found, span) for found, span in near if span[1:3] <= end and span[3:] >= start]
    return [finding for finding, _ in (under or near)[:_MOST_FINDINGS]]
