"""The graph that `export` writes, as JSON."""

from mindnet.queries.export import Subgraph
from mindnet.reports.json.serializers import Json, edge_json, filter_json, node_json, versioned
from mindnet.reports.render_options import RenderOptions


def graph_json(part: Subgraph, _: RenderOptions) -> Json:
    nodes = [node_json(node) | {"label": node.label, "types": list(node.types)} for node in part.nodes]
    return versioned(nodes=nodes, edges=list(map(edge_json, part.edges)), **filter_json(part.where))
