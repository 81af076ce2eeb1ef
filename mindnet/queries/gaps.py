"""`mindnet gaps`: lists what to write next. Problems with premises come first, then what completes most chains."""

from collections import Counter
from typing import NamedTuple, TypeAlias

from mindnet.chains.match_edge_locations import with_evidence
from mindnet.engine.merge_findings import chain_gaps
from mindnet.engine.run_rules import NoteResult, RuleRunner
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.graph.graph import Graph
from mindnet.model.dictionary import Dictionary, Template
from mindnet.model.finding import OFF, Finding, Gap, Repair
from mindnet.model.graph import Node
from mindnet.model.wording import either, quoted, with_article
from mindnet.queries.collapse_findings import has_only_records
from mindnet.queries.count_by import Totals, count_by
from mindnet.queries.untyped_vault_hints import NothingChecked, nothing_checked
from mindnet.queries.where_filter import Filter, notes_where
from mindnet.rules.check_proposed_edge import EdgeValidator
from mindnet.rules.gap_repairs import MOST_REPAIRS, Repairs
from mindnet.rules.registry import RULES, RuleSet, codes_in
from mindnet.rules.rule_input import Context
from mindnet.vault.config.report_provenance import ReportBasis
from mindnet.vault.find_note import places_under

# One thing that a user could write: a type of note or edge, and where. Gaps of several chains may share one.
Addition: TypeAlias = tuple[str, tuple[object, ...]]


class GapsOptions(NamedTuple):
    paths: list[str]
    profile: str | None = None
    template: str | None = None
    where: Filter | None = None
    count_by: str | None = None
    include_candidates: bool = False
    limit: int | None = None
    # Also list the gaps that a template's `about` or a better chain would hide.
    all: bool = False


class WorkItem(NamedTuple):
    """One item of the list that `gaps` prints: a note or edge to write, with the findings that call for it."""

    # The first is one that the profile reports, if it reports any.
    gaps: list[Finding]
    completes: int
    chains: int
    # These are worked out only for the items that are shown.
    todo: str = ""
    repairs: tuple[Repair, ...] = ()
    # The transit nodes that its first chain passes through.
    via: tuple[Node, ...] = ()
    # Set only for an item about a node's premises, which belongs to no chain.
    node: Node | None = None

    @property
    def is_reported(self) -> bool:
        return self.gaps[0].withheld is None

    @property
    def templates(self) -> list[str]:
        return list(dict.fromkeys(finding.template for finding in self.gaps if finding.template))


class Worklist(NamedTuple):
    basis: ReportBasis
    items: list[WorkItem]
    total: int
    reported: int
    silenced: int
    totals: Totals | None
    where: Filter | None
    # In place of "no gaps", where no template asks about any of the notes.
    unchecked: NothingChecked | None = None
    has_only_records: bool = False


def find_gaps(snapshot: Snapshot, options: GapsOptions) -> Worklist:
    # Leave all rules on, so that the findings that `check` cached can be reused.
    snapshot = snapshot.with_options(RunOptions(options.profile, options.include_candidates, options.template))
    vault, graph, basis = snapshot.vault, snapshot.graph, snapshot.basis
    if options.where:
        basis = basis._replace(notices=(*basis.notices, *options.where.notices))
    named = places_under(vault, options.paths)
    paths = notes_where(graph, named.paths, options.where)
    examined = _examined(snapshot, paths, with_unasked=options.all)
    if named.lines:
        examined = [note._replace(findings=tuple(filter(named.holds, note.findings))) for note in examined]
    found, of_reasons = chain_gaps(examined), _about_reasons(examined)
    off = (part for finding in found if finding.severity == OFF for part in finding.parts or (finding,))
    silenced = {finding.key for finding in off if not finding.withheld}
    silenced.update(finding.key for finding in of_reasons if finding.severity == OFF)
    items = _ranked(of_reasons, found, vault.dictionary)
    if options.all:
        items.sort(key=lambda item: not item.is_reported)
    firsts = (item.gaps[0] for item in items)
    totals = count_by(graph, firsts, options.count_by, options.where) if options.count_by else None
    repairs, context = Repairs(graph), snapshot.context()
    shown = [] if totals else [_with_details(item, repairs, context) for item in items[: options.limit]]
    reported = sum(item.is_reported for item in items)
    templates_in_use = [matcher.template for matcher in context.matching.matchers]
    by_path = dict(zip(paths, examined, strict=True))
    unchecked = None if items or silenced else nothing_checked(graph, by_path, templates_in_use)
    only_records = not items and has_only_records(examined)
    return Worklist(basis, shown, len(items), reported, len(silenced), totals, options.where, unchecked, only_records)


def ranked_work(examined: list[NoteResult], dictionary: Dictionary) -> list[WorkItem]:
    """Returns the items that `gaps` lists for these notes, in its order, without their `todo` and repairs."""
    return _ranked(_about_reasons(examined), chain_gaps(examined), dictionary)


def _about_reasons(examined: list[NoteResult]) -> list[Finding]:
    return [found for note in examined for found in note.findings if RULES[found.code].group == "reason"]


def _ranked(of_reasons: list[Finding], gaps: list[Finding], dictionary: Dictionary) -> list[WorkItem]:
    gaps = sorted((finding for finding in gaps if finding.severity != OFF), key=lambda finding: finding.order)
    templates = {template.name: template for template in dictionary.templates}
    items = _work_items([finding for finding in gaps if not finding.parts], templates)
    items += [_unconnected_item(finding) for finding in gaps if finding.parts]
    items.sort(key=lambda item: (-item.completes, -_progress(item), -item.chains, item.gaps[0].order))
    urgent = sorted((finding for finding in of_reasons if finding.severity != OFF), key=_urgency)
    return [*(WorkItem([finding], 0, 0) for finding in urgent), *items]


def _examined(snapshot: Snapshot, paths: list[str], *, with_unasked: bool) -> list[NoteResult]:
    """Returns each note's findings, from the cache if possible.

    With `--all` or `--template` the rules are run again, since the cache lacks the extra gaps that those options show.
    """
    is_named = snapshot.options.template is not None
    if not (with_unasked or is_named):
        return list(snapshot.examined(paths).values())
    context = snapshot.context()
    context.wants_unasked, context.replaces_gaps = with_unasked, not is_named
    codes = codes_in("gap") if is_named else codes_in("gap", "reason")
    return list(map(RuleRunner(context, RuleSet("check", codes)).examine, paths))


def _urgency(finding: Finding) -> tuple[object, ...]:
    """Returns a sort key: by code, then nodes with no valid premise left, then those with the most dependants."""
    reliance = finding.reliance
    weight = (bool(reliance.valid_premises), -reliance.dependants) if reliance else ()
    return codes_in("reason").index(finding.code), weight, finding.order


def _unconnected_item(finding: Finding) -> WorkItem:
    gaps = [part.gap for part in finding.parts if part.gap]
    parts = (part._replace(severity=finding.severity) for part in finding.parts)
    return WorkItem([finding, *parts], sum(gap.is_last for gap in gaps), len({gap.template for gap in gaps}))


def _progress(item: WorkItem) -> float:
    """Returns the share of filled slots in the most complete of the item's chains."""
    return max(len(finding.gap.chain) / len(finding.gap.nodes) for finding in item.gaps if finding.gap)


def _work_items(findings: list[Finding], templates: dict[str, Template]) -> list[WorkItem]:
    """Groups gaps by the note or edge that would close them, preferring the one that completes most chains."""
    gaps = [(finding, finding.gap, _additions(finding.gap, templates)) for finding in findings if finding.gap]
    completes = Counter(move for _, gap, additions in gaps if gap.is_last for move in additions)
    advances = Counter(move for _, _, additions in gaps for move in additions)
    groups: dict[Addition, list[tuple[Finding, Gap]]] = {}
    for finding, gap, additions in gaps:
        groups.setdefault(max(additions, key=lambda move: (completes[move], advances[move])), []).append((finding, gap))
    items = []
    for group in groups.values():
        group.sort(key=lambda pair: (pair[0].withheld is not None, not pair[1].is_last))
        chains = {(gap.template, gap.nodes): gap.is_last for _, gap in group}
        items.append(WorkItem([finding for finding, _ in group], sum(chains.values()), len(chains)))
    return items


def _additions(gap: Gap, templates: dict[str, Template]) -> list[Addition]:
    where: tuple[object, ...] = ("edge", *(node.id for node in gap.beside))
    if gap.slot is not None:
        template = templates[gap.template]
        empty = template.slot_number(gap.slot)
        ends = ((link, gap.nodes[link.other_end(empty)]) for link in template.links_at(empty))
        tied = ((link, node) for link, node in ends if node and node in gap.beside)
        edges = sorted((node.id, link.source == empty, (link.edge_types or ())[:1]) for link, node in tied)
        # A slot that no link ties to a filled one cannot be written yet, and is shared with no other.
        where = ("note", *edges) if edges else (gap.template, gap.slot, *where)
    return [(name, where) for name in gap.wanted or ("",)]


def _todo(item: WorkItem, validator: EdgeValidator) -> str:
    gaps = [finding.gap for finding in item.gaps if finding.gap]
    first = gaps[0]
    if first.untyped_reason:
        return f"Say what {quoted(first.untyped_reason.label)} is: {quoted(first.chain[0].label)} rests on it"
    if item.gaps[0].parts:
        return f"Connect {quoted(first.chain[0].label)}, which stands alone"
    named = [gap.wanted for gap in gaps if gap.wanted]
    wanted = [name for name in (named[0] if named else ()) if all(name in other for other in named)]
    labels = [quoted(node.label) for node in first.beside]
    if first.link:
        source, target = first.beside
        if wanted and (objection := validator.objection(source, wanted[0], target)):
            return f"Review how {labels[0]} and {labels[1]} are joined, but add no {wanted[0]}: {objection}"
        return f"Add {wanted[0] if wanted else 'an edge'} from {labels[0]} to {labels[1]}"
    kind = either(wanted) or "note"
    role = "" if kind == first.slot else f" as the {first.slot}"
    return f"Add {with_article(kind)}{role} next to {either(labels, 'and')}"


def _with_reason_details(item: WorkItem, repairs: Repairs, graph: Graph) -> WorkItem:
    finding = item.gaps[0]
    node = graph.node(finding.about[0])
    todo = f"Review {quoted(node.label)}" if finding.reliance else f"Give {quoted(node.label)} a reason"
    return item._replace(todo=todo, repairs=repairs.added_to(finding).repairs[:MOST_REPAIRS], node=node)


def _with_details(item: WorkItem, repairs: Repairs, context: Context) -> WorkItem:
    if item.gaps[0].gap is None:
        return _with_reason_details(item, repairs, context.graph)
    distinct = {finding.key: finding.gap for finding in item.gaps if finding.gap}
    found = {
        (repair.edge.source, repair.edge.text): repair for gap in distinct.values() for repair in repairs.for_gap(gap)
    }
    first = item.gaps[0].gap
    via = _via(first, context) if first and context.graph.vault.settings.transit_types else ()
    return item._replace(todo=_todo(item, repairs.validator), repairs=tuple(found.values())[:MOST_REPAIRS], via=via)


def _via(gap: Gap, context: Context) -> tuple[Node, ...]:
    (matcher,) = (matcher for matcher in context.matching.matchers if matcher.template.name == gap.template)
    return with_evidence(context.matching.transit, matcher.match_of(gap.nodes), context.profile).via
