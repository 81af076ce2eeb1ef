"""Brings an index of decision records up to date with the records."""

from collections.abc import Iterator

from mindnet.edits.change import Change
from mindnet.edits.index_rows import IndexEditor
from mindnet.model.finding import Finding
from mindnet.model.note import note_name
from mindnet.records.model import FEWEST_INDEX_ROWS
from mindnet.rules.fixes.context import FixContext


def changes(finding: Finding, context: FixContext) -> Iterator[Change | None]:
    safe, full = (update_index(context, finding.file, unsafe=unsafe) for unsafe in (False, True))
    yield safe if safe.edits else None
    yield full._replace(title="update the index, also where it is ahead") if full.edits != safe.edits else None


def update_index(context: FixContext, path: str, *, unsafe: bool) -> Change:
    """Returns the change that adds an index's missing rows and corrects its statuses. It may have no edits.

    If a row is at a later stage than its record, the record may be the stale one. Only `unsafe` sets that row back.
    """
    editor = IndexEditor(context.graph, context.verifier, path)
    index, statuses, notices = editor.index, {}, []
    if not index.is_index(FEWEST_INDEX_ROWS) or not context.suppressor.allows(
        "stale_index", path, index.entries[0].row.line
    ):
        return Change("update the index")
    for row, record, _ in index.wrong:
        is_behind = min(index.stated_stages(row)) < (index.stage(record) or 0)
        if (status := editor.own_status(record)) and (is_behind or unsafe):
            statuses[record.path] = status
        elif status:
            notices.append(
                f"{path}:{row.line}: this row is ahead of {note_name(record.path)}, which is still {status.status}. "
                "Update the record, or set the row back with --unsafe."
            )
    change = editor.update([record.path for record in index.missing], statuses)
    return change._replace(is_safe=not unsafe, notices=(*change.notices, *notices))
