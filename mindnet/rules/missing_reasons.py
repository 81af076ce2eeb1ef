"""Which nodes need a reason, and have none."""

from mindnet.analysis.traversal import Traversal
from mindnet.model.graph import Node
from mindnet.rules.subject import Subject


def ungrounded_nodes(subject: Subject) -> list[Node]:
    reasons = subject.context.shared(Traversal)
    found = [node for node in subject.nodes if _lacks_reason(reasons, node)]
    excused = _excused(reasons, subject.path) if found else set()
    return [node for node in found if node.id not in excused]


def _lacks_reason(reasons: Traversal, node: Node) -> bool:
    lists = reasons.lists
    needs_one = not (node.is_record or lists.reasoned_types.isdisjoint(node.types) or reasons.is_fact(node))
    if not needs_one or reasons.has_fallen(node):
        return False
    is_chosen = not lists.chosen_types.isdisjoint(node.types)
    return not (
        reasons.has_premise(node)
        or (is_chosen and any(reasons.neighbours(node, lists.remedy_edges, outgoing=True)))
        or any(statement.type not in lists.understood_edges for statement in reasons.graph.statements_at(node.id))
    )


def with_outside_reasons(reasons: Traversal, path: str) -> set[str]:
    """The nodes that name a reason which is no note: a PDF, or one yet to write."""
    lists, outline = reasons.lists, reasons.graph.outline(path)
    giving = lists.premise_edges.backward | lists.cause_edges.backward | lists.remedy_edges.forward
    return {
        outline.owners[resolved.link.section].id
        for resolved in reasons.graph.vault.links(path)
        if resolved.type in giving and not reasons.graph.vault.has_note(resolved.target or "")
        if outline.scopes[resolved.link.section] != "candidate" or reasons.graph.include_candidates
    }


def _excused(reasons: Traversal, path: str) -> set[str]:
    """Also a note that a section speaks for."""
    excused, (whole, *sections) = with_outside_reasons(reasons, path), reasons.graph.outline(path).nodes
    return excused | {whole.id} if any(section.type == whole.type for section in sections) else excused
