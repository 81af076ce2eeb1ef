"""Fixes the syntax errors that the parser tolerates: unquoted links in properties, and malformed callouts."""

import re
from collections.abc import Iterator

from mindnet.edits.change import Change, edit_note
from mindnet.edits.note_in_memory import Draft
from mindnet.model.finding import Finding
from mindnet.model.note import Fault
from mindnet.rules.fixes.context import FixContext, Skipped
from mindnet.text.edits import Edit

_NESTED_LIST = re.compile(r"\[\[(-?[\d.]+|true|false|null|[^\[\]|#,]*+,[^\[\]|#]*+)\]\]")


def changes(finding: Finding, context: FixContext) -> Iterator[Change]:
    for fault in context.vault.note(finding.file).faults:
        if (fault.code, fault.line, fault.column) == (finding.code, finding.line, finding.column):
            yield from _remedy(context, finding.file, fault)


def mend_faults(context: FixContext, draft: Draft, code: str) -> Iterator[Change | Skipped]:
    """Yields the fix for each fault with this code that no ignore or setting silences."""
    for fault in draft.note.faults:
        if fault.code == code and context.suppressor.allows(code, draft.path, fault.line):
            for change in _remedy(context, draft.path, fault):
                yield change if change.is_safe else Skipped(fault.line, change.title, "it may be a list of values")


def _remedy(context: FixContext, path: str, fault: Fault) -> Iterator[Change]:
    if fault.remedy:
        column, old, new = fault.remedy
        title = "quote a link in a property" if fault.code == "unquoted_link" else "mend a callout's head"
        # `[[3]]` and `[[a, b]]` are good nested lists in YAML, and may be meant so unless a note has that name.
        nested = _NESTED_LIST.fullmatch(old)
        is_safe = not nested or context.vault.resolver.resolve(nested[1], path).path is not None
        yield edit_note(title, path, Edit.replace(old, new, at=(fault.line, column)), is_safe=is_safe)
