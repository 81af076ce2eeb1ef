"""Reports an index of decision records that leaves some out, or gives them the wrong status."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.model.wording import counted, quoted, some
from mindnet.records.model import FEWEST_INDEX_ROWS
from mindnet.rules.rule import ChangeContext, Related, Rule, changes_from
from mindnet.rules.rule_input import Subject
from mindnet.rules.spans import Spans

if TYPE_CHECKING:
    from mindnet.analysis.record_index import IndexEntry, RecordIndex


def _read(graph: Graph, path: str) -> "RecordIndex":
    from mindnet.analysis.record_index import RecordIndex

    return RecordIndex.read(graph, path)


def _find(subject: Subject) -> Iterator[Finding]:
    graph, path = subject.graph, subject.path
    if len(subject.note.links) < FEWEST_INDEX_ROWS or not subject.vault.records.by_path:
        return
    from mindnet.vault.records.index_candidates import may_be_index

    if not may_be_index(subject.vault, path):
        return
    index = _read(graph, path)
    if index.is_index(FEWEST_INDEX_ROWS) and (index.missing or index.wrong):
        stale = {record.path for record in (*index.missing, *(entry.record for entry in index.wrong))}
        first = index.entries[0].link
        yield Finding("stale_index", path, first.line, first.column, _message(index), (path, *sorted(stale)))


def _message(index: "RecordIndex") -> str:
    folder, sentences = index.path.removesuffix(index.path.rpartition("/")[2]), []
    if index.missing:
        # The latest come first, since one of them is what a change has just added.
        names = [record.path.removeprefix(folder) for record in reversed(index.missing)]
        sentences.append(f"This index leaves out {counted(len(names), 'record')}: {some(names)}.")
    for entry in index.wrong[:3]:
        name = entry.record.path.removeprefix(folder)
        sentences.append(f"Line {entry.row.line} lists {name} as {_difference(index, entry)}.")
    if more := index.wrong[3:]:
        lines = some([str(entry.row.line) for entry in more], 10)
        sentences.append(f"The status also differs on {'lines' if len(more) > 1 else 'line'} {lines}.")
    if index.layout.is_generated:
        sentences.append("It says that it is generated, so generate it again.")
    return " ".join(sentences)


def _difference(index: "RecordIndex", entry: "IndexEntry") -> str:
    row, status = entry.row, index.graph.outline(entry.record.path).status
    stated = row.status or index.layout.note.sections[index.layout.status_heading(row) or 0].heading
    return f"{quoted(stated)}, but the record says {quoted(status.text if status else '')}"


def _related(spans: Spans, finding: Finding) -> Related:
    index = _read(spans.graph, finding.file)
    for entry in index.wrong:
        yield spans.of_link(index.path, entry.link), f"Listed as {_difference(index, entry)}"
    for record in index.missing:
        yield spans.of_section(record.path, 0), "Not in the index"


def _indexes(context: ChangeContext) -> Iterator[str]:
    """Yields the notes to check again: every possible index, if any node or supersession has changed.

    Any note may supersede a record, so the change need not be near the index.
    """
    graph, change = context.graph, context.change
    if (change.nodes or change.supersessions) and graph.vault.records.by_path:
        from mindnet.vault.records.index_candidates import notes_beside_records

        yield from notes_beside_records(graph.vault, graph.vault.records.by_path, FEWEST_INDEX_ROWS)


_RECORDS = {
    f"adr/ADR-{number}.md": f"# {title}\nStatus: Accepted"
    for number, title in enumerate(("Air it", "Seal it", "Drain it", "Heat it", "Paint it", "Light it"), 1)
}
_ROWS = [f"- [ADR-{number}](ADR-{number}.md)" for number in range(1, 7)]

RULES = (
    Rule(
        code="stale_index",
        scope=_indexes,
        find=_find,
        only_in="check",
        changes=changes_from("indexes"),
        related=_related,
        subgroup_known_to=("since", "baseline"),
        summary="An index of decision records leaves some out, or gives one the wrong status.",
        details=(
            "An index is a note whose table rows or list items link to five or more records of its folder. A row's "
            "status is wrong if it is of another stage than the record's: proposed, in force or fallen. `mindnet fix` "
            "adds the rows and updates the statuses, unless the index says that it is generated."
        ),
        failing={"adr/README.md": "\n".join(_ROWS[:5]), **_RECORDS},
        passing={"adr/README.md": "\n".join(_ROWS)},
    ),
)
