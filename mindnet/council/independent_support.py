"""Whether agreement on a claim comes from more than one case, as a principle needs."""

from mindnet.council.follow_ups import CitedRelation, FollowUpGroup, cited, evidence_of
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node


def backing_of_several_cases(
    graph: Graph, group: FollowUpGroup, groups: dict[str, FollowUpGroup], claim: Node, support: list[CitedRelation]
) -> list[CitedRelation] | None:
    """The support, with that from other questions where it is needed. None if all of it is one case."""
    if not _are_independent(graph, [citation.subject for citation in support]):
        return None
    if not any(found.object == claim for found in cited(graph, [group.question], "solved_by")):
        return support
    # The answer to one question is true of that case. It takes another to make it general.
    own = {group.question, *(member.node for member in group.follow_ups)}
    others = {member.node for other in groups.values() for member in other.follow_ups if member.is_finished} - own
    elsewhere = [found for found in cited(graph, sorted(others), "supports") if found.object == claim]
    return [*support, *elsewhere] if elsewhere else None


def _are_independent(graph: Graph, follow_ups: list[Node]) -> bool:
    """They are not if they all come down to one piece of evidence, or to one of themselves."""
    origins = ({found.object.file for found in evidence_of(graph, node)} or {node.file} for node in follow_ups)
    return len(set[str]().union(*origins)) > 1
