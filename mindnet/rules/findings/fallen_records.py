"""Reports superseded decision records whose status does not say so, and links to records that have fallen."""

from collections.abc import Iterator

from mindnet.analysis.traversal import Traversal
from mindnet.model.finding import Doubt, Finding
from mindnet.model.wording import either, quoted
from mindnet.records.model import SUPERSEDED_BY
from mindnet.rules import doubt_wording
from mindnet.rules.rule import ChangeContext, Related, Rule
from mindnet.rules.spans import Spans
from mindnet.rules.subject import Subject


def _find_stale(subject: Subject) -> Iterator[Finding]:
    record = subject.vault.record(subject.path)
    if record is None:
        return
    # In a collection without statuses, it is enough that the record names its successor.
    if not record.collection.keeps_statuses and any(said.type == SUPERSEDED_BY for said in record.parsed.relations):
        return
    node, status = subject.graph.node(subject.path), subject.graph.outline(subject.path).status
    causes = subject.context.shared(Traversal).superseded_by(node)
    if causes and not node.inactive and "superseded" not in node.statuses:
        by = either(
            f"{quoted(cause.by.label)} {doubt_wording.location(cause.place)}" for cause in causes[:3] if cause.by
        )
        said = f"its status is still {quoted(status.text)}" if status else "it has no status that says so"
        message = f"This record is superseded by {by}, but {said}. Whoever opens it will take it to be in force."
        yield Finding("stale_status", node.file, status.line if status else 1, 0, message, (node.id,))


def _find_citations(subject: Subject) -> Iterator[Finding]:
    vault, graph = subject.vault, subject.graph
    if vault.record(subject.path) is None:
        return
    traversal, node = subject.context.shared(Traversal), graph.node(subject.path)
    if traversal.has_fallen(node):
        return
    # Skip its premises, which `fallen_premise` reports, and the records that it supersedes or amends.
    seen = {node.file, *(support.premise.file for own in subject.nodes for support in traversal.premises(own))}
    for edge_types in (traversal.lists.superseding_edges, traversal.lists.amending_edges):
        seen.update(graph.node(other).file for other, _ in traversal.neighbours(node, edge_types, outgoing=True))
    for resolved in subject.links:
        if resolved.target and resolved.target not in seen and vault.record(resolved.target):
            seen.add(resolved.target)
            doubt = traversal.doubt(graph.node(resolved.target))
            if doubt and doubt.has_fallen and not traversal.is_last_successor(node, doubt.node):
                line, column, message = resolved.link.line, resolved.link.column, _citation_message(doubt)
                yield Finding("cites_fallen", node.file, line, column, message, (node.id, doubt.node.id))


def _citation_message(doubt: Doubt) -> str:
    cited = f"This links to {quoted(doubt.node.label)}, which is {doubt.node.inactive_as_written or 'superseded'}."
    successors = (quoted(node.label) for node in doubt.successors)
    return f"{cited} Its place was taken by {either(successors, 'and')}." if doubt.successors else cited


def _citing_notes(context: ChangeContext) -> Iterator[str]:
    graph, change = context.graph, context.change
    if graph.vault.records.by_path:
        changed = change.nodes.keys() | {end for pair in change.edges for end in pair}
        for file in {graph.node(node).file for node in Traversal(graph).affected_by(changed - change.gone)}:
            yield from graph.vault.notes.may_link_to(file) if graph.vault.record(file) else ()


def _related(spans: Spans, finding: Finding) -> Related:
    doubt = Traversal(spans.graph).doubt(spans.graph.node(finding.about[-1]))
    return ((spans.of_place(place), label) for place, label in (doubt.pointers if doubt else ()))


RULES = (
    Rule(
        code="stale_status",
        scope="node",
        find=_find_stale,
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
        summary="A decision record in force links to one that has fallen.",
        details=(
            "The link may send readers to a rule that no longer holds, or it may just be history. Links to a record "
            "that this one supersedes or amends are fine. If this record rests on it, you get `fallen_premise` "
            "instead."
        ),
        failing={
            "ADR-1.md": "# Air the cellar\nStatus: Deprecated\n\nOpen the hatch daily.",
            "ADR-2.md": "# Store paper\nStatus: Accepted\n\nIt is dry, since we [air it](ADR-1.md).",
        },
        passing={"ADR-2.md": "# Store paper\nStatus: Accepted\n\nIt is dry."},
    ),
)
