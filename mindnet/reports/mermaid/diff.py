"""What a diff changed, as a Mermaid flowchart."""

from collections.abc import Iterator
from itertools import islice

from mindnet.model.graph import Node
from mindnet.model.wording import clipped
from mindnet.queries.diff import Diff
from mindnet.reports.mermaid.drawing import mermaid
from mindnet.reports.picture import Arrow, Card, Picture

# More cannot be read at the width of a comment.
_MOST_ARROWS = 20
_LONGEST = 60
_STYLES = {"fell": "stroke:#dc2626", "changed": "stroke:#d97706", "new": "stroke:#16a34a", "removed": "stroke:#6b7280"}


def diff_mermaid(diff: Diff) -> str:
    """Empty where there is nothing to draw."""
    states = dict.fromkeys(diff.notes.added, "new") | dict.fromkeys(diff.notes.removed, "removed")
    states |= {found.premise.id: "changed" for found in diff.reworded}
    states |= {fall.doubt.node.id: "fell" for fall in diff.fell}
    cards: list[Card] = []
    numbers: dict[str, int] = {}

    def card(node: Node) -> int:
        name = diff.notes.of(node.id)
        if name not in numbers:
            numbers[name] = len(cards)
            caption = f"{node.type}, {states[name]}" if name in states else node.type
            cards.append(Card(clipped(node.label, _LONGEST), clipped(caption, _LONGEST), node))
        return numbers[name]

    for fall in diff.fell[:_MOST_ARROWS]:
        card(fall.doubt.node)
    wanted = list(islice(_arrows(diff), _MOST_ARROWS + 1))
    arrows = [
        Arrow(card(a), card(b), clipped(label, _LONGEST), is_gone) for a, b, label, is_gone in wanted[:_MOST_ARROWS]
    ]
    if not cards:
        return ""
    text = mermaid(Picture(cards, arrows))
    if len(wanted) > _MOST_ARROWS:
        text += f'  more["Only the first {_MOST_ARROWS} arrows are drawn"]\n'
    styled = ((number, states[name]) for name, number in numbers.items() if name in states)
    return text + "".join(f"  style n{number} {_STYLES[state]},stroke-width:3px\n" for number, state in styled)


def _arrows(diff: Diff) -> Iterator[tuple[Node, Node, str, bool]]:
    """The edges that came and went, and those that stay and lead from a premise in question."""
    added = {frozenset(joined.edge[:3:2]) for joined in diff.added}
    resting = [(fall.doubt.node, node) for fall in diff.fell for node in fall.dependants]
    resting += [(found.premise, b.node) for found in diff.reworded for b in found.dependants if b.depth == 1]
    for premise, node in resting:
        if frozenset((premise.id, node.id)) not in added:
            yield premise, node, "premise of", False
    for word, edges in (("added", diff.added), ("removed", diff.removed)):
        for joined in edges:
            if not joined.is_structure:
                yield joined.source, joined.target, f"{word}: {joined.edge.type}", word == "removed"
