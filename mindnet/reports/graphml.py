"""A graph as GraphML."""

import networkx

from mindnet.queries.export import Subgraph
from mindnet.reports.control_characters import visible
from mindnet.reports.view import View


def graph_graphml(part: Subgraph, view: View) -> str:
    """GraphML holds only single values, XML no control characters, and edge ids must be unique in the file.

    The schema allows no space or slash in an id, but NetworkX users look nodes up by their path. So it is a choice.
    """
    ids = {node.id: f"n{number}" if view.numbered_ids else visible(node.id) for number, node in enumerate(part.nodes)}
    flat: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for node in part.nodes:
        flat.add_node(
            ids[node.id],
            label=visible(node.label),
            type=visible(node.type),
            file=visible(node.file),
            line=node.line,
            **({"node": visible(node.id)} if view.numbered_ids else {}),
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
