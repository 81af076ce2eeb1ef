"""A node that rests on one that has fallen or is disputed."""

from collections.abc import Iterator
from itertools import islice

from mindnet.analysis.traversal import Traversal
from mindnet.analysis.validity import MOST_NAMED
from mindnet.chains.gap_wording import by_way_of
from mindnet.model.finding import Finding, Place, Reliance
from mindnet.model.graph import Node
from mindnet.model.wording import either, quoted
from mindnet.rules import doubt_wording
from mindnet.rules.rule import ChangeContext, Related, Rule
from mindnet.rules.spans import Spans
from mindnet.rules.subject import Subject

# To count all the dependants of every node of a long chain would take quadratic time.
MOST_COUNTED = 50


def _find(subject: Subject) -> Iterator[Finding]:
    reasons = subject.context.shared(Traversal)
    for node in subject.joined_nodes:
        for reliance in _reliances(reasons, node):
            premise, stated = reliance.premise, reliance.hops[-1]
            place = stated if _is_written_in(reasons, node, stated) else Place(node.file, node.line)
            message = " ".join([*_facts(reliance, place), _advice(reasons, reliance)])
            yield Finding(f"{premise.state}_premise", *place, message, (node.id, premise.node.id), reliance=reliance)


def _reliances(reasons: Traversal, node: Node) -> Iterator[Reliance]:
    if reasons.has_fallen(node) or _only_passes(reasons, node) or not (in_doubt := reasons.premises_in_doubt(node)):
        return
    # A meeting that handed on the fallen premise is no reason beside it.
    passed = {inside for support, _ in in_doubt for inside in support.via if _only_passes(reasons, inside)}
    standing = tuple(islice((other for other in reasons.valid_premises(node) if other not in passed), MOST_NAMED))
    count = reasons.count_dependants(node, MOST_COUNTED + 1)
    for support, doubt in in_doubt:
        yield Reliance(node, doubt, support.hops, support.via, standing, min(count, MOST_COUNTED), count > MOST_COUNTED)


def _only_passes(reasons: Traversal, node: Node) -> bool:
    """There is nothing to reconsider in the minutes of a meeting. What it passed the premise on to is told."""
    lists = reasons.lists
    return reasons.transit.is_transit(node) and (lists.chosen_types | lists.reasoned_types).isdisjoint(node.types)


def _is_written_in(reasons: Traversal, node: Node, place: Place) -> bool:
    section = reasons.graph.vault.note(node.file).sections[node.section]
    return place.file == node.file and section.line <= place.line <= section.last_line


def _facts(reliance: Reliance, place: Place) -> Iterator[str]:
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


def _advice(reasons: Traversal, reliance: Reliance) -> str:
    def give(status: str) -> str:
        inactive = reasons.graph.vault.settings.inactive_statuses
        return f"the status {status if status in inactive else inactive[0]}" if inactive else "an inactive status"

    node, premise = reliance.node, reliance.premise
    if not premise.has_fallen:
        return f"Settle the dispute: give the side that is wrong {give('refuted')}."
    in_force = [other for other in premise.successors if not other.inactive and other.file != node.file]
    if in_force:
        keep = f"move the edge to {either(quoted(other.label) for other in in_force)}"
    else:
        keep = "remove the edge" if reliance.valid_premises else "replace the edge with a reason that stands"
    drop = "rewrite it" if node.section else f"give it {give('obsolete')}"
    return f"If it still holds, {keep}; if not, {drop}."


def _reach(context: ChangeContext) -> Iterator[str]:
    """The nodes on a premise that is newly in doubt, and the findings that tell of something that has changed."""
    graph, change = context.graph, context.change
    reasons = Traversal(graph)
    raised = [(path, f.reliance) for rule in RULES for path, f in context.earlier_findings(rule.code) if f.reliance]
    told = {reliance.premise.node.id for _, reliance in raised}
    rerouted = set(reasons.transit.rerouted_nodes(change))
    yield from (graph.node(node).file for node in rerouted)
    changed = change.nodes.keys() | rerouted | {end for pair in change.edges for end in pair}
    swayed = reasons.affected_by(changed - change.gone)
    untold = filter(reasons.doubt, map(graph.node, swayed - told))
    yield from (offer.dependant.file for offer in reasons.all_reason_edges(untold, upward=False))
    if not raised:
        return
    # Past this, it is cheaper to ask about every finding again than to learn which of them count a changed node.
    budget = len(swayed) + 2 * MOST_COUNTED * len(raised)
    counting = set(islice(_counting(reasons, swayed), budget + 1))
    swayed_premises: dict[str, set[str]] = {}
    for offer in reasons.all_reason_edges(map(graph.node, swayed), upward=False):
        swayed_premises.setdefault(offer.dependant.id, set()).add(offer.premise.id)
    for path, reliance in raised:
        node_id, premise_id = reliance.node.id, reliance.premise.node.id
        is_cited = any(cause.place.file in change.edited for cause in reliance.premise.causes)
        if (
            len(counting) > budget
            or node_id in counting
            or premise_id in change.gone
            or any(hop.file in change.edited for hop in reliance.hops)
            or any(other != premise_id for other in swayed_premises.get(node_id, ()))
            or ((is_cited or premise_id in swayed) and reasons.doubt(graph.node(premise_id)) != reliance.premise)
        ):
            yield path


def _counting(reasons: Traversal, swayed: set[str]) -> Iterator[str]:
    """The nodes whose count of dependants may take in one of these. Further up, it has stopped before them."""
    seen, level = set(swayed), list(map(reasons.graph.node, swayed))
    yield from swayed
    for _ in range(MOST_COUNTED + 1):
        below, level = level, []
        for premise, *_ in reasons.all_reason_edges(below, upward=True):
            if premise.id not in seen:
                seen.add(premise.id)
                yield premise.id
                if not (reasons.is_fact(premise) or reasons.has_fallen(premise)):
                    level.append(premise)


def _related(spans: Spans, finding: Finding) -> Related:
    return ((spans.of_place(place), label) for place, label in finding.pointers)


_DECISION = "---\ntype: decision\n---\nbased on:: [[The wall leaks]]"
RULES: tuple[Rule, ...] = (
    Rule(
        code="fallen_premise",
        severity="warning",
        scope="vault",
        find=_find,
        reach=_reach,
        role="Reviewer",
        group="reason",
        related=_related,
        summary="A node rests on one that has fallen.",
        details=(
            "A note has fallen when its status is inactive, or when another supersedes it. The finding stands at each "
            "node that rests on it directly and has not fallen itself; `mindnet impact` shows those further on. Facts "
            "and finished work rest on nothing. Move the edge to the successor or to another reason, or give the node "
            "an inactive status too. No profile withholds it."
        ),
        failing={"Seal the wall.md": _DECISION, "The wall leaks.md": "---\ntype: insight\nstatus: rejected\n---"},
        passing={"Seal the wall.md": _DECISION.replace("decision", "decision\nstatus: deprecated")},
    ),
    Rule(
        code="disputed_premise",
        severity="warning",
        scope="vault",
        find=_find,
        reach=_reach,
        role="Reviewer",
        group="reason",
        related=_related,
        summary="A node rests on one that another contradicts.",
        details=(
            "A `contradicts` edge joins the premise to a node that has not fallen, and the premise is no fact. The "
            "dispute is settled once one side has an inactive status, or the edge is gone. No profile withholds it."
        ),
        failing={
            "Seal the wall.md": _DECISION,
            "The wall leaks.md": "---\ntype: insight\n---",
            "Dry in the rain.md": "---\ntype: observation\n---\ncontradicts:: [[The wall leaks]]",
        },
        passing={
            "Dry in the rain.md": "---\ntype: observation\nstatus: rejected\n---\ncontradicts:: [[The wall leaks]]"
        },
    ),
)
