"""A picture as a JSON Canvas 1.0, laid out from left to right on a grid."""

from collections import Counter
from heapq import heappop, heappush

from mindnet.reports.json.parts import Json, dumps
from mindnet.reports.markdown.parts import escaped
from mindnet.reports.picture import Arrow, Card, Picture
from mindnet.vault.links.suggestions import heading_text
from mindnet.writers.unsealed import CARD_PREFIX, checksum

WIDTH, HEIGHT = 400, 300
# The room between columns holds an edge's label.
COLUMN, ROW = WIDTH + 260, HEIGHT + 80
ORANGE, GREEN = "2", "4"


def canvas(picture: Picture, *extra_cards: Json) -> str:
    columns = _columns(picture)
    filled: Counter[int] = Counter()
    places = []
    for column in columns:
        places.append((column, filled[column]))
        filled[column] += 1
    nodes = [_card(number, card, *places[number]) for number, card in enumerate(picture.cards)]
    edges = [_edge(number, arrow, nodes) for number, arrow in enumerate(picture.arrows)]
    return dumps({"nodes": [*extra_cards, *nodes], "edges": edges})


def banner(text: str, color: str) -> Json:
    """A card of Markdown above the picture."""
    return {
        "id": f"{CARD_PREFIX}verdict-{checksum(text)}",
        "type": "text",
        "text": text,
        "x": 0,
        "y": -HEIGHT,
        "width": COLUMN + WIDTH,
        "height": HEIGHT - 100,
        "color": color,
    }


def _card(number: int, card: Card, column: int, row: int) -> Json:
    name = f"{CARD_PREFIX}{number}"
    if card.node is None:
        text = f"**{escaped(card.caption)}**\n\n{escaped(card.title)}"
        name, content = f"{name}-{checksum(text)}", {"type": "text", "text": text, "color": ORANGE}
    else:
        content = {"type": "file", "file": card.node.file}
        if card.node.heading:
            content["subpath"] = f"#{heading_text(card.node.heading)}"
    return {
        "id": name,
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
        "id": f"{CARD_PREFIX}edge-{number}",
        "fromNode": source["id"],
        "fromSide": sides[0],
        "toNode": target["id"],
        "toSide": sides[1],
        "label": arrow.label,
    } | ({"color": ORANGE} if arrow.missing else {})


def _columns(picture: Picture) -> list[int]:
    """Each card stands right of those that lead to it. A loop is opened at its first card."""
    count = len(picture.cards)
    following: list[list[int]] = [[] for _ in range(count)]
    waiting = Counter(arrow.target for arrow in picture.arrows)
    for arrow in picture.arrows:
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
