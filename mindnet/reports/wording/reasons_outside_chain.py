"""Decides how a chain's report shows the premises that the user wrote but that have no place in the chain."""

from typing import NamedTuple

from mindnet.model.finding import Gap
from mindnet.model.graph import UNKNOWN_TYPE
from mindnet.model.wording import quoted
from mindnet.queries.direct_reasons import WrittenReason, empty_slots_before, not_joined_by
from mindnet.queries.inspect import Inspection


class GivenReasons(NamedTuple):
    """The inspected node's written reasons, sorted by how they relate to the chain that is drawn."""

    # Those that neither the drawn chain nor a finding about a premise shows.
    not_shown: list[WrittenReason]
    # The reasons that satisfy no link of the chain, if it has empty slots for a reason that are not reported as gaps.
    in_place_of_slots: list[WrittenReason]
    # Those slots. They are empty, but not missing.
    slots: frozenset[int]
    # The gap that asks for the type of a reason, if that is all it takes.
    untyped: Gap | None


def given_reasons(inspection: Inspection) -> GivenReasons:
    best = inspection.best
    shown_nodes = {inspection.selection.nodes[0], *(best.match.filled if best else ())}
    reasons = [reason for reason in inspection.written_reasons if reason.of in shown_nodes]
    in_doubt = {(found.reliance.node, found.reliance.premise.node) for found in inspection.findings if found.reliance}
    without_finding = [reason for reason in reasons if (reason.of, reason.premise) not in in_doubt]
    if best is None:
        return GivenReasons(without_finding, [], frozenset(), None)
    match = best.match
    drawn = (match.template.name, match.nodes)
    gaps = [finding.gap for finding in inspection.findings if finding.gap]
    asked = {gap.slot for gap in gaps if (gap.template, gap.nodes) == drawn and not gap.untyped_reason}
    unplaced = not_joined_by((hop for hop in best.hops if hop.satisfied), best, (*reasons, *inspection.given_as_reason))
    # A record's slots are its own sections, which no other note can stand in for.
    nodes = {reason.of for reason in unplaced if reason.of in match.nodes and not reason.of.is_record}
    unasked = {slot for slot in match.open_slots() if match.template.slots[slot].id not in asked}
    slots = {node: unasked.intersection(empty_slots_before(match, node)) for node in nodes}
    all_gaps = (*gaps, *(finding.gap for finding in inspection.withheld if finding.gap))
    return GivenReasons(
        not_shown=not_joined_by((*best.hops, *best.bridges), best, without_finding),
        in_place_of_slots=[reason for reason in unplaced if slots.get(reason.of)],
        slots=frozenset().union(*slots.values()),
        untyped=next((gap for gap in all_gaps if gap.untyped_reason), None),
    )


def subject_of(inspection: Inspection, given: GivenReasons, pronoun: str) -> str:
    """Names the node whose reasons stand in place of empty slots. For the inspected node, it is `pronoun`."""
    node = given.in_place_of_slots[0].of
    return pronoun if node == inspection.selection.nodes[0] else quoted(node.label)


def kind_of(reason: WrittenReason) -> str:
    if reason.premise is None:
        return "no note"
    return "no type" if reason.premise.type == UNKNOWN_TYPE else reason.premise.type


def reasons_title(inspection: Inspection, given: GivenReasons) -> str:
    """Returns the heading for the reasons that the report shows nowhere else: "Rests on" or "Also rests on"."""
    nodes = {reason.of for reason in given.not_shown}
    in_all = sum(reason.of in nodes for reason in inspection.written_reasons)
    return "Also rests on" if in_all > len(given.not_shown) else "Rests on"
