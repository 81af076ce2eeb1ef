"""Renders a graph in Graphviz's DOT language."""

from mindnet.queries.export import Subgraph
from mindnet.reports.control_characters import visible
from mindnet.reports.diagram import graph_diagram
from mindnet.reports.render_options import RenderOptions


def _dot_text(text: str) -> str:
    """Escapes text for a quoted DOT string, in which Graphviz reads backslash codes and HTML entities."""
    return visible(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def graph_dot(part: Subgraph, _: RenderOptions) -> str:
    diagram = graph_diagram(part.worth_drawing(), part.edges)
    lines = [
        "digraph mindnet {",
        *(f"  // {comment}" for comment in part.notices),
        "  rankdir=LR;",
        '  node [shape=box, style=rounded, fontname="sans-serif"];',
        '  edge [fontname="sans-serif", fontsize=11];',
    ]
    lines += [
        f'  n{number} [label="{_dot_text(card.title)}\\n({_dot_text(card.caption)})"];'
        for number, card in enumerate(diagram.cards)
    ]
    for arrow in diagram.arrows:
        look = f'label="{_dot_text(arrow.label)}"' if arrow.label else "color=gray"
        lines.append(f"  n{arrow.source} -> n{arrow.target} [{look}];")
    return "\n".join([*lines, "}"]) + "\n"
