"""What a match lacks: a note for a slot, or an edge for a link."""

from collections.abc import Collection, Iterable, Iterator

from mindnet.analysis.traversal import Traversal
from mindnet.chains.gap_wording import wanted_edge, wanted_types
from mindnet.chains.match import Match
from mindnet.dictionary.profiles import Profile
from mindnet.model.dictionary import TemplateLink
from mindnet.model.finding import OFF, OPTIONAL_LINK, Finding, Gap
from mindnet.model.graph import Node
from mindnet.model.wording import either, quoted
from mindnet.rules.chain_selection import AskedChain, questions
from mindnet.rules.missing_reasons import ungrounded_nodes, with_outside_reasons
from mindnet.rules.rule import Related, Rule, along_chains, span_of_node
from mindnet.rules.spans import Spans
from mindnet.rules.subject import Context, SelectionSubject, Subject


def _find(subject: Subject) -> Iterable[Finding]:
    if not any(subject.matches.by_node.values()):
        return ()
    ungrounded, reasons = _asked_as_ungrounded(subject), subject.context.shared(Traversal)
    outside = with_outside_reasons(reasons, subject.path) if subject.context.replaces_gaps else ()

    def left(question: AskedChain) -> AskedChain:
        match, speaker, _ = question
        if speaker and speaker in ungrounded:
            return AskedChain(match, withheld=f"{quoted(speaker.label)} needs a reason first")
        if speaker and reasons.has_fallen(speaker):
            return AskedChain(match, withheld=f"{quoted(speaker.label)} has fallen")
        if speaker and _awaits_review(subject, speaker):
            return AskedChain(match, withheld=f"no reason of {quoted(speaker.label)} stands")
        if speaker and len(match.filled) == 1 and speaker.id in outside:
            return AskedChain(match, withheld=f"{quoted(speaker.label)} names a reason that is no note")
        return question

    def asked(node: Node, matches: list[Match]) -> Iterator[AskedChain]:
        found = map(left, questions(subject, node, matches))
        return (question for question in found if not question.withheld or subject.context.wants_unasked)

    return _worded(subject, ((node, asked(node, matches)) for node, matches in subject.matches.by_node.items()))


def replaced_gaps(subject: Subject, node: Node) -> tuple[Finding, ...]:
    """What the node would be asked if `ungrounded` did not take its place."""
    if not subject.context.replaces_gaps:
        return ()
    asked = (each for each in questions(subject, node, subject.matches.by_node[node]) if each.speaker == node)
    return tuple(gap for gap in _worded(subject, [(node, asked)]) if gap.withheld != OPTIONAL_LINK)


def _asked_as_ungrounded(subject: Subject) -> set[Node]:
    is_on = subject.context.replaces_gaps and subject.vault.settings.severities.get("ungrounded") != OFF
    return set(ungrounded_nodes(subject)) if is_on else set()


def _awaits_review(subject: Subject, node: Node) -> bool:
    """Whether it may stand at all comes before what it lacks, and a finding about its premise asks that."""
    reasons, severities = subject.context.shared(Traversal), subject.vault.settings.severities
    in_doubt = reasons.premises_in_doubt(node) if subject.context.replaces_gaps else ()
    is_told = any(severities.get(f"{doubt.state}_premise") != OFF for _, doubt in in_doubt)
    return is_told and not reasons.valid_premises(node)


def _worded(subject: Subject, by_node: Iterable[tuple[Node, Iterable[AskedChain]]]) -> Iterator[Finding]:
    shared: dict[object, list[tuple[AskedChain, Node]]] = {}
    for node, asked in by_node:
        if isinstance(subject, SelectionSubject) or any(
            len(match.filled) > 1 for match in subject.matches.by_node[node]
        ):
            for question in asked:
                shared.setdefault(question.match.identity, []).append((question, node))
        elif gaps := [(each.match, gap) for each in asked for gap in _gaps(subject.context, each, [node])]:
            # In the templates' order, and first those that one edge from the node would close.
            gaps.sort(key=lambda pair: not _is_linked(node, *pair))
            yield _stands_alone(node, [gap for _, gap in gaps])
    for askers in shared.values():
        asking = [(question, node) for question, node in askers if not question.withheld] or askers
        yield from _gaps(subject.context, asking[0][0], [node for _, node in asking])


def _gaps(context: Context, question: AskedChain, reached_by: list[Node]) -> Iterator[Finding]:
    match, speaker, withheld = question
    strays = context.needless.strays(match, speaker) if speaker else set()
    reasons: dict[int | TemplateLink, str | None] = {}
    for slot in match.open_slots():
        reasons[slot] = context.needless.why_slot(match, slot, strays) if speaker else withheld
        if speaker and not reasons[slot]:
            reasons[slot] = _why_moot(context, [node for node in match.beside(slot) if node not in strays])
        if speaker and speaker in reached_by and not reasons[slot]:
            reasons[slot] = _why_vacated(context, match, slot, speaker)
    for link in match.open_links():
        reasons[link] = context.needless.why_link(link, *match.ends(link), strays) if speaker else withheld
        if speaker and not reasons[link]:
            source, target = match.ends(link)
            reasons[link] = _why_moot(context, [source]) or _why_moot(context, [target])
    for lack, reason in reasons.items():
        if reason is None or context.wants_unasked:
            yield _finding(match, lack, reached_by, context.profile, reason, () if reason else strays)


def _why_moot(context: Context, nodes: list[Node]) -> str | None:
    """The reason not to ask about a gap next to these nodes, if all have fallen. A superseded one still fills slots."""
    if nodes and all(map(context.shared(Traversal).has_fallen, nodes)):
        return f"{quoted(nodes[0].label)} has fallen"
    return None


def _why_vacated(context: Context, match: Match, slot: int, speaker: Node) -> str | None:
    """`fallen_premise` already asks for new reasons where a premise has left its slot."""
    template = match.template
    if not any(link.source == slot and match.nodes[link.target] == speaker for link in template.links):
        return None
    premises = (support.premise for support, _ in context.shared(Traversal).premises_in_doubt(speaker))
    fallen = next((node for node in premises if node.inactive), None)
    return fallen and f"{quoted(fallen.label)} has fallen"


def _is_linked(node: Node, match: Match, finding: Finding) -> bool:
    empty = match.template.slot_number(finding.gap.slot if finding.gap else None)
    return bool(match.template.links_between(match.nodes.index(node), empty))


def gap_findings(match: Match, reached_by: list[Node], profile: Profile) -> Iterator[Finding]:
    """Every gap of the match, whether it would be asked or not."""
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
    """For an empty slot or an open link. It stands at a node that reaches the match."""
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
    return Finding(code, place.file, place.line, 0, message.rstrip(), about, (), gap, withheld, template=template.name)


def _stands_alone(node: Node, gaps: list[Finding]) -> Finding:
    """One finding in place of all the gaps of a node that is in no chain."""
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


# A gap gives way to a finding about a premise, so a change that affects the one affects the other.
_PREMISE_RULES = ("fallen_premise", "disputed_premise")
RULES = (
    Rule(
        code="missing_slot",
        severity="warning",
        scope="vault",
        find=_find,
        reach=along_chains,
        role="Author",
        group="gap",
        needs=_PREMISE_RULES,
        span=span_of_node,
        related=_chain_nodes,
        summary="A chain lacks a note.",
        details=(
            "Raised for an empty slot of a chain that is asked about and passes the profile's gate. Write the missing "
            "note, or join one that exists with a typed edge. The built-in templates ask a note about one chain at "
            "most, and about none if its best one is whole; `mindnet gaps --all` lists the rest. In `check`, a note "
            "that is in no chain at all gets one finding, not one for each slot."
        ),
        command="inspect-chains Flood.md --template trigger_transformation_outcome",
        failing={
            "Flood.md": "---\ntype: experience\n---\nleads to:: [[Cellars get wet]]",
            "Cellars get wet.md": "---\ntype: insight\n---",
        },
        passing={"Move the boxes.md": "---\ntype: decision\n---\ncaused by:: [[Cellars get wet]]"},
    ),
    Rule(
        code="missing_link",
        severity="warning",
        scope="vault",
        find=_find,
        reach=along_chains,
        role="Author",
        group="gap",
        needs=_PREMISE_RULES,
        span=span_of_node,
        related=_chain_nodes,
        summary="Two notes of a chain are not joined in the way that its template asks.",
        details=(
            "Raised where links are required, for a chain that is asked about and passes the profile's gate. The edge "
            "is absent, of another type, or written the wrong way round."
        ),
        command="check --profile decisioning",
        failing={
            "Flood.md": "---\ntype: experience\n---\nrelated to:: [[Cellars get wet]]",
            "Cellars get wet.md": "---\ntype: insight\n---\nleads to:: [[Move the boxes]]",
            "Move the boxes.md": "---\ntype: decision\n---\nleads to:: [[Dry winter]]",
            "Dry winter.md": "---\ntype: event\n---",
        },
        passing={"Flood.md": "---\ntype: experience\n---\nleads to:: [[Cellars get wet]]"},
    ),
)
