"""Shows dependencies as a call hierarchy: outgoing calls are a node's premises, incoming calls its dependants."""

from collections.abc import Callable, Collection, Iterator
from itertools import takewhile
from pathlib import Path

from lsprotocol import types

from mindnet.analysis.dependencies import Support
from mindnet.analysis.traversal import Traversal, TreeNode
from mindnet.graph.select_nodes import select
from mindnet.lsp.positions import NoteView
from mindnet.lsp.server import Server
from mindnet.model.graph import Node
from mindnet.queries.editing.node_summary import facts_about
from mindnet.queries.editing.references import ReferenceAt, node_at, node_of, pointed_at
from mindnet.reports.control_characters import visible


def prepare(view: NoteView, params: types.CallHierarchyPrepareParams) -> list[types.CallHierarchyItem] | None:
    place = view.place(params.position)
    pointed = pointed_at(view.spans, place)
    node = node_of(view.spans, pointed) if isinstance(pointed, ReferenceAt) else node_at(view.graph, place)
    return [_item(view, Traversal(view.graph), node, is_root=True)] if node else None


def dependants(server: Server, params: types.CallHierarchyIncomingCallsParams) -> list[types.CallHierarchyIncomingCall]:
    return [types.CallHierarchyIncomingCall(*call) for call in _calls(server, params.item, Traversal.impact)]


def premises(server: Server, params: types.CallHierarchyOutgoingCallsParams) -> list[types.CallHierarchyOutgoingCall]:
    return [types.CallHierarchyOutgoingCall(*call) for call in _calls(server, params.item, Traversal.premise_tree)]


def _calls(
    server: Server, item: types.CallHierarchyItem, tree: Callable[[Traversal, Collection[Node]], Iterator[TreeNode]]
) -> Iterator[tuple[types.CallHierarchyItem, list[types.Range]]]:
    """Yields each direct dependant or premise of an item, with the range of the edge. `tree` decides which of the two.

    The item at the root of the hierarchy also stands for the sections inside it. A deleted node yields nothing.
    """
    match item.data:
        case [str(root), str(path), str(node_id), bool(is_root)] if view := server.view_of(Path(root), path):
            traversal = Traversal(view.graph)
            start = [node for node in view.graph.outline(path).nodes if node.id == node_id]
            if start and is_root:
                start = list(select(view.graph, path, start[0].section).nodes)
            for branch in takewhile(lambda branch: branch.depth == 1, tree(traversal, start)):
                yield _item(view, traversal, branch.node), [_range(view, branch.support)]


def _item(view: NoteView, traversal: Traversal, node: Node, *, is_root: bool = False) -> types.CallHierarchyItem:
    place = view.range(view.spans.of_node(node))
    return types.CallHierarchyItem(
        name=visible(node.label).strip() or visible(node.id),
        kind=types.SymbolKind.String if node.section else types.SymbolKind.File,
        uri=view.uri(node.file),
        range=place,
        selection_range=place,
        tags=[types.SymbolTag.Deprecated] if traversal.has_fallen(node) else None,
        detail=visible(" · ".join(facts_about(traversal, node))) or None,
        data=[str(view.vault.root), node.file, node.id, is_root],
    )


def _range(view: NoteView, support: Support) -> types.Range:
    """Returns the edge's range if it is in the dependant's file, as the protocol requires, else the dependant's own."""
    is_there = support.place.file == support.dependant.file
    return view.range(view.spans.of_place(support.place) if is_there else view.spans.of_node(support.dependant))
