"""Renders chains, impacts and graphs as JSON Canvas 1.0 files, laid out from left to right on a grid."""

from collections import Counter
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from mindnet.reports.diagram import Arrow, Card, Diagram, chain_diagram, graph_diagram, tree_diagram
from mindnet.reports.json.serializers import Json, dumps
from mindnet.reports.markdown.markup import escaped
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.impact import remarks, summary, validity_sentence
from mindnet.reports.wording.inspection import doubt_states, score_formula, verdict
from mindnet.reports.wording.profile_and_dictionary import profile_sentence
from mindnet.reports.wording.reasons_outside_chain import given_reasons
from mindnet.vault.links.broken_link_hints import heading_text

if TYPE_CHECKING:
    from mindnet.queries.export import Subgraph
    from mindnet.queries.impact import Impact
    from mindnet.queries.inspect import Inspection

WIDTH, HEIGHT = 400, 300
# The room between columns holds an edge's label.
COLUMN, ROW = WIDTH + 260, HEIGHT + 80
ORANGE, GREEN = "2", "4"


def _canvas(diagram: Diagram, *extra_cards: Json) -> str:
    rows: Counter[int] = Counter()
    nodes = []
    for number, column in enumerate(_columns(diagram)):
        nodes.append(_card(number, diagram.cards[number], column, rows[column]))
        rows[column] += 1
    edges = [_edge(number, arrow, nodes) for number, arrow in enumerate(diagram.arrows)]
    return dumps({"nodes": [*extra_cards, *nodes], "edges": edges})


def _banner(text: str, color: str) -> Json:
    """Returns a wide Markdown card to place above the diagram."""
    return {
        "id": "mindnet-verdict",
        "type": "text",
        "text": text,
        "x": 0,
        "y": -HEIGHT,
        "width": COLUMN + WIDTH,
        "height": HEIGHT - 100,
        "color": color,
    }


def _card(number: int, card: Card, column: int, row: int) -> Json:
    if card.node is None:
        text = f"**{escaped(card.caption)}**\n\n{escaped(card.title)}"
        content = {"type": "text", "text": text, "color": ORANGE}
    else:
        content = {"type": "file", "file": card.node.file}
        if card.node.heading:
            content["subpath"] = f"#{heading_text(card.node.heading)}"
    return {
        "id": f"mindnet-{number}",
        **content,
        "x": column * COLUMN,
        "y": row * ROW,
        "width": WIDTH,
        "height": HEIGHT,
    }


def _edge(number: int, arrow: Arrow, cards: list[Json]) -> Json:
    source, target = cards[arrow.source], cards[arrow.target]
    # Any other arrow would run behind the cards between its ends.
    sides = ("right", "left") if target["x"] - source["x"] == COLUMN else ("bottom", "bottom")
    return {
        "id": f"mindnet-edge-{number}",
        "fromNode": source["id"],
        "fromSide": sides[0],
        "toNode": target["id"],
        "toSide": sides[1],
        "label": arrow.label,
    } | ({"color": ORANGE} if arrow.missing else {})


def _columns(diagram: Diagram) -> list[int]:
    """Returns each card's column, to the right of all cards that point to it. A cycle is broken at its first card."""
    count = len(diagram.cards)
    following: list[list[int]] = [[] for _ in range(count)]
    waiting = Counter(arrow.target for arrow in diagram.arrows)
    for arrow in diagram.arrows:
        following[arrow.source].append(arrow.target)
    starts = [card for card in range(count) if not waiting[card]]
    ready, columns, placed, in_order = list(starts), [0] * count, set[int](), iter(range(count))
    while len(placed) < count:
        card = heappop(ready) if ready else next(card for card in in_order if card not in placed)
        placed.add(card)
        for target in following[card]:
            if target not in placed:
                columns[target] = max(columns[target], columns[card] + 1)
                waiting[target] -= 1
                if not waiting[target]:
                    heappush(ready, target)
    for card in starts:
        columns[card] = min((columns[target] for target in following[card]), default=1) - 1
    return columns


def inspection_canvas(inspection: "Inspection", _: RenderOptions) -> str:
    if inspection.best:
        diagram = chain_diagram(inspection.best, given_reasons(inspection).slots)
        detail = score_formula(inspection.best)
    else:
        node = inspection.selection.nodes[0]
        diagram, detail = Diagram([Card(node.label, node.type, node)], []), inspection.why_no_match or ""
    profile = escaped(profile_sentence(inspection.basis.profile))
    text = f"**{escaped(verdict(inspection))}**\n\n{escaped(detail)}\n\nProfile {profile}"
    return _canvas(diagram, _banner(text, GREEN if inspection.is_whole and not doubt_states(inspection) else ORANGE))


def impact_canvas(impact: "Impact", _: RenderOptions) -> str:
    text = f"**{escaped(summary(impact))}**\n\n{escaped(' '.join([validity_sentence(impact), *remarks(impact)]))}"
    diagram = tree_diagram(impact.start, impact.dependants, impact.doubt)
    return _canvas(diagram, _banner(text, ORANGE if impact.doubt else GREEN))


def graph_canvas(part: "Subgraph", _: RenderOptions) -> str:
    diagram = graph_diagram(part.worth_drawing(), part.edges)
    # A canvas has no comments.
    notices = (Card(text, "notice", None) for text in part.notices)
    return _canvas(diagram._replace(cards=[*diagram.cards, *notices]))
