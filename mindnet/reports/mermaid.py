"""Renders chains, impacts, diffs and graphs as Mermaid flowcharts."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from mindnet.model.graph import Node
from mindnet.model.wording import clipped
from mindnet.reports.control_characters import visible
from mindnet.reports.diagram import Arrow, Card, Diagram, graph_diagram, tree_diagram
from mindnet.reports.render_options import RenderOptions

if TYPE_CHECKING:
    from mindnet.queries.diff import Diff
    from mindnet.queries.export import Subgraph
    from mindnet.queries.impact import Impact

# Mermaid reads labels as HTML and Markdown. As a numbered entity, a character is only itself.
_MARKUP = re.compile(r"[!\"#$%&*+/:;<=>@\[\\\]^`{|}~\u200b]|(?<![^\W_])[_-]|[_-](?![^\W_])|(?<=\d)[.)](?= )")
# Mermaid finds math and icon names even after decoding entities, so a zero-width space must split them.
_READ_AFTER_DECODING = re.compile(r"(?<=\$)(?=\$)|(?<=:)(?=fa-)")
# Mermaid takes any line that holds "direction LR" for that statement, quotes or not.
_SPACE_IN_A_DIRECTION = re.compile(r"(?<=direction)[\s\ufeff](?=[\s\ufeff]*+(?:TB|TD|BT|LR|RL))")
# Mermaid's default limits, which only the program that embeds it can raise.
_MOST_EDGES = 500
_MOST_CHARACTERS = 50_000
# A diff is drawn in a pull request's comment, where more or longer labels cannot be read.
_MOST_ARROWS = 20
_LONGEST = 60
_STYLES = {"fell": "stroke:#dc2626", "changed": "stroke:#d97706", "new": "stroke:#16a34a", "removed": "stroke:#6b7280"}


def _label(text: str) -> str:
    apart = _READ_AFTER_DECODING.sub("\u200b", visible(text))
    return _SPACE_IN_A_DIRECTION.sub(_entity, _MARKUP.sub(_entity, apart))


def _entity(found: re.Match[str]) -> str:
    return f"#{ord(found.group())};"


def size_problem(diagram: Diagram) -> str | None:
    """Returns a sentence that names the limit if the diagram is too large for Mermaid, else None."""
    # JavaScript counts in UTF-16, and Mermaid does so after it has dropped the comments.
    characters = len(mermaid(diagram).encode("utf-16-le")) // 2
    sizes = (("edges", len(diagram.arrows), _MOST_EDGES), ("characters", characters, _MOST_CHARACTERS))
    for unit, size, most in sizes:
        if size > most:
            return f"Mermaid will not draw this diagram: it has {size:,} {unit}, and the limit is {most:,}."
    return None


def mermaid(diagram: Diagram, comments: Sequence[str] = ()) -> str:
    lines = ["flowchart LR", *(f"  %% {comment}" for comment in comments)]
    for number, card in enumerate(diagram.cards):
        style = "" if card.node else ":::missing"
        lines.append(f'  n{number}["{_label(card.title)}<br><small>{_label(card.caption)}</small>"]{style}')
    for arrow in diagram.arrows:
        label = f'|"{_label(arrow.label)}"|' if arrow.label else ""
        lines.append(f"  n{arrow.source} {'-.->' if arrow.missing else '-->'}{label} n{arrow.target}")
    if any(card.node is None for card in diagram.cards):
        lines.append("  classDef missing fill:none,stroke:#d97706,stroke-width:2px,stroke-dasharray:5 5")
    return "\n".join(lines) + "\n"


def impact_mermaid(impact: "Impact", options: RenderOptions) -> str:
    diagram = tree_diagram(impact.start, impact.dependants, impact.doubt)
    comments = [] if impact.dependants else ["Nothing that stands rests on it."]
    return mermaid(diagram, _size_warning(diagram, options, "Use --format canvas or --format markdown.") or comments)


def graph_mermaid(part: "Subgraph", options: RenderOptions) -> str:
    diagram = graph_diagram(part.worth_drawing(), part.edges)
    advice = "Narrow it by naming a note, with --max-depth or with --where, or use --format dot."
    return mermaid(diagram, [*_size_warning(diagram, options, advice), *part.notices])


def _size_warning(diagram: Diagram, options: RenderOptions, advice: str) -> list[str]:
    if reason := size_problem(diagram):
        options.warn(f"{reason} {advice}")
        return [f"{reason} {advice}"]
    return []


def diff_mermaid(diff: "Diff") -> str:
    """Returns a flowchart of the premises and edges that changed, or "" if there are none."""
    states = dict.fromkeys(diff.notes.added, "new") | dict.fromkeys(diff.notes.removed, "removed")
    states |= {found.premise.id: "changed" for found in diff.reworded}
    states |= {fall.doubt.node.id: "fell" for fall in diff.fell}
    cards: list[Card] = []
    numbers: dict[str, int] = {}

    def card(node: Node) -> int:
        name = diff.notes.new_name(node.id)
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
    text = mermaid(Diagram(cards, arrows))
    if len(wanted) > _MOST_ARROWS:
        text += f'  more["Only the first {_MOST_ARROWS} arrows are drawn"]\n'
    styled = ((number, states[name]) for name, number in numbers.items() if name in states)
    return text + "".join(f"  style n{number} {_STYLES[state]},stroke-width:3px\n" for number, state in styled)


def _arrows(diff: "Diff") -> Iterator[tuple[Node, Node, str, bool]]:
    """Yields the arrows of a diff's flowchart, as (source, target, label, is removed).

    There is one from each fallen or reworded premise to each of its dependants, and one for each added or removed edge.
    """
    added = {frozenset((joined.source.id, joined.target.id)) for joined in diff.added}
    dependencies = [(fall.doubt.node, node) for fall in diff.fell for node in fall.dependants]
    dependencies += [(found.premise, b.node) for found in diff.reworded for b in found.dependants if b.depth == 1]
    for premise, node in dependencies:
        if frozenset((premise.id, node.id)) not in added:
            yield premise, node, "premise of", False
    for word, edges in (("added", diff.added), ("removed", diff.removed)):
        for joined in edges:
            if not joined.is_structure:
                yield joined.source, joined.target, f"{word}: {joined.edge.type}", word == "removed"
