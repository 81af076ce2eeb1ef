"""Builds the change after which a node no longer rests on a premise."""

from mindnet.edits.change import Change
from mindnet.edits.change_builder import ChangeBuilder
from mindnet.edits.link import remove_edge, write_edge
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node
from mindnet.model.wording import quoted


def drop_premise_change(graph: Graph, node: Node, premise: Node, *, as_history: bool) -> Change:
    """Removes every edge by which the node rests on the premise. With `as_history`, `related_to` takes their place."""
    builder, lists = ChangeBuilder(graph), graph.vault.dictionary.reasons
    if as_history:
        # First, so that it is written in the dialect of the edges that go.
        write_edge(builder, node, "related_to", premise)
    for found in graph.statements_between(node.id, premise.id):
        reasons = (lists.premise_edges, lists.cause_edges)
        if any(found.type in (types.backward if found.source == node.id else types.forward) for types in reasons):
            remove_edge(builder, builder.graph.node(found.source), found.type, builder.graph.node(found.target))
    name = quoted(premise.label)
    return builder.change(f"keep {name} only as history" if as_history else f"remove the edge to {name}")
