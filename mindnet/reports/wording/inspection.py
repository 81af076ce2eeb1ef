"""The sentences about an inspection and its chains that several formats share."""

from collections.abc import Container, Iterator

from mindnet.chains.gap_wording import by_way_of, wanted_edge, what_it_lacks
from mindnet.chains.match import LINK_PENALTY, LINK_POINTS, SLOT_POINTS, Match
from mindnet.chains.match_edge_locations import Chain, Hop
from mindnet.model.finding import Finding
from mindnet.model.graph import Node, Statement
from mindnet.model.wording import counted, in_a_sentence, quoted
from mindnet.queries.inspect import Inspection
from mindnet.reports.wording.reasons_outside_chain import given_reasons, subject_of
from mindnet.rules import doubt_wording

_LINKS_DECIDED_BY = {"profile": "profile", "template": "template", "defaults": "defaults", "builtin": "built in"}


def verdict(inspection: Inspection) -> str:
    """Returns the inspection's summary. Premises in doubt come first, as a notification shows only the start."""
    unsound = ". It ".join(_unsound_clauses(inspection))
    if inspection.best is None:
        return f"Not sound. It {unsound}. No chain matches." if unsound else "No chain matches."
    best, others = inspection.best.match, [chain.match for chain in inspection.others]
    name = best.template.name + by_way_of(inspection.best.via)
    if best.is_whole and inspection.is_undecided:
        undecided = "Not whole: the decision is empty or only a placeholder."
        return f"Not sound. It {unsound}. {undecided}" if unsound else undecided
    if best.is_whole:
        if unsound:
            return f"Whole, but not sound. It {unsound}."
        if doubt := next((inspection.doubts[node] for node in best.filled if node in inspection.doubts), None):
            return f"Whole, but {quoted(doubt.node.label)} in {name} {doubt_wording.state(doubt)}."
        gaps = sum(finding.gap is not None for finding in inspection.findings)
        also = f" Other chains have {counted(gaps, 'gap')}." if gaps else ""
        return f"Whole: {name} has every slot and every link{' that it needs' if best.excused() else ''}.{also}"
    if unsound and len(best.filled) == 1:
        return f"Not sound. It {unsound}."
    whole = sum(match.is_whole for match in others)
    also = f" {counted(whole, 'other chain is', 'other chains are')} whole." if whole else ""
    given = given_reasons(inspection)
    lacking = what_it_lacks(best, given.slots)
    lacks = f"Not whole: {name} lacks {lacking}." if lacking else ""
    if unsound:
        return f"Not sound. It {unsound}. {lacks}".rstrip() + also
    if given.untyped and given.untyped.untyped_reason:
        label = quoted(given.untyped.untyped_reason.label)
        return (f"{lacks} The" if lacks else "Not whole: the") + f" reason {label} has no type.{also}"
    if given.in_place_of_slots:
        labels = [quoted(label) for label in dict.fromkeys(reason.label for reason in given.in_place_of_slots)]
        rests = f"rests on {in_a_sentence(labels, 2)}"
        who = subject_of(inspection, given, "It")
        return f"{lacks or f'Not whole: {name} has empty slots, but asks for none of them.'} {who} {rests}.{also}"
    return lacks + also


def _unsound_clauses(inspection: Inspection) -> Iterator[str]:
    """Yields why the inspected node is not sound, in clauses such as 'rests on "X", which has fallen'.

    A clause also explains the premise's fall or dispute, unless a finding in the report does.
    """
    if inspection.weak_premise:
        doubt, depth, support = inspection.weak_premise
        step = f", through {quoted(support.dependant.label)}," if depth > 1 else ""
        has_finding = any(found.reliance and found.reliance.premise == doubt for found in inspection.findings)
        why = "" if has_finding else f": {doubt_wording.explanation(doubt)}"
        yield f"rests{step} on {quoted(doubt.node.label)}, which {doubt_wording.state(doubt)}{why}"
    if own := inspection.doubts.get(inspection.selection.nodes[0]):
        yield f"{doubt_wording.state(own)}: {doubt_wording.explanation(own)}"


def doubt_states(inspection: Inspection) -> dict[Node, str]:
    """Maps each node in the verdict or the best chain that is in doubt to "fallen" or "disputed"."""
    nodes = (inspection.selection.nodes[0], *(inspection.best.match.filled if inspection.best else ()))
    found = [inspection.doubts.get(node) for node in nodes] + [
        inspection.weak_premise.doubt if inspection.weak_premise else None
    ]
    return {doubt.node: doubt.state for doubt in found if doubt}


def score_formula(chain: Chain) -> str:
    match = chain.match
    satisfied, unsatisfied = sum(match.satisfied), match.satisfied.count(False)
    slots, links = counted(len(match.filled), "slot"), counted(satisfied, "link")
    text = f"Score {match.score} = {slots}×{SLOT_POINTS} + {links}×{LINK_POINTS}"
    if unsatisfied and match.links_required:
        text += f" − {unsatisfied} missing×{LINK_PENALTY}"
    return text


def links_origin(chain: Chain) -> str:
    value, origin = chain.required_links
    return f"{_LINKS_DECIDED_BY[origin]}: links {'required' if value else 'optional'}"


def state(match: Match) -> str:
    return "whole" if match.is_whole else f"lacks {what_it_lacks(match)}"


def empty_slot_word(match: Match, slot: int, given_otherwise: Container[int]) -> str:
    return "not needed" if slot in match.excused() else "not asked for" if slot in given_otherwise else "missing"


def hop_text(hop: Hop) -> str:
    if hop.type:
        return hop.type + by_way_of(hop.via)
    if hop.is_excused:
        return "not needed"
    if not hop.statements:
        return f"needs {wanted_edge(hop.link, briefly=True)}"
    found = "it the wrong way round" if hop.is_reversed else hop.found
    return f"needs {wanted_edge(hop.link, briefly=True)}; has {found}{by_way_of(hop.via)}"


def hop_mark(hop: Hop) -> str:
    return "✓" if hop.satisfied else "–" if hop.is_excused else "✗"


def withheld_groups(withheld: list[Finding]) -> list[str]:
    """Returns one line for each template and reason, which lists the gaps that were withheld."""
    groups: dict[tuple[str, str | None], dict[str, None]] = {}
    for finding in withheld:
        if gap := finding.gap:
            groups.setdefault((gap.template, finding.withheld), {})[gap.slot or " → ".join(gap.link or ())] = None
    return [f"{template}: {', '.join(gaps)} ({reason})" for (template, reason), gaps in groups.items()]


# By an edge's type: for one that leaves the record, and for one that comes in.
_WORDS = {"supersedes": ("Supersedes", "Superseded by"), "amends": ("Amends", "Amended by")}


def record_history(inspection: Inspection) -> list[tuple[str, str, Statement]]:
    """Returns the supersedes and amends edges of a decision record, as (label, other node's id, statement)."""
    if not inspection.selection.nodes[0].is_record:
        return []
    earlier = [(_WORDS[edge.type][0], edge.target, edge) for edge in inspection.outgoing if edge.type in _WORDS]
    later = [(_WORDS[edge.type][1], edge.source, edge) for edge in inspection.incoming if edge.type in _WORDS]
    return [(words, other, edge.statements[0]) for words, other, edge in (*earlier, *later)]
