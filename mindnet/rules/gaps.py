"""Findings about matches: empty slots, unsatisfied links, and chains that a template demands."""

from collections.abc import Iterator

from mindnet.chains.match import Match
from mindnet.dictionary.profiles import Profile
from mindnet.model.dictionary import Slot, TemplateLink
from mindnet.model.finding import Finding, Gap
from mindnet.model.graph import Node
from mindnet.model.wording import either, quoted


def wanted_types(slot: Slot) -> str:
    return either(slot.node_types) or "any note"


def wanted_edge(link: TemplateLink, *, briefly: bool = False) -> str:
    if link.edge_types is None:
        return "any edge"
    if briefly and len(link.edge_types) > 2:
        return f"{link.edge_types[0]} or the like"
    return either(link.edge_types) or "a role that has no edge types"


def gap_findings(
    match: Match, reached_by: list[Node], profile: Profile, *, all_links: bool = False
) -> Iterator[Finding]:
    """Each stands at a node that reaches the match. `all_links` adds links that are not required, as withheld."""
    template = match.template
    withheld = profile.withholds(len(match.filled), match.score)
    is_last = match.nodes.count(None) + len(match.open_links()) == 1

    def finding(code: str, message: str, names: tuple[str, ...], gap: Gap, reason: str | None) -> Finding:
        place = next((node for node in reached_by if node in gap.beside), reached_by[0])
        about = (template.name, *names, *(node.id for node in gap.beside))
        return Finding(code, place.file, place.line, 0, message, about, (), gap, reason)

    for number, slot in enumerate(template.slots):
        if match.nodes[number] is None:
            beside = match.beside(number)
            labels = either((quoted(node.label) for node in beside), "and")
            message = (
                f"{template.name} lacks its {slot.id} ({wanted_types(slot)}) next to {labels}. {slot.question or ''}"
            )
            gap = Gap(template.name, slot.id, None, slot.question, slot.node_types, beside, match.nodes, is_last)
            yield finding("missing_slot", message.rstrip(), (slot.id,), gap, withheld)
    for link in match.open_links() if match.links_required or all_links else ():
        source, target = (node for node in (match.nodes[link.source], match.nodes[link.target]) if node)
        ends = (template.slots[link.source].id, template.slots[link.target].id)
        message = f"{template.name} needs {wanted_edge(link)} from {quoted(source.label)} to {quoted(target.label)}."
        gap = Gap(template.name, None, ends, None, link.edge_types or (), (source, target), match.nodes, is_last)
        yield finding(
            "missing_link", message, ends, gap, withheld if match.links_required else "links are not required"
        )


def stands_alone(node: Node, gaps: list[Finding]) -> Finding:
    """One finding in place of all the gaps of a node that is in no chain."""
    first = next((gap for gap in gaps if not gap.withheld), gaps[0])
    names = either(dict.fromkeys(gap.about[0] for gap in gaps))
    question = f" {first.gap.question}" if first.gap and first.gap.question else ""
    message = f"{quoted(node.label)} stands alone: no typed edge puts it into {names}.{question}"
    return first._replace(message=message, about=(node.id,))


def what_it_lacks(match: Match) -> str:
    slots = match.template.slots
    empty = [slot.id for slot, node in zip(slots, match.nodes, strict=True) if node is None]
    links = [f"the link from {slots[link.source].id} to {slots[link.target].id}" for link in match.open_links()]
    return either([*([f"its {either(empty, 'and')}"] if empty else []), *links], "and")


def incomplete_chain(node: Node, match: Match) -> Iterator[Finding]:
    template = match.template
    if not match.is_whole and (required := [name for name in node.types if name in template.required_for]):
        message = (
            f"Every {required[0]} needs a whole {template.name}, and {quoted(node.label)} lacks {what_it_lacks(match)}."
        )
        yield Finding("incomplete_chain", node.file, node.line, 0, message, (template.name, node.id))


def search_limit(node: Node, match: Match) -> Iterator[Finding]:
    if not match.exhaustive:
        name = match.template.name
        message = f"The search for {name} was cut short, so a better match may exist. Give its slots node types."
        yield Finding("search_limit", node.file, node.line, 0, message, (name, node.id))
