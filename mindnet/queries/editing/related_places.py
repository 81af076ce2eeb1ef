"""The other ends of a finding: where else to look, and what is there."""

from collections.abc import Iterator

from mindnet.analysis.validity import Validity
from mindnet.model.finding import Finding, Gap, Place
from mindnet.model.wording import quoted
from mindnet.queries.editing.spans import Span, Spans

_PARTS = {
    "contradiction": "One of the opposed edges",
    "circular_reasoning": "An edge of the same knot",
    "duplicate_number": "This record has the same number",
    "prohibited_edge": "The same edge is written here",
}


def related_spans(spans: Spans, finding: Finding) -> Iterator[tuple[Span, str]]:
    own = Place(finding.file, finding.line, finding.column)
    yield from ((spans.of_place(place), what) for place, what in _pointers(spans, finding))
    for place in finding.related:
        if place != own and finding.code == "duplicate_id":
            yield spans.of_id(place.file, finding) or spans.of_place(place), "The same id"
        elif place != own:
            yield spans.of_place(place), _PARTS.get(finding.code, "This has a part in it")
    if finding.gap:
        yield from _chain(spans, finding.gap, own)
    elif link := spans.link_at(own):
        resolved = spans.vault.resolve(own.file, link)
        if finding.code == "ambiguous_link":
            for path in filter(spans.vault.has_note, (resolved.target or "", *resolved.rivals)):
                yield spans.of_section(path, 0), "It leads here" if path == resolved.target else "It could mean this"
        elif resolved.target and finding.code in ("dangling_target_heading", "broken_heading_link"):
            yield spans.of_section(resolved.target, 0), "The note that lacks it"


def _pointers(spans: Spans, finding: Finding) -> list[tuple[Place, str]]:
    if finding.code not in ("stale_status", "cites_fallen"):
        return finding.pointers
    doubt = Validity(spans.graph).doubt(spans.graph.node(finding.about[-1]))
    return doubt.pointers if doubt else []


def _chain(spans: Spans, gap: Gap, own: Place) -> Iterator[tuple[Span, str]]:
    template = next(template for template in spans.vault.dictionary.templates if template.name == gap.template)
    for slot, node in zip(template.slots, gap.nodes, strict=True):
        if node and (node.file, node.line) != own[:2]:
            yield spans.of_node(node), f"The chain's {slot.id}, {quoted(node.label)}"
