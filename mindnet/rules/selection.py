"""Findings about what a selection is connected to."""

from collections.abc import Iterator

from mindnet.graph.graph import Graph
from mindnet.graph.selection import Selection
from mindnet.model.finding import Finding
from mindnet.model.graph import Edge
from mindnet.model.wording import counted, some


def selection_findings(graph: Graph, selection: Selection, own: list[Edge]) -> Iterator[Finding]:
    for code, message in _with_edges(graph, selection, own) if own else _without_edges(graph, selection):
        yield Finding(code, selection.file, selection.line, 0, message, (selection.nodes[0].id,))


def _without_edges(graph: Graph, selection: Selection) -> Iterator[tuple[str, str]]:
    sections = graph.vault.note(selection.file).sections
    if candidates := sum(statement.scope == "candidate" for statement in graph.written_in(selection.file)):
        waiting = counted(candidates, "candidate")
        yield "only_candidates", f"There is no edge here, but the note has {waiting}. Try --include-candidates."
    elif any(sections[number].has_own_text for number in selection.sections):
        yield "missing_edges", "There is text here, but no typed edge. Add one, such as: > [!edge] caused_by: [[Note]]"


def _with_edges(graph: Graph, selection: Selection, own: list[Edge]) -> Iterator[tuple[str, str]]:
    dictionary = graph.vault.dictionary
    causal = tuple(name for role in dictionary.roles.values() if role.causal for name in role.edge_types)
    types = sorted({edge.type for edge in own})
    if dictionary.vocabulary.with_inverses(causal).isdisjoint(types):
        yield "no_causal_roles", f"The edges here ({some(types)}) say nothing of cause and effect."
    inspected = {node.id for node in selection.nodes}
    directed = [edge for edge in own if not graph.is_symmetric(edge.type)]
    goes_out = any(edge.source in inspected for edge in directed)
    if goes_out != any(edge.target in inspected for edge in directed):
        sides = "goes out; nothing leads here" if goes_out else "comes in; nothing follows from here"
        yield "one_sided_connectivity", f"Every directed edge {sides}."
