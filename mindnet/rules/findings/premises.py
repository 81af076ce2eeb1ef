"""Reports nodes that rest on a premise which has fallen or is disputed."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from mindnet.analysis.traversal import Traversal
from mindnet.analysis.validity import MOST_NAMED
from mindnet.chains.gap_wording import by_way_of
from mindnet.model.finding import Finding, Place, Reliance
from mindnet.model.graph import Node
from mindnet.model.wording import either, quoted
from mindnet.rules import doubt_wording
from mindnet.rules.rule import ChangeContext, Related, Rule, changes_from, has_edges
from mindnet.rules.rule_input import Subject
from mindnet.rules.spans import Spans

# To count all the dependants of every node of a long chain would take quadratic time.
MOST_COUNTED = 50


def _find(subject: Subject) -> Iterator[Finding]:
    traversal = subject.context.shared(Traversal)
    for node in subject.joined_nodes:
        for reliance in _reliances(traversal, node):
            premise, stated = reliance.premise, reliance.hops[-1]
            place = stated if _is_written_in(traversal, node, stated) else Place(node.file, node.line)
            message = " ".join([*_fact_sentences(reliance, place), _advice(traversal, reliance)])
            yield Finding(f"{premise.state}_premise", *place, message, (node.id, premise.node.id), reliance=reliance)


def _reliances(traversal: Traversal, node: Node) -> Iterator[Reliance]:
    if (
        traversal.has_fallen(node)
        or _only_passes_on(traversal, node)
        or not (in_doubt := traversal.premises_in_doubt(node))
    ):
        return
    # A node that only passed the fallen premise on does not count as another reason.
    passed = {inside for support, _ in in_doubt for inside in support.via if _only_passes_on(traversal, inside)}
    valid = tuple(islice((other for other in traversal.valid_premises(node) if other not in passed), MOST_NAMED))
    count = traversal.count_dependants(node, MOST_COUNTED + 1)
    for support, doubt in in_doubt:
        yield Reliance(node, doubt, support.hops, support.via, valid, min(count, MOST_COUNTED), count > MOST_COUNTED)


def _only_passes_on(traversal: Traversal, node: Node) -> bool:
    """Whether the node is a transit node, such as meeting minutes, and not itself a decision or a claim."""
    lists = traversal.lists
    return traversal.transit.is_transit(node) and (lists.chosen_types | lists.reasoned_types).isdisjoint(node.types)


def _is_written_in(traversal: Traversal, node: Node, place: Place) -> bool:
    section = traversal.graph.vault.note(node.file).sections[node.section]
    return place.file == node.file and section.line <= place.line <= section.last_line


def _fact_sentences(reliance: Reliance, place: Place) -> Iterator[str]:
    premise, count = reliance.premise, reliance.dependants
    edge = "" if reliance.hops[-1] == place else f" {doubt_wording.location(reliance.hops[-1])}"
    rests = f"{quoted(reliance.node.label)} rests{by_way_of(reliance.via)} on {quoted(premise.node.label)}{edge}"
    yield f"{rests}, which {doubt_wording.state(premise)}: {doubt_wording.explanation(premise)}."
    yield from doubt_wording.line_of_successors(premise)
    if reliance.valid_premises:
        yield f"It still rests on {doubt_wording.list_labels(reliance.valid_premises, None)}."
    else:
        yield "No other reason stands."
    if reliance.has_more_dependants:
        yield f"Over {count} more nodes rest on it."
    elif count:
        yield "1 more node rests on it." if count == 1 else f"{count} more nodes rest on it."


def _advice(traversal: Traversal, reliance: Reliance) -> str:
    def status_words(preferred: str) -> str:
        status = traversal.graph.vault.settings.inactive_status(preferred)
        return f"the status {status}" if status else "an inactive status"

    node, premise = reliance.node, reliance.premise
    if not premise.has_fallen:
        return f"Settle the dispute: give the side that is wrong {status_words('refuted')}."
    in_force = [other for other in premise.successors if not other.inactive and _is_apart(other, node)]
    if in_force:
        keep = f"move the edge to {either(quoted(other.label) for other in in_force)}"
    else:
        keep = "remove the edge" if reliance.valid_premises else "replace the edge with a reason that stands"
    retired = status_words("deprecated" if node.is_record else "obsolete")
    drop = "rewrite it" if node.section and not node.is_entry else f"give it {retired}"
    return f"If it still holds, {keep}; if not, {drop}."


def _is_apart(successor: Node, node: Node) -> bool:
    """Whether the successor is separate from the node: in another note, or another entry of the same log."""
    return successor.file != node.file or (successor.is_entry and successor != node)


def _reach(context: ChangeContext) -> Iterator[str]:
    """Yields the notes to check again after a change.

    Those rest on a premise that is newly in doubt, or have a finding whose place or message may now differ.
    """
    graph, change = context.graph, context.change
    traversal = Traversal(graph)
    raised = [(path, f.reliance) for rule in RULES for path, f in context.earlier_findings(rule.code) if f.reliance]
    reported = {reliance.premise.node.id for _, reliance in raised}
    rerouted = set(traversal.transit.rerouted_nodes(change))
    yield from (graph.node(node).file for node in rerouted)
    changed = change.nodes.keys() | rerouted | {end for pair in change.edges for end in pair}
    affected = traversal.affected_by(changed - change.gone)
    unreported = filter(traversal.doubt, map(graph.node, affected - reported))
    yield from (edge.dependant.file for edge in traversal.all_reason_edges(unreported, upward=False))
    if not raised:
        return
    # Beyond this many nodes, it is cheaper to check every finding again.
    budget = len(affected) + 2 * MOST_COUNTED * len(raised)
    counting = set(islice(_nodes_counting(traversal, affected), budget + 1))
    affected_premises: dict[str, set[str]] = {}
    for edge in traversal.all_reason_edges(map(graph.node, affected), upward=False):
        affected_premises.setdefault(edge.dependant.id, set()).add(edge.premise.id)
    for path, reliance in raised:
        node_id, premise_id = reliance.node.id, reliance.premise.node.id
        is_cited = any(cause.place.file in change.edited for cause in reliance.premise.causes)
        if (
            len(counting) > budget
            or node_id in counting
            or premise_id in change.gone
            or any(hop.file in change.edited for hop in reliance.hops)
            or any(other != premise_id for other in affected_premises.get(node_id, ()))
            or ((is_cited or premise_id in affected) and traversal.doubt(graph.node(premise_id)) != reliance.premise)
        ):
            yield path


def _nodes_counting(traversal: Traversal, affected: set[str]) -> Iterator[str]:
    """Yields the affected nodes and their premises at any depth, whose count of dependants may have changed.

    It stops at the depth beyond which dependants are not counted.
    """
    seen, level = set(affected), list(map(traversal.graph.node, affected))
    yield from affected
    for _ in range(MOST_COUNTED + 1):
        below, level = level, []
        for premise, *_ in traversal.all_reason_edges(below, upward=True):
            if premise.id not in seen:
                seen.add(premise.id)
                yield premise.id
                if not (traversal.is_fact(premise) or traversal.has_fallen(premise)):
                    level.append(premise)


def _related(spans: Spans, finding: Finding) -> Related:
    return ((spans.of_place(place), label) for place, label in finding.pointers)


_DECISION = "---\ntype: decision\n---\nbased on:: [[The wall leaks]]"
_premise_rule = partial(
    Rule,
    scope=_reach,
    find=_find,
    role="Reviewer",
    group="reason",
    related=_related,
    only_if=has_edges,
)
RULES: tuple[Rule, ...] = (
    _premise_rule(
        code="fallen_premise",
        changes=changes_from("premises"),
        summary="A node rests on one that has fallen.",
        details=(
            "A note has fallen when it has an inactive status, or another note supersedes it. Move the edge to the "
            "successor or to another reason, or give this node an inactive status too; `mindnet review` does either. "
            "Only direct dependants are reported, and `mindnet impact` shows the rest. "
            "Facts and finished work rest on nothing."
        ),
        failing={"Seal the wall.md": _DECISION, "The wall leaks.md": "---\ntype: insight\nstatus: rejected\n---"},
        passing={"Seal the wall.md": _DECISION.replace("decision", "decision\nstatus: deprecated")},
    ),
    _premise_rule(
        code="disputed_premise",
        changes=changes_from("premises"),
        summary="A node rests on one that another contradicts.",
        details=(
            "A `contradicts` edge joins the premise to a node that has not fallen. Give one side an inactive status, "
            "or remove the edge. Facts cannot be disputed."
        ),
        failing={
            "Seal the wall.md": "type:: decision\nbased on:: [[The wall leaks]]",
            "The wall leaks.md": "type:: insight",
            "Dry in the rain.md": "contradicts:: [[The wall leaks]]",
        },
        passing={"Dry in the rain.md": "related to:: [[The wall leaks]]"},
    ),
)
