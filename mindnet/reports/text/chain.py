"""Draws a chain as text, from top to bottom, with one line for each slot and each link."""

from collections.abc import Collection, Container, Iterator, Mapping

from mindnet.chains.gap_wording import by_way_of, wanted_types
from mindnet.chains.match_edge_locations import Chain, Hop
from mindnet.model.graph import Node
from mindnet.reports.text.lines import Line, Styled, dim, line
from mindnet.reports.text.shared_lines import node_span, place_from
from mindnet.reports.wording.inspection import empty_slot_word, hop_text


def chain_lines(
    chain: Chain,
    inspected: Container[Node],
    file: str | None = None,
    doubts: Mapping[Node, str] = {},
    unasked: Collection[int] = (),
) -> Iterator[Line]:
    """Yields a line for each slot of the chain, and a line for each link just above the later of its two slots.

    A place in `file` is shown as "line N". The empty slots whose numbers are in `unasked` are labelled "not asked for"
    instead of "missing", and their links are omitted.
    """
    match, excused = chain.match, chain.match.excused()
    needed = (hop for hop in chain.hops if not (hop.is_excused or any(end in unasked for end in _ends(hop))))
    hops = [hop for hop in needed if any(match.nodes[end] for end in _ends(hop))]
    for number, (slot, node) in enumerate(zip(match.template.slots, match.nodes, strict=True)):
        yield from (_hop_line(chain, hop, file) for hop in (*hops, *chain.bridges) if max(_ends(hop)) == number)
        if node:
            kind = dim("" if node.type == slot.id else f" ({node.type})")
            doubt = Styled(f" ✗ {doubts[node]}" if node in doubts else "", "bold red")
            here = Styled(" ◂ here" if node in inspected else "", "cyan")
            yield line(f"{slot.id}: ", node_span(node, "bold"), kind, doubt, here, lead="  ● ")
        elif number in excused or number in unasked:
            yield line(dim(f"{slot.id}: {empty_slot_word(match, number, unasked)}"), lead="  ○ ")
        else:
            kind = dim("" if wanted_types(slot) == slot.id else f" ({wanted_types(slot)})")
            yield line(f"{slot.id}: ", Styled("missing", "bold yellow"), kind, lead="  ○ ")


def _ends(hop: Hop) -> tuple[int, int]:
    return hop.link.source, hop.link.target


def _hop_line(chain: Chain, hop: Hop, file: str | None) -> Line:
    source, target = (chain.match.template.slots[end].id for end in _ends(hop))
    evidence = [span for found in hop.places for span in (Styled("  "), place_from(file, found.file, found.line))]
    if hop in chain.bridges:
        return line(f"{source} and {target} are joined by {hop.found}{by_way_of(hop.via)}", *evidence, lead="  ┆ ")
    way = {1: "↓", -1: "↑"}.get(hop.link.target - hop.link.source, f"{source} → {target}:")
    if hop.satisfied:
        return line(Styled(f"{way} {hop_text(hop)}", "green"), *evidence, lead="  │ ")
    return line(Styled(f"✗ {way} {hop_text(hop)}", "yellow"), *evidence, lead="  ┆ ")
