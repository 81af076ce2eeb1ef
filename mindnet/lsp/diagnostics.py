"""Converts findings, and errors in the vault's settings, to LSP diagnostics."""

import re
from collections.abc import Iterator
from itertools import islice

from lsprotocol import types

from mindnet.lsp.positions import NoteView
from mindnet.lsp.session import Session
from mindnet.model.finding import Finding
from mindnet.reports.wording.finding_groups import by_severity
from mindnet.rules.registry import RULES

SOURCE = "mindnet"
MOST_DIAGNOSTICS = 1000
_MOST_RELATED = 10
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}
_NAMES_A_FILE = re.compile(r"(?P<file>[^:]+?\.(?:ya?ml|json|md))(?::(?P<line>\d{1,9}))?[: ]")


def note_diagnostics(view: NoteView) -> list[types.Diagnostic]:
    findings = view.session.findings(view.path)
    if len(findings) <= MOST_DIAGNOSTICS:
        return [as_diagnostic(view, finding) for finding in findings]
    shown = by_severity(findings)[:MOST_DIAGNOSTICS]
    rest = file_diagnostic(f"{len(findings) - len(shown):,} more findings are not shown. mindnet check lists all.")
    return [rest, *(as_diagnostic(view, finding) for finding in shown)]


def as_diagnostic(view: NoteView, finding: Finding) -> types.Diagnostic:
    rule = RULES[finding.code]
    related = [
        types.DiagnosticRelatedInformation(view.location(span), what)
        for span, what in islice(rule.related(view.spans, finding), _MOST_RELATED)
    ]
    return types.Diagnostic(
        range=view.range(rule.span(view.spans, finding)),
        message=finding.message,
        severity=_SEVERITIES[finding.severity],
        code=finding.code,
        source=SOURCE,
        tags=None if finding.ignored_code is None else [types.DiagnosticTag.Unnecessary],
        related_information=related or None,
    )


def file_diagnostic(
    message: str, severity: types.DiagnosticSeverity = types.DiagnosticSeverity.Hint
) -> types.Diagnostic:
    """Returns a diagnostic about a whole file, placed at its start."""
    start = types.Position(0, 0)
    return types.Diagnostic(types.Range(start, start), message, severity, source=SOURCE)


def problem_diagnostics(session: Session) -> Iterator[tuple[str, types.Diagnostic]]:
    """Yields a path and a diagnostic for each line of the session's error that names a file of the vault."""
    for error_line in islice(str(session.problem or "").split("\n"), MOST_DIAGNOSTICS):
        named = _NAMES_A_FILE.match(error_line)
        if named and (named["file"] in session.documents or (session.root.path / named["file"]).is_file()):
            line = max(int(named["line"] or 1) - 1, 0)
            whole_line = types.Range(types.Position(line, 0), types.Position(line + 1, 0))
            yield named["file"], types.Diagnostic(whole_line, error_line, _SEVERITIES["error"], source=SOURCE)
