"""Reports, for `inspect-chains`, a note or section with no edges, no causal edges, or edges in one direction only."""

from collections.abc import Iterator
from functools import partial

from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import Selection
from mindnet.model.finding import Finding
from mindnet.model.graph import Edge
from mindnet.model.wording import counted, some
from mindnet.rules.rule import Rule
from mindnet.rules.rule_input import SelectionSubject, Subject


def _find(subject: Subject) -> Iterator[Finding]:
    # A record's reasons stand in its sections, and nobody expects typed edges there.
    if isinstance(subject, SelectionSubject) and not subject.nodes[0].is_record:
        graph, selection, own = subject.graph, subject.selection, subject.own
        for code, message in _with_edges(graph, selection, own) if own else _without_edges(graph, selection):
            yield Finding(code, selection.file, selection.line, 0, message, (selection.nodes[0].id,))


def _without_edges(graph: Graph, selection: Selection) -> Iterator[tuple[str, str]]:
    sections = graph.vault.note(selection.file).sections
    if candidates := sum(statement.scope == "candidate" for statement in graph.written_in(selection.file)):
        waiting = counted(candidates, "candidate")
        yield "only_candidates", f"There is no edge here, but the note has {waiting}. Try --include-candidates."
    elif any(sections[number].has_own_text for number in selection.sections):
        is_node = graph.vault.is_discourse_node(selection.file)
        how = " in the Discourse Graphs plugin." if is_node else ", such as: > [!edge] caused_by: [[Note]]"
        yield "missing_edges", f"There is text here, but no typed edge. Add one{how}"


def _with_edges(graph: Graph, selection: Selection, own: list[Edge]) -> Iterator[tuple[str, str]]:
    dictionary = graph.vault.dictionary
    causal = tuple(name for role in dictionary.roles.values() if role.causal for name in role.edge_types)
    types = sorted({edge.type for edge in own})
    premises = dictionary.reasons.premise_edges
    if not (premises.forward | premises.backward).isdisjoint(types):
        # Giving a reason is what these edges are for, and needs neither a cause nor a consequence.
        return
    if dictionary.vocabulary.with_inverses(causal).isdisjoint(types):
        yield "no_causal_roles", f"The edges here ({some(types)}) say nothing of cause and effect."
    inspected = {node.id for node in selection.nodes}
    directed = [edge for edge in own if not graph.is_symmetric(edge.type)]
    goes_out = any(edge.source in inspected for edge in directed)
    if goes_out != any(edge.target in inspected for edge in directed):
        sides = "goes out; nothing leads here" if goes_out else "comes in; nothing follows from here"
        yield "one_sided_connectivity", f"Every directed edge {sides}."


_connectivity_rule = partial(
    Rule, severity="info", scope="node", find=_find, only_in="inspect-chains", command="inspect-chains Flood.md"
)
RULES = (
    _connectivity_rule(
        code="only_candidates",
        summary="The inspected note or section has no edges, but the note has candidates.",
        details=(
            "Edges under a Candidates heading are left out of the graph. `--include-candidates` shows what they would"
            " add, and `mindnet fix --promote` makes them edges."
        ),
        failing={"Flood.md": "## Candidates\ncaused by:: [[Storm]]", "Storm.md": "Three days of rain."},
        passing={"Flood.md": "## Relations\ncaused by:: [[Storm]]"},
    ),
    _connectivity_rule(
        code="missing_edges",
        group="remark",
        summary="The inspected note or section has text, but no typed edge.",
        details="Plain links do not say how two notes are related, so they are not in the graph.",
        failing={"Flood.md": "After the [[Storm]].", "Storm.md": "Three days of rain."},
        passing={"Flood.md": "After the [[rel:caused_by|Storm]]."},
    ),
    _connectivity_rule(
        code="no_causal_roles",
        group="remark",
        summary="No edge of the inspected note or section states cause and effect.",
        details="No edge has the role `causal` or one marked `causal: true`, and none gives a reason.",
        failing={"Flood.md": "related to:: [[Storm]]", "Storm.md": "Three days of rain."},
        passing={"Flood.md": "caused by:: [[Storm]]"},
    ),
    _connectivity_rule(
        code="one_sided_connectivity",
        group="remark",
        summary="The edges of the inspected note or section all come in, or all go out.",
        details=(
            "It has causes and no consequences, or the reverse. That is natural at either end of a chain. It is not"
            " raised beside an edge that gives a reason, such as `based_on`."
        ),
        failing={"Flood.md": "caused by:: [[Storm]]", "Storm.md": "Three days of rain."},
        passing={"Damp.md": "caused by:: [[Flood]]"},
    ),
)
