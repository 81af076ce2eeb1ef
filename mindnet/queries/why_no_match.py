"""Explains why a note matches no template, and why a neighbour does not fill a slot."""

from typing import TYPE_CHECKING, NamedTuple

from mindnet.chains.match import Match, satisfies
from mindnet.chains.score_bounds import CachedRelations
from mindnet.graph.select_nodes import Selection
from mindnet.model.dictionary import Template
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.names import did_you_mean
from mindnet.model.wording import either, quoted, some
from mindnet.records.model import DECISION
from mindnet.rules.rule_input import SelectionSubject

if TYPE_CHECKING:
    from mindnet.rules.gap_repairs import Hints


class NoMatchReason(NamedTuple):
    node: Node
    text: str


def why_no_match(selection: Selection, templates: list[Template]) -> str:
    if not templates:
        return "The dictionary has no templates."
    if selection.nodes[0].is_entry:
        return "No edge of this entry is part of a chain, and an entry of a log needs none."
    if not selection.nodes[0].is_record:
        templates = [template for template in templates if not template.for_records]
        if not templates:
            return "Only decision records are matched here, and this note is none. mindnet doctor says which are."
    if any(slot.takes(node.types) for node in selection.nodes for template in templates for slot in template.slots):
        return "No edge of this section is part of a chain. Inspect the whole note to see those of its other sections."
    known = sorted({name for template in templates for slot in template.slots for name in slot.node_types})
    taken = some(known, 8)
    one = templates[0].name if len(templates) == 1 else None
    takers = f"{one} takes" if one else "The templates take"
    types = [name for name in dict.fromkeys(node.type for node in selection.nodes) if name != UNKNOWN_TYPE]
    if selection.is_part and known:
        kind = DECISION if DECISION in known else known[0]
        way_out = f'To make it a node of its own, put the line "> [!section] {kind}" under its heading.'
        return f"This section has no type, so it is only a part of its note. {way_out} {takers}: {taken}."
    if not types:
        way_out = 'Give it a "type" property, or map its folder or tag to one with the setting nodeTypes.'
        return f"The note has no type. {way_out} {takers}: {taken}."
    nobody = f"No slot of {one}" if one else "No template"
    return f"{nobody} takes the type {either(map(quoted, types))}.{did_you_mean(types[0], known)} {takers}: {taken}."


def why_not_filled(
    part: SelectionSubject, hints: "Hints", template: Template, reached: dict[Match, list[Node]]
) -> list[NoMatchReason]:
    relations = part.context.matching.relations
    reasons: dict[Node, str] = {}
    for node in part.nodes:
        match = next((match for match, nodes in reached.items() if node in nodes), None)
        own = set[str]().union(*part.neighbours(node))
        typed = relations[node.id]
        for other in [*map(part.graph.node, typed), *hints.neighbours(node)]:
            slots = [number for number, slot in enumerate(template.slots) if slot.takes(other.types)]
            if match and other in match.nodes:
                reasons[other] = f"It fills {template.slots[match.nodes.index(other)].id}."
            elif other in reasons:
                continue
            elif not slots:
                reasons[other] = (
                    "It has no type." if other.type == UNKNOWN_TYPE else f"No slot takes the type {other.type}."
                )
            elif other.inactive and other.file != node.file:
                reasons[other] = f"Its status is {other.inactive}."
            elif other.id not in typed:
                hint = hints.neighbours(node)[other]
                kind = "a plain link" if hint.is_plain else "a candidate"
                reasons[other] = f"Only {kind} joins it, at {hint.place.file}:{hint.place.line}."
            elif other.id not in own:
                reasons[other] = "Its edge belongs to another section."
            elif match is None:
                reasons[other] = f"{quoted(node.label)} itself is in no match."
            else:
                reasons[other] = " ".join(_why_not_in(relations, match, node, other, slot) for slot in slots)
    return [NoMatchReason(node, reasons[node]) for node in sorted(reasons, key=lambda node: node.id)]


def _why_not_in(relations: CachedRelations, match: Match, node: Node, other: Node, slot: int) -> str:
    template, holder, home = match.template, match.nodes[slot], match.nodes.index(node)
    name = template.slots[slot].id
    if holder == node:
        return f"It fits {name}, which the inspected node fills."
    links = template.links_between(slot, home)
    if holder is None:
        if links:
            return f"It fits {name}, but the section's own edges come first."
        return f"It fits {name}, but shares no edge with {either(quoted(near.label) for near in match.beside(slot))}."
    for link in links:
        source, target = (node, other) if link.source == home else (other, node)
        if not satisfies(link, relations[source.id].get(target.id)):
            is_reversed = satisfies(link, relations[target.id].get(source.id))
            fault = "runs the wrong way" if is_reversed else f"is not {either(link.edge_types or ())}"
            return f"It fits {name}, but its edge {fault}, and {quoted(holder.label)} does at least as well."
    return f"It fits {name}, but {quoted(holder.label)} scores higher there, or as high with a smaller id."
