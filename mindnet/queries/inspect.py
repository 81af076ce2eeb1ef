"""`mindnet inspect-chains`: finds the chains through one note or section, and what they lack."""

from itertools import islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from mindnet.analysis.nearest_fallen_premise import DoubtedPremise, nearest_doubt
from mindnet.analysis.traversal import Traversal
from mindnet.chains.match_edge_locations import Chain, best_of, with_evidence
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import Selection, WalkStep, find_section, select, walk
from mindnet.model.finding import OFF, OPTIONAL_LINK, Doubt, Finding
from mindnet.model.graph import Edge, Node
from mindnet.queries.direct_reasons import WrittenReason, written_reasons
from mindnet.queries.why_no_match import NoMatchReason, why_no_match, why_not_filled
from mindnet.rules.registry import RuleSet
from mindnet.rules.rule_input import SelectionSubject
from mindnet.rules.suppression import Suppressor
from mindnet.vault.config.report_provenance import ReportBasis

if TYPE_CHECKING:
    from mindnet.rules.gap_repairs import Repairs


class InspectOptions(NamedTuple):
    section: str | None = None
    line: int | None = None
    profile: str | None = None
    template: str | None = None
    max_depth: int = 3
    direction: Literal["both", "forward", "backward"] = "both"
    include_candidates: bool = False
    note_links: bool = True
    why: bool = False
    # For reports that show only the first steps of each path.
    most_steps: int | None = None
    # How many premises to search for a fallen or disputed one. An editor limits this, as it asks on every keystroke.
    most_premises: int | None = None


class Inspection(NamedTuple):
    basis: ReportBasis
    selection: Selection
    incoming: list[Edge]
    outgoing: list[Edge]
    forward: list[WalkStep]
    backward: list[WalkStep]
    chains: list[Chain]
    why_no_match: str | None
    findings: list[Finding]
    withheld: list[Finding]
    silenced: int
    reasons: list[NoMatchReason] | None
    # Of the inspected node and the nodes of its chains, those that have fallen or are disputed.
    doubts: dict[Node, Doubt]
    # The nearest fallen or disputed premise of the inspected node, at any depth.
    weak_premise: DoubtedPremise | None
    # The direct reasons of the inspected nodes.
    written_reasons: list[WrittenReason]
    # Where another node of its chains gives an inspected node as its reason.
    given_as_reason: list[WrittenReason]
    # Whether it is a record with an empty Decision. The record itself fills that slot, so no chain shows this.
    is_undecided: bool

    @property
    def best(self) -> Chain | None:
        """The chain to show: the highest scoring one. If that is incomplete, one with a reported gap is preferred."""
        best = best_of(self.chains)
        if best is None or best.match.is_whole or not best.match.template.about:
            return best
        found = (each for finding in self.findings for each in (finding, *finding.parts))
        asked = {(gap.template, gap.nodes) for finding in found if (gap := finding.gap)}
        return best_of([c for c in self.chains if (c.match.template.name, c.match.nodes) in asked]) or best

    @property
    def others(self) -> list[Chain]:
        best = self.best
        return [chain for chain in self.chains if chain is not best]

    @property
    def is_whole(self) -> bool:
        return self.best is not None and self.best.match.is_whole and not self.is_undecided

    @property
    def is_sound(self) -> bool:
        return self.weak_premise is None and self.selection.nodes[0] not in self.doubts


def inspect_note(snapshot: Snapshot, given: str, options: InspectOptions) -> Inspection:
    snapshot = snapshot.with_options(RunOptions(options.profile, options.include_candidates, options.template))
    path, number = find_section(snapshot.vault, given, options.section, options.line)
    graph = snapshot.graph_for(path)
    return inspect_selection(snapshot, graph, select(graph, path, number), options)


def _repairs(graph: Graph) -> "Repairs":
    """Returns a `Repairs`, which suggests edges. It is imported here because only a note with a gap needs it."""
    from mindnet.rules.gap_repairs import Repairs

    return Repairs(graph)


def inspect_selection(snapshot: Snapshot, graph: Graph, selection: Selection, options: InspectOptions) -> Inspection:
    """Returns the edges, chains, findings and doubtful premises of the selected note or section.

    The profile and template come from the snapshot, not from `options`.
    """
    basis, context = snapshot.basis, snapshot.context(graph)
    context.wants_unasked = True
    is_named = snapshot.options.template is not None
    context.replaces_gaps = not is_named
    part = SelectionSubject(context, selection, note_links=options.note_links)
    own, reached = part.own, part.matches.reached()
    suppressor = Suppressor(graph)
    found_all = [
        suppressor.apply(finding._replace(line=max(finding.line, selection.line)) if finding.gap else finding)[0]
        for finding in RuleSet("inspect-chains").findings(part)
        if finding.withheld != OPTIONAL_LINK
    ]
    findings = sorted((finding for finding in found_all if finding.severity != OFF), key=lambda finding: finding.order)

    def steps(direction: str) -> list[WalkStep]:
        found = walk(graph, selection.nodes, own, options.max_depth, forward=direction == "forward")
        return list(islice(found, options.most_steps)) if options.direction in ("both", direction) else []

    def with_repairs(finding: Finding) -> Finding:
        return context.shared(_repairs).added_to(finding) if finding.gap or finding.parts else finding

    traversal = context.shared(Traversal)
    shown = (selection.nodes[0], *(node for match in reached for node in match.filled))
    inspected = {node.id for node in selection.nodes}
    valid = [node for node in selection.nodes if not traversal.has_fallen(node)]
    templates = [matcher.template for matcher in context.matching.matchers]
    explains = options.why and options.template
    record = graph.vault.record(selection.file)
    return Inspection(
        basis=basis,
        selection=selection,
        incoming=[edge for edge in own if edge.target in inspected],
        outgoing=[edge for edge in own if edge.source in inspected],
        forward=steps("forward"),
        backward=steps("backward"),
        chains=[with_evidence(context.matching.transit, match, basis.profile) for match in reached],
        why_no_match=None if reached else why_no_match(selection, templates),
        findings=[with_repairs(finding) for finding in findings if not finding.withheld],
        withheld=[finding for finding in findings if finding.withheld],
        silenced=len({finding.key for finding in found_all if finding.severity == OFF and not finding.withheld}),
        reasons=why_not_filled(part, context.shared(_repairs).hints, templates[0], reached) if explains else None,
        doubts={node: doubt for node in shown if (doubt := traversal.doubt(node))},
        weak_premise=nearest_doubt(traversal, valid, options.most_premises),
        written_reasons=written_reasons(traversal, selection.nodes),
        given_as_reason=[
            reason
            for node in dict.fromkeys(shown)
            if node.id not in inspected
            for reason in written_reasons(traversal, [node])
            if reason.premise in selection.nodes
        ],
        is_undecided=bool(record and record.empty_decision) and not selection.nodes[0].section,
    )
