"""Reports the gaps of a chain: a slot without a note, or a link without an edge."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial

from mindnet.analysis.traversal import Traversal
from mindnet.chains.gap_wording import wanted_edge, wanted_types
from mindnet.chains.match import Match, satisfies
from mindnet.dictionary.profile_selection import Profile
from mindnet.graph.graph import Graph
from mindnet.model.dictionary import TemplateLink
from mindnet.model.finding import OFF, OPTIONAL_LINK, Finding, Gap
from mindnet.model.graph import Node
from mindnet.model.wording import either, quoted
from mindnet.rules.chain_selection import AskedChain, asked_chains
from mindnet.rules.missing_reasons import ungrounded_nodes, untyped_reason, with_outside_reasons
from mindnet.rules.rule import Related, Rule, along_chains, changes_from, span_of_node
from mindnet.rules.rule_input import Context, SelectionSubject, Subject
from mindnet.rules.spans import Spans


def _find(subject: Subject) -> Iterable[Finding]:
    if not any(subject.matches.by_node.values()):
        return ()
    context, traversal = subject.context, subject.context.shared(Traversal)
    is_ungrounded_on = context.replaces_gaps and subject.vault.settings.severities.get("ungrounded") != OFF
    ungrounded = set(ungrounded_nodes(subject) if is_ungrounded_on else ())
    outside = with_outside_reasons(traversal, subject.path) if context.replaces_gaps else ()

    def why_withheld(match: Match, node: Node) -> str | None:
        if node in ungrounded:
            return f"{quoted(node.label)} needs a reason first"
        if traversal.has_fallen(node):
            return f"{quoted(node.label)} has fallen"
        if _awaits_review(subject, node):
            return f"no reason of {quoted(node.label)} stands"
        if len(match.filled) == 1 and node.id in outside:
            return f"{quoted(node.label)} names a reason that is no note"
        return None

    def asked(node: Node, matches: list[Match]) -> Iterator[AskedChain]:
        for chain in asked_chains(subject, node, matches):
            reason = chain.asked_for and why_withheld(chain.match, chain.asked_for)
            if context.wants_unasked or not (reason or chain.withheld):
                yield AskedChain(chain.match, withheld=reason) if reason else chain

    return _findings_for(subject, ((node, asked(node, matches)) for node, matches in subject.matches.by_node.items()))


def replaced_gaps(subject: Subject, node: Node) -> tuple[Finding, ...]:
    """Returns the gaps that would be reported for the node if `ungrounded` did not replace them."""
    if not subject.context.replaces_gaps:
        return ()
    asked = (each for each in asked_chains(subject, node, subject.matches.by_node[node]) if each.asked_for == node)
    return tuple(gap for gap in _findings_for(subject, [(node, asked)]) if gap.withheld != OPTIONAL_LINK)


def _awaits_review(subject: Subject, node: Node) -> bool:
    """Whether the node has no valid premise left, and `fallen_premise` or `disputed_premise` reports that.

    Its gaps are withheld until that is resolved.
    """
    traversal, severities = subject.context.shared(Traversal), subject.vault.settings.severities
    in_doubt = traversal.premises_in_doubt(node) if subject.context.replaces_gaps else ()
    is_reported = any(severities.get(f"{doubt.state}_premise") != OFF for _, doubt in in_doubt)
    return is_reported and not traversal.valid_premises(node)


def _findings_for(subject: Subject, by_node: Iterable[tuple[Node, Iterable[AskedChain]]]) -> Iterator[Finding]:
    """Yields the gap findings of these chains, once for each chain even if several nodes share it.

    In `check`, all the gaps of a node that matches with no other node are merged into one finding.
    """
    shared: dict[object, list[tuple[AskedChain, Node]]] = {}
    for node, asked in by_node:
        if isinstance(subject, SelectionSubject) or any(
            len(match.filled) > 1 for match in subject.matches.by_node[node]
        ):
            for chain in asked:
                shared.setdefault(chain.match.identity, []).append((chain, node))
        elif gaps := [(each.match, gap) for each in asked for gap in _gaps(subject.context, each, [node])]:
            # The slots that one edge from the node would fill come first.
            gaps.sort(key=lambda pair: not _is_linked(node, *pair))
            yield _alone_asking_for_type(subject, node, _stands_alone(node, [gap for _, gap in gaps]))
    for askers in shared.values():
        asking = [(chain, node) for chain, node in askers if not chain.withheld] or askers
        (chain, node), nodes = asking[0], [node for _, node in asking]
        gaps_of_chain = _gaps(subject.context, chain, nodes)
        if len(chain.match.filled) > 1:
            yield from _with_one_asking_for_type(subject, node, chain, gaps_of_chain)
        else:
            yield from (_alone_asking_for_type(subject, node, gap) for gap in gaps_of_chain)


def _with_one_asking_for_type(
    subject: Subject, node: Node, chain: AskedChain, gaps: Iterable[Finding]
) -> Iterator[Finding]:
    """Yields the gap findings, adjusted if the node rests on a note that has no type.

    The first empty slot that leads to the node then advises giving that note a type. Further such slots are withheld.
    """
    match, untyped = chain.match, None
    for finding in gaps:
        slot = match.template.slot_number(finding.gap.slot) if finding.gap and finding.gap.slot else None
        if chain.asked_for != node or slot is None or not _links_into(match, slot, node) or _is_unasked(finding):
            yield finding
        elif untyped is None:
            yield (asking := _asking_for_type(subject, node, finding, [match]))
            untyped = asking.gap.untyped_reason if asking.gap else None
        elif subject.context.wants_unasked:
            yield finding._replace(withheld=f"{quoted(untyped.label)} needs a type first", is_below_profile=False)


def _links_into(match: Match, slot: int, node: Node) -> list[TemplateLink]:
    return [link for link in match.template.links if link.source == slot and match.nodes[link.target] == node]


def _is_unasked(finding: Finding) -> bool:
    """Whether the gap is withheld for a reason other than the profile's thresholds."""
    return finding.withheld is not None and not finding.is_below_profile


def _alone_asking_for_type(subject: Subject, node: Node, finding: Finding) -> Finding:
    """Rewords the finding of a node in no chain to advise giving its untyped premise a type, if that would help."""
    matches = subject.matches.by_node[node]
    if _is_unasked(finding) or any(len(match.filled) > 1 for match in matches):
        return finding
    return _asking_for_type(subject, node, finding, matches)


def _asking_for_type(subject: Subject, node: Node, finding: Finding, matches: list[Match]) -> Finding:
    if not (finding.gap and (found := untyped_reason(subject.context.shared(Traversal), node, matches))):
        return finding
    reason, types = found
    question = f'Give {quoted(reason.label)} a type, such as "type: {types[0]}".'
    others = f" It may also be {either(types[1:4])}." if types[1:] else ""
    message = f"{quoted(node.label)} rests on {quoted(reason.label)}, which has no type and so is in no chain."
    gap = finding.gap._replace(question=question + others, untyped_reason=reason)
    return finding._replace(message=f"{message} {gap.question}", gap=gap)


def _gaps(context: Context, chain: AskedChain, reached_by: list[Node]) -> Iterator[Finding]:
    """Yields a finding for each gap of the chain. Filtered gaps are included only if `context.wants_unasked` is set."""
    match, node, filters = chain.match, chain.asked_for, context.gap_filters
    strays = filters.strays(match, node) if node else set()

    def why_withheld(lack: int | TemplateLink) -> str | None:
        if node is None:
            return chain.withheld
        if isinstance(lack, int):
            return (
                filters.why_slot(match, lack, strays)
                or _why_all_fallen(context, [other for other in match.beside(lack) if other not in strays])
                or (_why_premise_left(context, match, lack, node) if node in reached_by else None)
                or _why_reason_given(context, match, lack, node)
            )
        source, target = match.ends(lack)
        reason = filters.why_link(lack, source, target, strays)
        return reason or _why_all_fallen(context, [source]) or _why_all_fallen(context, [target])

    lacks: list[int | TemplateLink] = [*match.open_slots(), *dict.fromkeys(match.open_links())]
    for lack in lacks:
        if (reason := why_withheld(lack)) is None or context.wants_unasked:
            yield _finding(match, lack, reached_by, context.profile, reason, () if reason else strays)


def _why_all_fallen(context: Context, nodes: list[Node]) -> str | None:
    """Returns the reason to withhold a gap if all the nodes next to it have fallen, else None."""
    if nodes and all(map(context.shared(Traversal).has_fallen, nodes)):
        return f"{quoted(nodes[0].label)} has fallen"
    return None


def _why_premise_left(context: Context, match: Match, slot: int, asked_for: Node) -> str | None:
    """Returns a reason to withhold an empty slot if it leads to a node that has an inactive premise, else None.

    `fallen_premise` already reports that node.
    """
    if not _links_into(match, slot, asked_for):
        return None
    premises = (support.premise for support, _ in context.shared(Traversal).premises_in_doubt(asked_for))
    fallen = next((node for node in premises if node.inactive), None)
    return fallen and f"{quoted(fallen.label)} has fallen"


def _why_reason_given(context: Context, match: Match, slot: int, asked_for: Node) -> str | None:
    """Returns a reason to withhold the empty slot for a decision's reason if the decision has one, else None.

    The decision may rest on a node in another slot, or on an attachment or an unwritten note. A cause does not count:
    an incident that led straight to a decision still lacks its lesson.
    """
    traversal, own = context.shared(Traversal), match.nodes.index(asked_for)
    links = _links_into(match, slot, asked_for)
    if not links or traversal.lists.chosen_types.isdisjoint(asked_for.types):
        return None
    for number, premise in enumerate(match.nodes):
        if premise and number != own and not match.template.links_between(number, own):
            written = context.matching.relations[premise.id].get(asked_for.id, frozenset())
            if any(satisfies(link, written & traversal.lists.premise_edges.forward) for link in links):
                return f"{quoted(asked_for.label)} already rests on {quoted(premise.label)}"
    is_outside = asked_for.id in context.shared(_outside_reasons_by_path)(asked_for.file)
    return f"{quoted(asked_for.label)} names a reason that is no note" if is_outside else None


def _outside_reasons_by_path(graph: Graph) -> Callable[[str], set[str]]:
    return cache(partial(with_outside_reasons, Traversal(graph)))


def _is_linked(node: Node, match: Match, finding: Finding) -> bool:
    empty = match.template.slot_number(finding.gap.slot if finding.gap else None)
    return bool(match.template.links_between(match.nodes.index(node), empty))


def gap_findings(match: Match, reached_by: list[Node], profile: Profile) -> Iterator[Finding]:
    """Yields a finding for every gap of the match, without the filters that `check` applies."""
    lacks: list[int | TemplateLink] = [*match.open_slots(), *match.open_links()]
    return (_finding(match, lack, reached_by, profile, None, ()) for lack in lacks)


def _finding(
    match: Match,
    lack: int | TemplateLink,
    reached_by: list[Node],
    profile: Profile,
    unasked: str | None,
    strays: Collection[Node],
) -> Finding:
    """Builds the finding for an empty slot (given by number) or an open link, at one of the `reached_by` nodes."""
    template = match.template
    withheld = unasked or profile.withholds(len(match.filled), match.score)
    is_last = not strays and len(match.open_slots()) + len(match.open_links()) == 1
    if isinstance(lack, int):
        slot, around = template.slots[lack], match.beside(lack)
        beside = tuple(node for node in around if node not in strays)
        labels = either((quoted(node.label) for node in beside), "and")
        message = f"{template.name} lacks its {slot.id} ({wanted_types(slot)}) next to {labels}. {slot.question or ''}"
        gap = Gap(template.name, slot.id, None, slot.question, slot.node_types, beside, match.nodes, is_last)
        code, about = "missing_slot", (slot.id, *(node.id for node in around))
    else:
        source, target = match.ends(lack)
        ends = (template.slots[lack.source].id, template.slots[lack.target].id)
        message = f"{template.name} needs {wanted_edge(lack)} from {quoted(source.label)} to {quoted(target.label)}."
        gap = Gap(template.name, None, ends, None, lack.edge_types or (), (source, target), match.nodes, is_last)
        code, about = "missing_link", (*ends, source.id, target.id)
        withheld = withheld if match.links_required else OPTIONAL_LINK
    place = next((node for node in reached_by if node in gap.beside), reached_by[0])
    about = (template.name, *about)
    finding = Finding(code, place.file, place.line, 0, message.rstrip(), about, (), gap, withheld)
    return finding._replace(template=template.name, is_below_profile=withheld not in (None, unasked, OPTIONAL_LINK))


def _stands_alone(node: Node, gaps: list[Finding]) -> Finding:
    """Merges all the gaps of a node that is in no chain into one finding."""
    first = next((gap for gap in gaps if not gap.withheld), gaps[0])
    names = either(dict.fromkeys(gap.about[0] for gap in gaps))
    question = f" {first.gap.question}" if first.gap and first.gap.question else ""
    message = f"{quoted(node.label)} stands alone: no typed edge puts it into {names}.{question}"
    return first._replace(message=message, about=(node.id,), parts=tuple(gaps))


def _chain_nodes(spans: Spans, finding: Finding) -> Related:
    template = next(template for template in spans.vault.dictionary.templates if template.name == finding.template)
    for slot, node in zip(template.slots, finding.gap.nodes if finding.gap else (), strict=True):
        if node and (node.file, node.line) != (finding.file, finding.line):
            yield spans.of_node(node), f"The chain's {slot.id}, {quoted(node.label)}"


# A premise finding suppresses the node's gaps, so the premise rules must run too, and their `scope` applies.
_PREMISE_RULES = ("fallen_premise", "disputed_premise")
_gap_rule = partial(
    Rule,
    scope=along_chains,
    find=_find,
    role="Author",
    group="gap",
    needs=_PREMISE_RULES,
    span=span_of_node,
    related=_chain_nodes,
)
RULES = (
    _gap_rule(
        code="missing_slot",
        changes=changes_from("gaps"),
        summary="A chain lacks a note.",
        details=(
            "Write the missing note, or link one that exists with a typed edge. The profile sets how complete a chain "
            "must be before this is reported. The built-in templates ask a note about one chain at most; `mindnet "
            "gaps --all` lists the rest. In `check`, a note that is in no chain gets a single finding."
        ),
        command="inspect-chains Flood.md --template trigger_transformation_outcome",
        failing={
            "Flood.md": "type:: experience\nleads to:: [[Cellars get wet]]",
            "Cellars get wet.md": "type:: insight",
        },
        passing={"Move the boxes.md": "type:: decision\ncaused by:: [[Cellars get wet]]"},
    ),
    _gap_rule(
        code="missing_link",
        changes=changes_from("gaps"),
        summary="Two notes of a chain are not joined in the way that its template asks.",
        details=(
            "The edge is absent, has another type, or runs the wrong way. This is reported only where links are "
            "required, as in the profile `decisioning`, and the chain reaches the profile's minimums."
        ),
        command="check --profile decisioning",
        failing={
            "Flood.md": "type:: experience\nrelated to:: [[Cellars get wet]]",
            "Cellars get wet.md": "type:: insight\nleads to:: [[Move the boxes]]",
            "Move the boxes.md": "type:: decision\nleads to:: [[Dry winter]]",
            "Dry winter.md": "type:: event",
        },
        passing={"Flood.md": "type:: experience\nleads to:: [[Cellars get wet]]"},
    ),
)
