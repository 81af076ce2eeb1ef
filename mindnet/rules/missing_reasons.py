"""Finds the nodes that need a reason and have none, and the reasons that are attachments, unwritten or untyped."""

from mindnet.analysis.traversal import Traversal
from mindnet.chains.match import Match
from mindnet.model.graph import UNKNOWN_TYPE, Node, Statement
from mindnet.rules.rule_input import Subject


def ungrounded_nodes(subject: Subject) -> list[Node]:
    traversal = subject.context.shared(Traversal)
    found = [node for node in subject.nodes if _lacks_reason(traversal, node)]
    excused = _excused(traversal, subject.path) if found else set()
    return [node for node in found if node.id not in excused]


def _lacks_reason(traversal: Traversal, node: Node) -> bool:
    lists = traversal.lists
    needs_one = not (node.is_record or lists.reasoned_types.isdisjoint(node.types) or traversal.is_fact(node))
    if not needs_one or traversal.has_fallen(node):
        return False
    is_chosen = not lists.chosen_types.isdisjoint(node.types)
    return not (
        traversal.has_premise(node)
        or (is_chosen and any(traversal.neighbours(node, lists.remedy_edges, outgoing=True)))
        or any(statement.type not in lists.understood_edges for statement in traversal.graph.statements_at(node.id))
    )


def with_outside_reasons(traversal: Traversal, path: str) -> set[str]:
    """Returns the ids of the note's nodes whose reason is an attachment or an unwritten note."""
    return {node.id for node, _ in traversal.outside_reasons(path)}


def untyped_reason(traversal: Traversal, node: Node, matches: list[Match]) -> tuple[Node, list[str]] | None:
    """Returns the node's first premise that has no type, with the types that would put that premise into a chain."""
    for edge in traversal.dependencies(traversal.reason_edges(node, upward=True)):
        premise = edge.premise
        if premise.type == UNKNOWN_TYPE and not premise.inactive and isinstance(edge.stated, Statement):
            edge_type = traversal.graph.type_seen_from(edge.stated, premise.id)
            types = [
                name
                for match in matches
                for link in (match.template.links if match.template.about else ())
                if match.nodes[link.target] == node and edge_type in (link.edge_types or ())
                for name in match.template.slots[link.source].node_types
            ]
            if types:
                return premise, list(dict.fromkeys(types))
    return None


def _excused(traversal: Traversal, path: str) -> set[str]:
    """Returns the ids of the note's nodes that are not reported for lacking a reason.

    Those rest on an attachment or an unwritten note, or are the note itself if a section of it has the same type.
    """
    excused, (whole, *sections) = with_outside_reasons(traversal, path), traversal.graph.outline(path).nodes
    return excused | {whole.id} if any(section.type == whole.type for section in sections) else excused
