"""Renders a graph as GraphML."""

import networkx

from mindnet.queries.export import Subgraph
from mindnet.reports.control_characters import visible
from mindnet.reports.render_options import RenderOptions


def graph_graphml(part: Subgraph, _: RenderOptions) -> str:
    """Returns the graph as GraphML.

    GraphML allows no space or slash in an id, so nodes are numbered, and the attribute `node` holds mindnet's id.
    """
    ids = {node.id: f"n{number}" for number, node in enumerate(part.nodes)}
    flat: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for node in part.nodes:
        flat.add_node(
            ids[node.id],
            label=visible(node.label),
            type=visible(node.type),
            file=visible(node.file),
            line=node.line,
            node=visible(node.id),
        )
    for number, edge in enumerate(part.edges):
        first = edge.statements[0]
        flat.add_edge(
            ids[edge.source],
            ids[edge.target],
            f"e{number}",
            type=visible(edge.type),
            file=visible(first.file),
            line=first.line,
        )
    head = ['<?xml version="1.0" encoding="UTF-8"?>', *(f"<!-- {comment} -->" for comment in part.notices)]
    return "\n".join([*head, *networkx.generate_graphml(flat)]).rstrip() + "\n"
