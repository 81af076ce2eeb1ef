"""Reports superseded decision records whose status does not say so, and citations of fallen notes and records."""

from collections.abc import Iterable, Iterator

from mindnet.analysis.traversal import Traversal
from mindnet.graph.statuses import Status
from mindnet.model.finding import Finding
from mindnet.model.graph import Node
from mindnet.model.wording import either, quoted
from mindnet.records.model import SUPERSEDED_BY, RecordRelation, RecordStatus
from mindnet.rules import doubt_wording
from mindnet.rules.rule import ChangeContext, Related, Rule, changes_from, is_record_or_log
from mindnet.rules.rule_input import SelectionSubject, Subject
from mindnet.rules.spans import Spans


def _find_stale(subject: Subject) -> Iterator[Finding]:
    for node, status in _expected_to_say_so(subject):
        causes = subject.context.shared(Traversal).superseded_by(node)
        if causes and not node.inactive and "superseded" not in node.statuses:
            by = either(f"{quoted(c.by.label)} {doubt_wording.location(c.place)}" for c in causes[:3] if c.by)
            said = f"its status is still {quoted(status.text)}" if status else "it has no status that says so"
            name, who = (quoted(node.label), "Readers") if node.is_entry else ("This record", "Whoever opens it")
            message = f"{name} is superseded by {by}, but {said}. {who} will take it to be in force."
            yield Finding("stale_status", node.file, status.line if status else node.line, 0, message, (node.id,))


def _expected_to_say_so(subject: Subject) -> Iterator[tuple[Node, Status | RecordStatus | None]]:
    """Yields the nodes that `stale_status` checks, each with its status: the record, or the log's entries.

    Where statuses are not kept, a node that names its successor is exempt.
    """
    if log := subject.vault.logs.get(subject.path):
        for node in (node for node in subject.joined_nodes if node.is_entry):
            entry = log.by_section[node.section]
            # Most logs only grow, and state no status. Elsewhere it is enough that the entry names its successor.
            if entry.status or (log.keeps_statuses and not _names_successor(entry.relations)):
                yield node, entry.status
    record = subject.vault.record(subject.path)
    # In a collection without statuses, it is enough that the record names its successor.
    if record and (record.collection.keeps_statuses or not _names_successor(record.parsed.relations)):
        yield subject.graph.node(subject.path), subject.graph.outline(subject.path).status


def _names_successor(relations: Iterable[RecordRelation]) -> bool:
    return any(relation.type == SUPERSEDED_BY for relation in relations)


def _find_citations(subject: Subject) -> Iterator[Finding]:
    lines = subject.selection.lines if isinstance(subject, SelectionSubject) else None
    # An inspection of an ordinary note stays quick by not loading the notes that it merely links to.
    if lines is None or any(node.is_record for node in subject.nodes):
        from mindnet.rules.stale_citations import StaleCitations

        found = subject.context.shared(StaleCitations).in_note(subject.path, subject.links, is_one_of_many=not lines)
        yield from (finding for finding in found if lines is None or finding.line in lines)


def _citing_notes(context: ChangeContext) -> Iterator[str]:
    """Yields the notes to check again: those whose validity or edges may have changed, and those that may cite them."""
    from mindnet.analysis.citations import Citations

    graph, change, traversal = context.graph, context.change, Traversal(context.graph)
    # Typing in a note moves the nodes below, which changes no citation.
    changed = {node for node, versions in change.nodes.items() if not _only_moved(versions)}
    affected = traversal.affected_by(changed.union(*change.edges) - change.gone) | change.gone
    nodes = [graph.node(node) for node in affected - change.gone]
    yield from {node.file for node in nodes}
    yield from (path for path, finding in context.earlier_findings("cites_fallen") if finding.about[-1] in affected)
    citations = Citations(graph)
    # An entry that comes or goes can make an id ambiguous or clear, in its own log or in another.
    if any(len(versions) == 1 and node.is_entry for versions in change.nodes.values() for node in versions):
        nodes += citations.records()
    yield from citations.notes_that_may_cite(list(filter(traversal.has_fallen, nodes)))


def _only_moved(versions: set[Node]) -> bool:
    return len(versions) == 2 and len({node._replace(line=0, section=0) for node in versions}) == 1


def _related(spans: Spans, finding: Finding) -> Related:
    doubt = Traversal(spans.graph).doubt(spans.graph.node(finding.about[-1]))
    return ((spans.of_place(place), label) for place, label in (doubt.pointers if doubt else ()))


RULES = (
    Rule(
        code="stale_status",
        scope="node",
        find=_find_stale,
        only_if=is_record_or_log,
        changes=changes_from("statuses"),
        role="Author",
        related=_related,
        summary="A decision record is superseded, but its status does not say so.",
        details=(
            "Readers who look at the status will think that the record still holds. Update it or, if only a part was "
            'replaced, write "supersedes in part" or "amends" in the newer record. Where no record has a status, '
            "naming the successor is enough."
        ),
        failing={
            "ADR-1.md": "# Air the cellar\nStatus: Accepted\n\nOpen the hatch daily.",
            "ADR-2.md": "# Seal the wall\nStatus: Accepted, supersedes ADR-1\n\nUse tar.",
        },
        passing={"ADR-1.md": "# Air the cellar\nStatus: Superseded by ADR-2\n\nOpen the hatch daily."},
    ),
    Rule(
        code="cites_fallen",
        severity="info",
        scope=_citing_notes,
        find=_find_citations,
        role="Reviewer",
        related=_related,
        summary="A note or a line of code cites a decision or a note that has fallen.",
        details=(
            "A link, number or path sends readers to something that no longer holds. Cite the successor, or say that "
            'it is history, with a word such as "formerly". Changelogs, dated notes, indexes and the like are not '
            "reported. If the note rests on what it cites, you get `fallen_premise` instead."
        ),
        failing={
            "ADR-1.md": "# Air the cellar\nStatus: Deprecated\n\nOpen the hatch daily.",
            "ADR-2.md": "# Store paper\nStatus: Accepted\n\nIt is dry, since we [air it](ADR-1.md).",
        },
        passing={"ADR-2.md": "# Store paper\nStatus: Accepted\n\nIt is dry."},
    ),
)
